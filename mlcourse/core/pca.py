"""Principal components: the eigenvectors of the covariance matrix, or the SVD of the table."""

from typing import NamedTuple

import numpy as np

from . import Matrix, Vector
from .eigen import leading_eigenpairs, orient


class Components(NamedTuple):
    """The variances λ, the loadings Φ in columns, and the scores Z = XΦ."""

    variance: Vector
    loadings: Matrix
    scores: Matrix


def covariance(X: Matrix) -> Matrix:
    """Return S = XᵀX / (n − 1), once the columns are centred."""
    X = X - X.mean(axis=0)
    return X.T @ X / (len(X) - 1)


def principal_components(X: Matrix, m: int | None = None) -> Components:
    """Find the m directions of greatest variance, or all of them."""
    variance, Phi = leading_eigenpairs(covariance(X), m)  # Sφ = λφ
    Phi = orient(Phi)  # φ and −φ are one direction
    return Components(variance, Phi, (X - X.mean(axis=0)) @ Phi)


def singular_axes(X: Matrix, m: int) -> tuple[Vector, Matrix]:
    """Return the m leading eigenpairs of XᵀX without forming it: X = UΣVᵀ gives Σ² and V."""
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    return s[:m] ** 2, Vt[:m].T
