"""Eigenvectors: by power iteration, by NumPy, and which way to point them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import Codes, Matrix, Vector

TIE = 1e-8  # sizes this close, relatively, count as equal: rounding must not break a tie


@dataclass(frozen=True, eq=False)
class PowerStep:
    """A unit vector x, the stretch xᵀAx along it, and the length of what Ax has left over.

    Attributes
    ----------
    x : ndarray
        The unit vector.
    value : float
        The Rayleigh quotient xᵀAx.
    residual : float
        The length of Ax − (xᵀAx) x, which is 0 at an eigenvector.
    """

    x: Vector
    value: float
    residual: float


def power_steps(A: Matrix, x: Vector) -> Iterator[PowerStep]:
    """Multiply by A and rescale, until the dominant eigenvector takes over.

    Examples
    --------
    >>> import mlcourse as ml, numpy as np
    >>> steps = ml.power_steps(np.array([[5, 2], [2, 5]]), np.array([1, 0]))
    >>> [round(next(steps).value, 2) for _ in range(4)]
    [5.0, 6.38, 6.87, 6.98]
    """
    while x.any():  # if Ax = 0, then x was an eigenvector with λ = 0
        x = x / np.linalg.norm(x)
        Ax = A @ x
        value = float(x @ Ax)  # the best guess at λ: the Rayleigh quotient
        residual = float(np.linalg.norm(Ax - value * x))  # 0 when Ax = λx
        yield PowerStep(x, value, residual)
        x = Ax


def is_dominant(A: Matrix, value: float) -> bool:
    """Whether an estimate of an eigenvalue is as large in size as any that A has.

    A residual of 0 cannot tell: a start with no part along e₁ settles on another eigenvector.
    """
    radius = np.abs(np.linalg.eigvals(A)).max()
    # A repeated eigenvalue is found to only half the digits, even when it is 0.
    return bool(abs(value) >= (1 - 1e-4) * radius - 1e-7 * np.abs(A).max())


def leading_eigenpairs(S: Matrix, m: int) -> tuple[Vector, Matrix]:
    """Return the m largest eigenvalues of a symmetric S, and their eigenvectors in columns."""
    values, E = np.linalg.eigh(S)  # in rising order
    return values[::-1][:m], E[:, ::-1][:, :m].copy()


def orient(E: np.ndarray) -> np.ndarray:
    """Return the columns of E, each signed so that its largest entry is positive."""
    return E * signs(E)


def signs(E: np.ndarray) -> np.ndarray:
    """Return the factor that makes each column's largest entry (the first, in a tie) positive."""
    size = np.abs(E)
    is_largest = size >= (1 - TIE) * size.max(axis=0)
    first = is_largest.argmax(axis=0)  # the row of each column's first True
    return np.sign(E[first, np.arange(E.shape[1])]).conj()


def largest(v: Vector, k: int) -> Codes:
    """Return the positions of the k entries that are largest in size; the first win a tie."""
    size = np.abs(v)
    kth = np.partition(size, -k)[-k]  # the kth largest size
    size[np.abs(size - kth) <= TIE * kth] = kth  # sizes within rounding of it are tied with it
    return np.sort(np.argsort(-size, kind="stable")[:k])
