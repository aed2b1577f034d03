"""Eigenvalues and eigenvectors: the polynomial, A = E D E⁻¹, and power iteration."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.polynomial import Polynomial

from ._base.arguments import at_most, whole_number
from ._base.messages import InputError
from ._base.ties import is_dominant, orient
from ._inputs import Data, numeric_table
from .core import Matrix, Vector
from .core.eigen import PowerStep, power_steps
from .iteration import Run, run, warn_unconverged

MAX_DEGREE = 20
PARALLEL = 1e-6  # unit vectors this close to dependent count as dependent


def characteristic_polynomial(A: Data) -> Polynomial:
    """Return det(λI − A), whose roots are the eigenvalues of A.

    The coefficients are found in exact arithmetic, for a matrix of up to 20 × 20.

    Examples
    --------
    >>> import mlcourse as ml
    >>> polynomial = ml.characteristic_polynomial([[5, 2], [2, 5]])
    >>> polynomial.coef  # 21 − 10λ + λ²
    array([ 21., -10.,   1.])
    >>> polynomial.roots().round(6)
    array([3., 7.])
    """
    A = _square_matrix(A)
    p = len(A)
    mend = "The roots of a longer polynomial are lost to rounding. Use diagonalize(A)."
    at_most(p, MAX_DEGREE, "A has {} rows", mend)
    exact = np.frompyfunc(Fraction, 1, 1)(A)
    identity = np.eye(p, dtype=object)
    coef, M = [Fraction(1)], 0 * identity
    for k in range(1, p + 1):  # the Faddeev–LeVerrier recurrence, from λᵖ downwards
        M = exact @ (M + coef[-1] * identity)
        coef.append(-M.trace() / k)
    if max(map(abs, coef)) > np.finfo(float).max:
        raise InputError("The polynomial's coefficients overflow. Divide A by a constant.")
    return Polynomial([float(c) for c in reversed(coef)], symbol="λ")


@dataclass(frozen=True, eq=False, repr=False)
class Diagonalization:
    """A matrix written as E D E⁻¹.

    Attributes
    ----------
    values : ndarray
        The eigenvalues, largest first. Complex ones are ordered by their real parts.
    E : ndarray
        The unit eigenvectors, in columns. They are orthogonal if the matrix is symmetric.
    D : ndarray
        The diagonal matrix of `values`.
    is_real : bool
        False if there are complex eigenvalues, so that no real E and D exist.
    """

    values: np.ndarray
    E: np.ndarray
    D: np.ndarray
    is_real: bool

    def __repr__(self) -> str:
        size = np.abs(self.values).max()
        shown = ", ".join(_rounded(value, size) for value in self.values[:6])
        more = ", …" if len(self.values) > 6 else ""
        note = "" if self.is_real else "; A rotates a plane, so E and D are complex"
        return f"<Diagonalization: eigenvalues {shown}{more}{note}>"


def diagonalize(A: Data) -> Diagonalization:
    """Write a square matrix as E D E⁻¹, with eigenvectors in E and eigenvalues in D.

    Each eigenvector has length 1, and its largest entry is positive (the first, in a tie).

    Raises
    ------
    InputError
        If A has too few independent eigenvectors (it is defective), or so nearly too few that
        E cannot be inverted reliably.

    Examples
    --------
    >>> import mlcourse as ml
    >>> result = ml.diagonalize([[5, 2], [2, 5]])
    >>> result
    <Diagonalization: eigenvalues 7, 3>
    >>> result.E.round(3)
    array([[ 0.707,  0.707],
           [ 0.707, -0.707]])
    >>> ml.diagonalize([[0, -1], [1, 0]])
    <Diagonalization: eigenvalues 0+1i, 0-1i; A rotates a plane, so E and D are complex>
    """
    A = _square_matrix(A)
    symmetric = np.allclose(A, A.T, rtol=1e-12, atol=1e-15 * np.abs(A).max())
    values, E = np.linalg.eigh(A) if symmetric else _unsymmetric_eigenpairs(A)
    order = np.lexsort((-values.imag, -values.real))
    values, E = values[order], orient(E[:, order])
    is_real = not values.imag.any()
    if is_real:
        values, E = values.real, E.real
    return Diagonalization(values, E, np.diag(values), is_real)


@dataclass(frozen=True, eq=False, repr=False)
class PowerResult(Run[PowerStep]):
    """Where power iteration ended.

    Attributes
    ----------
    value : float
        The last estimate of the eigenvalue that is largest in absolute value.
    vector : ndarray
        The last unit vector, signed so that its largest entry is positive.
    converged : bool
        Whether they are a dominant eigenvalue and its eigenvector.
    stop_reason : str
        Why the iteration ended.
    steps : Trace
        Every step, with its `x`, `value` and `residual`.
    """

    value: float
    vector: Vector

    def __repr__(self) -> str:
        return f"<PowerResult: value {self.value:.6g}. {self.stop_reason}>"


def power_iteration(A: Data, x0: Data = None, *, max_steps: int = 1000) -> PowerResult:
    """Find the eigenvalue of A that is largest in absolute value, and its eigenvector.

    Parameters
    ----------
    A : table
        A square matrix.
    x0 : vector, optional
        The start. The default is a fixed random direction.
    max_steps : int
        The most multiplications to make.

    Examples
    --------
    >>> import mlcourse as ml
    >>> result = ml.power_iteration([[5, 2], [2, 5]], [1, 0])
    >>> round(result.value, 6), result.vector.round(3)
    (7.0, array([0.707, 0.707]))
    """
    A = _square_matrix(A)
    start = np.random.default_rng(0).normal(size=len(A)) if x0 is None else _start(x0, len(A))
    result = run(
        power_steps(A, start),
        max_steps=whole_number(max_steps, "max_steps"),
        settled=lambda _, step: step.residual <= 1e-10 * abs(step.value),
        advice="Power iteration needs one eigenvalue that is clearly the largest in absolute "
        "value, which a rotation, a shear or a pair ±λ lacks. See diagonalize(A).",
    )
    last = result.steps[-1]
    # A chosen start, unlike a random one, can miss a direction.
    if result.converged and x0 is not None and not is_dominant(A, last.value):
        reason = (
            f"Settled on the eigenvalue {_rounded(last.value, np.abs(A).max())}, which is not the "
            "dominant one: x0 has no part along the dominant eigenvector. Try another start."
        )
        result = Run(result.steps, False, reason)
    warn_unconverged(result)
    return PowerResult(**vars(result), value=last.value, vector=orient(last.x[:, None])[:, 0])


def _unsymmetric_eigenpairs(A: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues and a full set of independent eigenvectors, or refuse."""
    values, E = np.linalg.eig(A)
    p, size = len(A), np.abs(A).max()

    # For a repeated λ, `eig` may return parallel vectors although the null space of A − λI holds
    # enough independent ones, and may split a real λ into a complex pair.
    close = np.abs(values[:, None] - values) <= 1e-10 * size
    for group in np.unique(close[close.sum(axis=1) > 1], axis=0):
        value, repeats = values[group].mean(), group.sum()
        value = value.real if abs(value.imag) <= 1e-10 * size else value
        _, s, Vh = np.linalg.svd(A - value * np.eye(p))
        found = max(1, (s <= 1e-14 * p * size).sum())
        if found >= repeats or np.ptp(values[group]) == 0:  # too few show up as copies in E
            values[group], E[:, group] = value, np.resize(Vh[-found:], (repeats, p)).conj().T

    _, s, Vh = np.linalg.svd(E)
    if s[-1] < PARALLEL:
        culprit = values[np.abs(Vh[-1]).argmax()]
        raise InputError(
            "A is defective, or too nearly so to diagonalise: its eigenvectors span only "
            f"{(s >= PARALLEL).sum()} of {p} dimensions, so E has no inverse. The eigenvalue "
            f"{_rounded(culprit, np.abs(values).max())} has too few independent eigenvectors, "
            "as in a shear. characteristic_polynomial(A).roots() still gives the eigenvalues."
        )
    return values, E


def _rounded(value: complex, size: float) -> str:
    """Write an eigenvalue to four figures, without parts that are rounding beside `size`."""
    real, imag = (0 if abs(part) <= 1e-14 * size else part for part in (value.real, value.imag))
    return f"{real:.4g}{imag:+.4g}i" if imag else f"{real:.4g}"


def _square_matrix(A: Data) -> Matrix:
    values = numeric_table(A, name="A").values
    rows, columns = values.shape
    if rows != columns:
        raise InputError(
            f"A is {rows} × {columns}, and only a square matrix has eigenvalues. "
            "For a table of data, use its covariance matrix or fit_pca."
        )
    return values


def _start(x0: Data, p: int) -> Vector:
    x = numeric_table(x0, name="x0").values.ravel()
    if len(x) != p or not x.any():
        raise InputError(f"x0 must hold {p} numbers, one for each column of A, and not all zeros.")
    return x
