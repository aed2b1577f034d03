import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import BisectingKMeans

import mlcourse as ml
from mlcourse.core.bisecting import bisecting_labels
from tests.cluster.examples import (
    assert_same_partition,
    assert_same_steps,
    blobs,
    for_many_seeds,
    rotated_and_shifted,
)


@for_many_seeds(15)
def test_each_step_splits_the_worst_cluster_and_no_other(seed):
    X = blobs(np.random.default_rng(seed))
    fit = ml.fit_bisecting_kmeans(X, 5, seed=seed)
    assert len(fit.steps) == 5 and fit.converged
    previous = errors = None
    for t, step in enumerate(fit.steps):
        labels = bisecting_labels(X, fit.steps[: t + 1])
        if t:
            assert step.split == errors.argmax()
            assert step.sse < errors.sum()
            assert_array_equal(np.where(labels == t, step.split, labels), previous)
        assert_allclose(step.centroids, pd.DataFrame(X).groupby(labels).mean(), atol=1e-12)
        previous, errors = labels, np.bincount(labels, ((X - step.centroids[labels]) ** 2).sum(1))
        assert_allclose(step.sse, errors.sum())
    assert_array_equal(fit.labels, labels)
    assert_same_steps(fit.steps, ml.bisecting_steps(X, 5, seed))
    assert_array_equal(fit.centroids, step.centroids)


@for_many_seeds(8)
def test_rotations_shifts_and_units_change_no_cluster(seed):
    rng = np.random.default_rng(seed)
    X = blobs(rng)
    labels = ml.fit_bisecting_kmeans(X, 4).labels
    for moved in (rotated_and_shifted(X, rng), X + 1e9, X * 1e-60):
        assert_same_partition(ml.fit_bisecting_kmeans(moved, 4).labels, labels)


def test_agrees_with_scikit_learn_on_nested_groups():
    X = np.repeat([0, 10, 100, 130, 1000], 30)[:, None] + np.random.default_rng(0).random((150, 2))
    for k in range(1, 6):
        theirs = BisectingKMeans(k, n_init=10, random_state=0).fit(X)
        assert_same_partition(ml.fit_bisecting_kmeans(X, k).labels, theirs.labels_)


@pytest.mark.parametrize("same", [0, 0.1, 1e9 + 0.1])
def test_a_large_cluster_of_equal_rows_is_left_whole(same):
    fit = ml.fit_bisecting_kmeans([same] * 4 + [10, 11], 3)
    assert_same_partition(fit.labels, [0, 0, 0, 0, 1, 2])


def test_too_few_distinct_rows_are_refused():
    with pytest.raises(ml.InputError, match="only 2 distinct rows"):
        ml.fit_bisecting_kmeans([0, 0, 1, 1], 3)
