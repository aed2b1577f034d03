"""Compare sizes without letting rounding decide, so that every processor gives one answer.

`orient` and `largest` mean what the core's functions of those names mean.
"""

import numpy as np

from ..core import Codes, Matrix, Vector
from .blocks import blocks

TIE = 1e-8  # sizes this close, relatively, count as equal: rounding must not break a tie


def orient(E: np.ndarray) -> np.ndarray:
    """Return the columns of E, each signed so that its largest entry is positive."""
    return E * signs(E)


def signs(E: np.ndarray) -> np.ndarray:
    """Return the factor that makes each column's largest entry (the first, in a tie) positive."""
    first = np.empty(E.shape[1], dtype=np.intp)
    for columns in blocks(E.shape[1], len(E), least=8):
        size = np.abs(E[:, columns])
        first[columns] = (size >= (1 - TIE) * size.max(axis=0)).argmax(axis=0)
    return np.sign(E[first, np.arange(E.shape[1])]).conj()


def largest(v: Vector, k: int) -> Codes:
    """Return the positions of the k entries that are largest in size; the first win a tie."""
    size = np.abs(v)
    kth = np.partition(size, -k)[-k]  # the kth largest size
    size[np.abs(size - kth) <= TIE * kth] = kth  # sizes within rounding of it are tied with it
    return np.sort(np.argsort(-size, kind="stable")[:k])


def is_dominant(A: Matrix, value: float) -> bool:
    """Whether an estimate of an eigenvalue is as large in size as any that A has.

    A residual of 0 cannot tell: a start with no part along e₁ settles on another eigenvector.
    """
    radius = np.abs(np.linalg.eigvals(A)).max()
    # A repeated eigenvalue is found to only half the digits, even when it is 0.
    return bool(abs(value) >= (1 - 1e-4) * radius - 1e-7 * np.abs(A).max())
