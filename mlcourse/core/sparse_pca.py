"""Sparse PCA: power iteration that keeps only a few of the columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import Matrix, Vector
from .eigen import largest


@dataclass(frozen=True, eq=False)
class SparseStep:
    """A unit vector of loadings, and the variance along it."""

    phi: Vector
    variance: float


def sparse_pca_steps(R: Matrix, phi: Vector, k: int) -> Iterator[SparseStep]:
    """Choose k columns, do PCA on those alone, and choose again.

    R is any matrix with RᵀR = S, such as the centred X over √(n − 1).
    Once φ is sparse, its variance never falls.
    """
    while True:
        z = R @ phi
        yield SparseStep(phi, float(z @ z))
        chosen = largest(R.T @ z, k)  # the k biggest entries of Sφ
        _, _, Vt = np.linalg.svd(R[:, chosen], full_matrices=False)
        phi = np.zeros_like(phi)
        phi[chosen] = Vt[0]  # the first component of the chosen columns
