"""The clustering laws on points of a small grid, where ties and repeated rows are the rule."""

import numpy as np
import pandas as pd
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_samples

import mlcourse as ml

seeded = settings(max_examples=50, derandomize=True, deadline=None, database=None)


@st.composite
def table_and_moved(draw):
    """A table; the same shuffled, shifted and in a unit that rounds nothing; and that unit."""
    cells = st.tuples(st.integers(0, 6), st.integers(0, 6))
    X = pd.DataFrame(draw(st.lists(cells, min_size=4, max_size=25)), dtype=float)
    order, shift = draw(st.permutations(X.index.tolist())), draw(st.integers(-(10**9), 10**9))
    unit = 2.0 ** draw(st.integers(-40, 40))
    return X, (X.loc[order] + shift) * unit, unit


@seeded
@given(table_and_moved(), st.sampled_from([1, 1.5, 2]), st.integers(1, 5))
def test_dbscan(tables, eps, min_points):
    X, moved, unit = tables
    fit, other = ml.fit_dbscan(X, eps, min_points), ml.fit_dbscan(moved, eps * unit, min_points)
    assert other.kind.sort_index().tolist() == fit.kind.tolist()
    assert ml.adjusted_rand_index(fit.labels, other.labels.sort_index()) == 1
    peer = DBSCAN(eps, min_samples=min_points).fit(X)
    assert np.flatnonzero(fit.kind == "core").tolist() == peer.core_sample_indices_.tolist()
    assert (fit.labels < 0).tolist() == (peer.labels_ < 0).tolist()
    assert fit.labels.max() == peer.labels_.max()


@seeded
@given(table_and_moved())
def test_single_linkage(tables):
    X, moved, unit = tables
    heights = ml.fit_hierarchical(moved, linkage="single").heights.to_numpy() / unit
    assert heights == approx(scipy.cluster.hierarchy.single(X.to_numpy())[:, 2])


@seeded
@given(table_and_moved())
def test_silhouette(tables):
    X, moved, _ = tables
    labels = pd.Series(X.index % 2)
    widths = ml.silhouette(moved, labels.loc[moved.index]).sort_index().to_numpy()
    assert widths == approx(silhouette_samples(X, labels), abs=1e-6)


@seeded
@given(table_and_moved(), st.integers(1, 4))
def test_kmeans_ends_at_a_fixed_point_of_the_unmoved_table(tables, k):
    X, moved, unit = tables
    fit = ml.fit_kmeans(moved, min(k, len(X.drop_duplicates())))
    means = X.groupby(fit.labels).mean()
    nearest = scipy.spatial.distance.cdist(X, means, "sqeuclidean").min(axis=1)
    assert fit.sse / unit**2 == approx(nearest.sum(), abs=1e-6)
