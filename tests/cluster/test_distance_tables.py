"""A square table of distances is used as one when the caller says so, and never as rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist

import mlcourse as ml
from mlcourse.cluster.hierarchical import LINKAGES
from tests.cluster.examples import blobs

X = pd.DataFrame(blobs(np.random.default_rng(0), n=70, p=3), [f"row {i}" for i in range(70)])
D = pd.DataFrame(cdist(X, X), X.index, X.index)
EPS = float(np.quantile(D, 0.08)) * 1.001
USES = {
    **{
        name: lambda X, name=name, **how: ml.fit_hierarchical(X, linkage=name, **how).merges
        for name in LINKAGES
    },
    "silhouette": lambda X, **how: ml.silhouette(X, np.arange(70) % 4 - 1, **how),
    "dbscan": lambda X, **how: ml.fit_dbscan(X, EPS, 5, **how).labels,
    "kinds": lambda X, **how: ml.fit_dbscan(X, EPS, 5, **how).kind.cat.codes,
    "k_distances": lambda X, **how: ml.k_distances(X, 5, **how),
}
FORMS = {
    "labelled": D,
    "bare": D.to_numpy(),
    "columns in another order": D.iloc[:, ::-1],
    "lower triangle": np.tril(D),
    "upper triangle": np.triu(D),
    "rounding on the diagonal": D - 1e-16 * np.eye(70),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("table", FORMS.values(), ids=FORMS)
def test_distances_give_what_their_points_give_and_are_never_taken_for_rows(use, table):
    assert_allclose(use(table, metric="precomputed"), use(X), atol=1e-12)
    with pytest.raises(ml.InputError, match=r"looks like.*'precomputed'.*'euclidean'"):
        use(table)


def test_four_points_worked_by_hand():
    table = [[0, 2, 6, 10], [2, 0, 5, 9], [6, 5, 0, 4], [10, 9, 4, 0]]
    assert ml.fit_hierarchical(table, metric="precomputed").heights.tolist() == [2, 4, 10]
    assert ml.fit_hierarchical(table, metric="euclidean").heights[0] == pytest.approx(10**0.5)


def test_one_minus_a_correlation_is_the_correlation_distance():
    tree = ml.fit_hierarchical(1 - X.T.corr(), metric="precomputed")
    assert_allclose(tree.merges, ml.fit_hierarchical(X, metric="correlation").merges, atol=1e-12)


@pytest.mark.parametrize("table", [np.eye(3), np.zeros((3, 3)), [[0, 0], [1, 0]], X[:3]])
def test_other_square_tables_are_rows(table):
    assert ml.fit_hierarchical(table).metric == "euclidean"


def test_distances_that_differ_a_little_by_direction_are_not_taken_for_rows():
    with pytest.raises(ml.InputError, match="looks like"):
        ml.fit_hierarchical(D + 0.05 * np.triu(D))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pdist(X), "squareform"),
        (X.T.corr(), "1 - X"),
        (-D, "negative"),
        (D + 0.05 * np.triu(D), "not symmetric"),
    ],
)
def test_what_is_no_table_of_distances_is_refused_with_the_cause(table, cause):
    with pytest.raises(ml.InputError, match=cause):
        ml.fit_hierarchical(table, metric="precomputed")
