"""Kernel PCA: principal components of features that are known only by their dot products."""

from collections.abc import Callable

import numpy as np

from . import Matrix, Vector
from .eigen import leading_eigenpairs, orient


def centre_kernel(K: Matrix, column_means: Vector) -> Matrix:
    """Return CKC, the kernel of centred features. New rows use the fitted rows' means."""
    K = K - column_means  # C on the left
    return K - K.mean(axis=1, keepdims=True)  # C on the right


def kernel_scores(
    K: Matrix,
    m: int,
    eigenpairs: Callable[..., tuple[Vector, Matrix]] = leading_eigenpairs,
) -> Matrix:
    """Return the first m scores z = √κ u, from the eigenpairs of a centred kernel matrix."""
    kappa, U = eigenpairs(K, m)
    return np.sqrt(kappa) * orient(U)
