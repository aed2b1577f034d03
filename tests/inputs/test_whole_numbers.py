"""The core checks nothing, but whole numbers, such as pixels, must not wrap around in it."""

from itertools import islice

import numpy as np
import pytest

import mlcourse as ml
from mlcourse.core import dbscan, kmeans, logistic, pca, sparse_pca
from tests.inputs.examples import assert_same, each

PIXELS = np.random.default_rng(0).integers(0, 128, (30, 3))

OF_PIXELS = {
    "kmeans_steps": lambda X: [step.sse for step in ml.kmeans_steps(X, X[:3])],
    "plus_plus_start": lambda X: kmeans.plus_plus_start(X, 4, np.random.default_rng(0)),
    "bisecting_steps": lambda X: [step.sse for step in ml.bisecting_steps(X, 3)],
    "dbscan_steps": lambda X: dbscan.dbscan_labels(30, ml.dbscan_steps(X, 35, 3)),
    "k_distances": lambda X: dbscan.k_distances(X, 3),
    "power_steps": lambda X: [step.value for step in islice(ml.power_steps(X[:3], X[3]), 3)],
    "principal_components": lambda X: pca.principal_components(X).scores,
    "sparse_pca_steps": lambda X: [
        step.phi for step in islice(sparse_pca.sparse_pca_steps(X / 9, X[0] % 2 + 1, 2), 3)
    ],
    "log_loss": lambda X: logistic.log_loss(np.full(3, 0.01), X, X[:, 0] % 2),
}


@pytest.mark.parametrize("kind", [np.uint8, np.int8])
@each("f", OF_PIXELS)
def test_small_integers_give_what_floats_give(f, kind):
    assert_same(f(PIXELS.astype(kind)), f(PIXELS.astype(float)))


def test_the_sse_of_four_pixels():
    X = np.array([[0], [10], [240], [250]], dtype=np.uint8)
    assert [round(step.sse) for step in ml.kmeans_steps(X, X[:2])] == [110_500, 12_422, 100]
