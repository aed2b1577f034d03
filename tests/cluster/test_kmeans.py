import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

import mlcourse as ml
from mlcourse.cluster import _bookkeeping as bookkeeping
from mlcourse.cluster.starts import starts_for
from mlcourse.core.kmeans import best_run, nearest_centroid, plus_plus_start
from tests.cluster.examples import (
    assert_same_partition,
    assert_same_steps,
    blobs,
    for_many_seeds,
    r_table,
    rotated_and_shifted,
)
from tests.r_cases import assert_matches, each_case


@each_case("kmeans_lloyd")
def test_agrees_with_r(case):
    X, expected = r_table(case), case["expected"]
    fit = ml.fit_kmeans(X, case["params"]["k"], init=X.iloc[case["params"]["start_rows"]])
    assert fit.labels.tolist() == expected["labels"]
    assert_matches(fit.centroids, expected["centers"], case["tol"])
    assert_matches(fit.sse, expected["tot_withinss"], case["tol"])
    assert len(fit.steps) == expected["iterations"]


def test_wine_with_default_settings():
    wine = ml.datasets.load_wine()
    cultivar = wine.pop("cultivar")
    raw, scaled = ml.fit_kmeans(wine, 3), ml.fit_kmeans(ml.standardize(wine), 3)
    assert round(ml.adjusted_rand_index(cultivar, raw.labels), 3) == 0.371
    assert round(ml.adjusted_rand_index(cultivar, scaled.labels), 3) == 0.897
    assert round(scaled.sse, 2) == 1270.75


def awkward_table(kind, rng):
    X = blobs(rng, n=400, p=3)
    return {
        "plain": X,
        "ties": X.round(),
        "shifted": X + 1e9,
        "far apart": X + 1e9 * rng.integers(2, size=(400, 1)),
        "outlier first": np.vstack([[1e12, 0, 0], X]),
        "skewed": np.exp(3 * X),
        "near ties": X.round() + 1e-9 * X,
        "tiny": X * 1e-90,
        "huge": X * 1e90,
    }[kind]


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "ties",
        "shifted",
        "far apart",
        "outlier first",
        "skewed",
        "near ties",
        "tiny",
        "huge",
    ],
)
@for_many_seeds(8)
def test_every_step_is_lloyds(kind, seed):
    rng = np.random.default_rng(seed)
    X = awkward_table(kind, rng)
    fit = ml.fit_kmeans(X, rng.integers(1, 9), init="random", restarts=1, seed=seed)
    previous = np.full(len(X), -1)
    for step in fit.steps:
        squares = ((X[:, None] - step.centroids) ** 2).sum(axis=2)
        labels = squares.argmin(axis=1)
        assert step.changed == np.sum(labels != previous)
        assert_allclose(step.sse, squares.min(axis=1).sum(), rtol=1e-10)
        for j in set(previous) - {-1}:
            offsets = X[previous == j] - step.centroids[j]
            rounding = 1e-11 * abs(offsets).max() + np.spacing(abs(step.centroids[j]).max())
            assert abs(offsets.mean(axis=0)).max() <= rounding
        previous = labels
    sse = np.array([step.sse for step in fit.steps])
    assert (sse[1:] <= sse[:-1] * (1 + 1e-12)).all()
    assert fit.converged and step.changed == 0 and step.sse == fit.sse
    assert_array_equal(fit.centroids, step.centroids)
    assert_array_equal(fit.labels, labels)


@for_many_seeds(10)
def test_the_fit_takes_the_steps_of_the_plain_core(seed):
    X, rng = blobs(np.random.default_rng(seed), n=400), np.random.default_rng(seed)
    plain = best_run(X, [plus_plus_start(X, 6, rng) for _ in range(10)])
    assert_same_steps(ml.fit_kmeans(X, 6, seed=seed).steps, plain)
    far = np.vstack([X[:3], X[:2] + 1000])  # two centroids start with no rows
    assert_same_steps(ml.fit_kmeans(X, 5, init=far).steps, ml.kmeans_steps(X, far))


@pytest.mark.parametrize("kind", ["plain", "shifted", "repeated", "far apart", "dummies"])
@pytest.mark.parametrize(("n", "k", "count"), [(4097, 1, 2), (6144, 2, 10), (5000, 9, 13)])
def test_starts_drawn_together_are_those_drawn_one_by_one(kind, n, k, count):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 5))
    X = {
        "plain": X,
        "shifted": X + 1e9,
        "repeated": X[rng.integers(12, size=n)],
        "far apart": X + 1e8 * rng.integers(2, size=(n, 1)),
        "dummies": (X > 1) * [1, 2, 3, 5, 7.0],
    }[kind]
    together, singly = np.random.default_rng(0), np.random.default_rng(0)
    starts = list(starts_for(X, k, "k-means++", together, count))
    assert_array_equal(starts, [plus_plus_start(X, k, singly) for _ in range(count)])
    assert together.random() == singly.random()  # bisecting goes on to draw from it


@pytest.mark.parametrize(("n", "p", "k"), [(100, 2, 3), (30_000, 3, 5), (3000, 8, 300)])
def test_agrees_with_scikit_learn_from_the_same_start(n, p, k):
    X = blobs(np.random.default_rng(0), n, p)
    ours, theirs = ml.fit_kmeans(X, k, init=X[:k]), KMeans(k, init=X[:k], tol=0).fit(X)
    assert_array_equal(ours.labels, theirs.labels_)
    assert_allclose(ours.sse, theirs.inertia_, rtol=1e-10)


@for_many_seeds()
def test_rotations_shifts_units_and_row_order_change_no_cluster(seed):
    rng = np.random.default_rng(seed)
    X = blobs(rng)
    labels = ml.fit_kmeans(X, 3).labels
    for moved in (rotated_and_shifted(X, rng), X + 1e9, X * 1e-60, X * 1e60):
        assert_same_partition(ml.fit_kmeans(moved, 3).labels, labels)
    shuffled = pd.DataFrame(X).sample(frac=1, random_state=seed)
    assert_array_equal(
        ml.fit_kmeans(shuffled, 3, init=X[:3]).labels.sort_index(),
        ml.fit_kmeans(X, 3, init=X[:3]).labels,
    )


def test_tight_clusters_inside_distant_ones_are_found():
    truth = np.arange(30_000) % 4
    X = np.array([0, 1, 1e9, 1e9 + 1])[truth] + np.random.default_rng(0).normal(0, 0.01, 30_000)
    assert_same_partition(ml.fit_kmeans(X, 4, restarts=2).labels, truth)


@pytest.mark.parametrize("init", [[0, 1, 100], [5, 5, 5], [1e30, 2e30, 3e30]])
def test_empty_clusters_are_reseeded(init):
    fit = ml.fit_kmeans([0, 1, 10, 11], 3, init=init)
    assert fit.labels.nunique() == 3
    assert fit.sse == pytest.approx(0.5)


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_starts_are_distinct_among_many_duplicates(init):
    fit = ml.fit_kmeans([0.1] * 500 + [1, 2], 3, init=init, restarts=1)
    assert sorted(fit.steps[0].centroids.ravel()) == [0.1, 1, 2]
    assert fit.sse == 0


def test_restarts_keep_the_best_run():
    X = np.random.default_rng(0).random((200, 2))
    sse = [ml.fit_kmeans(X, 9, init="random", restarts=r).sse for r in (1, 3, 10, 30)]
    assert sse == sorted(sse, reverse=True) and sse[-1] < sse[0]


@for_many_seeds()
def test_cosine_uses_directions_alone(seed):
    rng = np.random.default_rng(seed)
    X = blobs(rng, p=3)
    fit = ml.fit_kmeans(X, 3, metric="cosine")
    assert_allclose(np.linalg.norm(fit.centroids, axis=1), 1)
    cosines = X @ fit.centroids.to_numpy().T / np.linalg.norm(X, axis=1, keepdims=True)
    assert_array_equal(fit.labels, cosines.argmax(axis=1))
    assert_allclose(fit.sse, 2 * (1 - cosines.max(axis=1)).sum())
    assert (np.diff([step.sse for step in fit.steps]) <= 1e-12).all()
    stretched = X * 10 ** rng.uniform(-50, 50, (len(X), 1))
    assert_array_equal(fit.predict(stretched), fit.labels)
    assert_same_partition(ml.fit_kmeans(stretched, 3, metric="cosine").labels, fit.labels)


def test_cosine_copes_with_directions_that_cancel():
    fit = ml.fit_kmeans([[0, 1], [0, -1]], 1, metric="cosine")
    assert fit.sse == pytest.approx(4)
    assert np.linalg.norm(fit.centroids) == 1


def test_results_keep_the_labels_and_share_no_memory():
    X = pd.DataFrame({"a": [0.0, 1, 10, 11], "b": [5.0, 5, 0, 0]}, index=list("wxyz"))
    start = np.array([[0.0, 5], [1, 5]])
    fit = ml.fit_kmeans(X, 2, init=start)
    assert fit.labels.to_dict() == {"w": 0, "x": 0, "y": 1, "z": 1}
    assert fit.predict(X[["b", "a"]]).equals(fit.labels)
    assert not np.shares_memory(fit.steps[0].centroids, start)


def test_nearest_centroid_ignores_a_shift_and_takes_the_first_in_a_tie():
    X = np.array([[0.0], [1], [2]]) + 1e9
    assert nearest_centroid(X, X[[2, 0]]).tolist() == [1, 0, 0]


def test_a_run_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(bookkeeping, "MAX_STEPS", 1)
    with pytest.warns(ml.ConvergenceWarning, match="limit"):
        assert not ml.fit_kmeans([0, 1, 10, 11], 2, init=[0, 1]).converged


@pytest.mark.parametrize(
    ("X", "k", "options", "message"),
    [
        ([0, 0, 1, 1], 3, {}, "only 2 distinct rows"),
        ([0.0, -0.0, 1], 3, {"init": [0, 1, 2]}, "only 2 distinct rows"),
        ([0, 1], 3, {}, "k is 3, but X has only 2"),
        ([0, 1], 1, {"restarts": 0}, "restarts must"),
        ([0, 1], 1, {"init": "best"}, "init must"),
        ([0, 1, 2], 3, {"init": [0, 1]}, "init needs"),
        ([0, 1], 1, {"metric": "correlation"}, "metric must"),
        ([[1, 2], [0, 0]], 1, {"metric": "cosine"}, "only zeros.* row 1"),
        ([[0.1, 0.7], [0.3, 2.1]], 2, {"metric": "cosine"}, "only 1 distinct direction"),
        ([0, 1e-200, 1], 3, {}, "only 2 distinct rows"),
    ],
)
def test_refusals(X, k, options, message):
    with pytest.raises(ml.InputError, match=message):
        ml.fit_kmeans(X, k, **options)
