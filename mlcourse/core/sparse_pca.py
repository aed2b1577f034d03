"""Sparse PCA: power iteration that keeps only a few of the columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from . import Codes, Matrix, Vector


@dataclass(frozen=True, eq=False)
class SparseStep:
    """A unit vector of loadings, and the variance along it."""

    phi: Vector
    variance: float


def largest(v: Vector, k: int) -> Codes:
    """Return the positions of the k entries that are largest in size."""
    return np.sort(np.argsort(-np.abs(v))[:k])


def sparse_pca_steps(
    R: Matrix,
    phi: Vector,
    k: int,
    choose: Callable[..., Codes] = largest,
) -> Iterator[SparseStep]:
    """Choose k columns, do PCA on those alone, and choose again.

    R is any matrix with RᵀR = S, such as the centred X over √(n − 1).
    Once φ is sparse, its variance never falls.
    """
    while True:
        z = R @ phi
        yield SparseStep(phi, float(z @ z))
        chosen = choose(R.T @ z, k)  # the k biggest entries of Sφ
        _, _, Vt = np.linalg.svd(R[:, chosen], full_matrices=False)
        phi = np.zeros(len(phi))
        phi[chosen] = Vt[0]  # the first component of the chosen columns
