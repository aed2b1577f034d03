"""The fits' quick routes give what the plain core gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlcourse as ml
from mlcourse._base import ties
from mlcourse.core.distances import squared_distances
from mlcourse.core.eigen import orient
from mlcourse.core.kernel_pca import centre_kernel, kernel_scores
from mlcourse.core.pca import principal_components
from mlcourse.core.sparse_pca import largest


@pytest.mark.parametrize("shape", [(20_000, 5), (12, 40), (400, 200)])
def test_pca(shape):
    X = np.random.default_rng(0).normal(size=shape) / np.arange(1, shape[1] + 1)
    fit, plain = ml.fit_pca(X, 3), principal_components(X, 3)
    for name, value in plain._asdict().items():
        assert_allclose(getattr(fit, name), value, atol=1e-9)


def test_kernel_pca():
    X = np.random.default_rng(0).normal(size=(400, 3))
    K = np.exp(-0.3 * squared_distances(X, X))
    plain = kernel_scores(centre_kernel(K, K.mean(axis=0)), 3)
    assert_allclose(ml.fit_kernel_pca(X, 3, gamma=0.3).scores, plain, atol=1e-9)


def test_the_guards_against_ties_mean_what_the_core_means():
    E = np.random.default_rng(0).normal(size=(9000, 20))
    assert_array_equal(ties.orient(E), orient(E))
    assert_array_equal(ties.largest(E[:, 0], 7), largest(E[:, 0], 7))
    tied = np.array([-1, 1 + 1e-15])
    assert ties.orient(tied[:, None])[0] == 1 and ties.largest(tied, 1) == 0
