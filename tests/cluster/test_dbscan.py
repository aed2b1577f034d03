import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import mlcourse as ml
from mlcourse.cluster.dbscan import waves as quick_waves
from mlcourse.core import dbscan as plain
from tests.cluster.examples import (
    assert_same_partition,
    assert_same_steps,
    blobs,
    for_many_seeds,
    r_table,
    rotated_and_shifted,
)
from tests.r_cases import each_case

KINDS = ["blobs", "grid", "clumps", "wide", "wide grid"]


def problem(kind, seed):
    """A table, an eps at which it has some structure, and min_points."""
    rng = np.random.default_rng(seed)
    min_points = int(rng.choice([1, 2, 4, 7, 12, 25]))
    if kind == "grid":  # duplicates, ties, and distances of exactly eps
        return rng.integers(14, size=(150, 2)).astype(float), rng.integers(1, 4), min_points
    if kind == "wide grid":
        return (rng.random((150, 16)) < 0.2).astype(float), rng.integers(1, 3), min_points
    if kind == "clumps":  # a point's nearest neighbours are all in its own clump
        X = np.repeat(rng.random((40, 2)), 9, axis=0) + rng.normal(0, 0.002, (360, 2))
        return rng.permutation(X), rng.uniform(0.05, 0.25), min_points
    X = blobs(rng, p=20 if kind == "wide" else None)
    return X, np.quantile(cdist(X, X), rng.uniform(0.06, 0.2)) * 1.001, min_points


@each_case("dbscan")
def test_agrees_with_r(case):
    fit = ml.fit_dbscan(r_table(case), case["params"]["eps"], case["params"]["min_pts"])
    expected = pd.Series(case["expected"]["labels"])
    clear = expected.index.drop(case["flags"]["ambiguous_border_rows"])
    assert_same_partition(fit.labels[clear], expected[clear])
    assert_array_equal(fit.labels == -1, expected == -1)
    assert_array_equal(fit.kind == "core", case["expected"]["core"])


@pytest.mark.parametrize("kind", KINDS)
@for_many_seeds()
def test_meets_the_definition(kind, seed):
    X, eps, min_points = problem(kind, seed)
    fit, distances = ml.fit_dbscan(X, eps, min_points), cdist(X, X)
    labels = fit.labels.to_numpy()
    core = (distances <= eps).sum(axis=1) >= min_points
    to_core = np.where(core, distances, np.inf)
    noise = to_core.min(axis=1) > eps
    assert_array_equal(fit.kind, np.select([core, noise], ["core", "noise"], "border"))
    assert_array_equal(labels == -1, noise)
    theirs = DBSCAN(eps, min_samples=min_points, metric="precomputed").fit(distances)
    assert_same_partition(labels[core], theirs.labels_[core])
    for i in np.flatnonzero(~noise):
        assert labels[i] in labels[to_core[i] == to_core[i].min()]
    assert_array_equal(pd.unique(labels[~noise]), range(labels.max() + 1))


@pytest.mark.parametrize("kind", KINDS)
@for_many_seeds(10)
def test_waves_spread_from_core_points_and_end_at_the_fit(kind, seed):
    X, eps, min_points = problem(kind, seed)
    fit, labels = ml.fit_dbscan(X, eps, min_points), np.full(len(X), -1)
    waves, core = list(ml.dbscan_steps(X, eps, min_points)), (fit.kind == "core").to_numpy()
    assert len(waves[0].rows) == 0
    for previous, wave in itertools.pairwise(waves):
        assert len(wave.rows) and (labels[wave.rows] == -1).all()
        labels[wave.rows] = wave.cluster
        if wave.depth == 0:
            assert core[wave.rows].all() and wave.cluster == previous.cluster + 1
        else:
            sources = previous.rows[core[previous.rows]]
            assert (cdist(X[wave.rows], X[sources]).min(axis=1) <= eps).all()
    assert_array_equal(labels, fit.labels)
    assert_same_steps(quick_waves(X, eps, min_points), waves)


@for_many_seeds(5)
def test_a_border_point_midway_between_two_clusters_goes_the_same_way_in_steps_and_fit(seed):
    arm = np.array([[2, 0], [3, 0], [4, 0], [3, 1], [3, -1]])
    X = np.vstack([[0, 0], arm, -arm, arm[:, ::-1]]) * [1, -1] ** np.array(seed)
    X = np.random.default_rng(seed).permutation(X).astype(float)
    fit = ml.fit_dbscan(X, 2, 5)
    assert fit.labels.max() == 2 and fit.kind[~X.any(axis=1)].item() == "border"
    assert_array_equal(plain.dbscan_labels(len(X), ml.dbscan_steps(X, 2, 5)), fit.labels)


def test_the_waves_of_a_large_dense_table_end_before_they_search_it_for_every_row():
    X = np.random.default_rng(0).random((30_000, 2))
    assert 1000 < sum(len(wave.rows) for wave in quick_waves(X, 0.1, 5)) < 5000


@pytest.mark.parametrize("kind", KINDS)
@for_many_seeds(10)
def test_row_order_shifts_and_units_change_no_cluster(kind, seed):
    X, eps, min_points = problem(kind, seed)
    rng, fit = np.random.default_rng(seed), ml.fit_dbscan(X, eps, min_points)
    tables = [pd.DataFrame(X).sample(frac=1, random_state=seed), X + 1e9]
    if "grid" not in kind:
        tables.append(rotated_and_shifted(X, rng))
    others = [ml.fit_dbscan(table, eps, min_points) for table in tables]
    others += [ml.fit_dbscan(X * unit, eps * unit, min_points) for unit in (2.0**-200, 2.0**200)]
    for other in others:
        assert_same_partition(other.labels.sort_index(), fit.labels)
        assert_array_equal(other.kind.sort_index(), fit.kind)


@pytest.mark.parametrize("kind", KINDS)
@for_many_seeds(10)
def test_a_row_is_core_from_exactly_its_k_distance(kind, seed):
    X, _, min_points = problem(kind, seed)
    min_points = min(min_points, len(X))
    reach = ml.k_distances(X, min_points)
    assert_allclose(reach, np.sort(cdist(X, X))[:, min_points - 1], rtol=1e-13)
    assert_allclose(reach, plain.k_distances(X, min_points), rtol=1e-13)
    for exactly in reach[reach > 0][:2]:
        for eps in (exactly, np.nextafter(exactly, 0)):
            assert_array_equal(ml.fit_dbscan(X, eps, min_points).kind == "core", reach <= eps)


def test_a_shift_of_a_billion():
    assert ml.fit_dbscan(np.array([0, 1, 5]) + 1e9, 2, 2).labels.tolist() == [0, 0, -1]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_a_border_point_between_two_clusters_joins_the_nearer(order):
    X = pd.Series([-19, -18, -17, -10, 1, 10, 17, 18, 19])
    fit = ml.fit_dbscan(X[order], 11, 4)
    assert fit.kind[4] == "border"
    assert fit.labels[4] == fit.labels[5] != fit.labels[3]


@pytest.mark.parametrize("p", [2, 20])
def test_everything_can_be_noise(p):
    for X, eps, min_points in [
        (np.eye(p), 0.1, 2),
        (np.eye(p), 1e300, 10**9),
        (np.eye(1, p), 1, 2),
    ]:
        assert (ml.fit_dbscan(X, eps, min_points).labels == -1).all()


@pytest.mark.parametrize("digits", [0, 15], ids=["duplicates", "distinct"])
def test_memory_is_linear_when_every_row_is_a_neighbour(digits):
    X = np.random.default_rng(0).random((30_000, 2)).round(digits)
    ml.fit_dbscan(X[:9], 2, 5)  # loads SciPy
    tracemalloc.start()
    fit = ml.fit_dbscan(X, 2, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (fit.labels == 0).all() and peak < 1000 * len(X)


@pytest.mark.parametrize(
    ("eps", "min_points", "name"), [(0, 2, "eps"), (np.nan, 2, "eps"), (1, 0, "min_points")]
)
def test_refusals(eps, min_points, name):
    with pytest.raises(ml.InputError, match=name):
        ml.fit_dbscan([0, 1, 2], eps, min_points)
