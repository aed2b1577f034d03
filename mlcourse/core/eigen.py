"""Eigenvectors: by power iteration, by NumPy, and which way to point them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import Matrix, Vector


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


def leading_eigenpairs(S: Matrix, m: int | None) -> tuple[Vector, Matrix]:
    """Return a symmetric S's m largest eigenvalues (None: all), and eigenvectors in columns."""
    values, E = np.linalg.eigh(S)  # in rising order
    return values[::-1][:m], E[:, ::-1][:, :m]


def orient(E: Matrix) -> Matrix:
    """Return the columns of E, each signed so that its largest entry is positive."""
    top = np.abs(E).argmax(axis=0)  # the row of each column's largest entry
    return E * np.sign(E[top, range(E.shape[1])])
