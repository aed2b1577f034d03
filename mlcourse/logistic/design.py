"""Put a regression's terms on a common scale, and refuse those that cannot be told apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import at_most, real_number
from .._base.messages import InputError, listing
from .._inputs import Coding, Data, Table, design_table
from ..core import Codes, Matrix, Vector
from ..optimize.driver import MAX_UNKNOWNS
from ..scaling import column_scales
from .likelihood import with_intercept


@dataclass(frozen=True, eq=False)
class Design:
    """The matrix Z = [1, X − centre] T on which a model is fitted.

    The fit finds coefficients γ for Z. Those for [1, X − centre] are then T γ.
    The penalty is ½‖ridge γ‖².
    """

    Z: Matrix
    T: Matrix
    centre: Vector
    l2: float
    ridge: Matrix
    index: pd.Index
    terms: pd.Index
    coding: Coding

    def to_users_units(self) -> Matrix:
        """Return the matrix that turns γ into β, the coefficients for [1, X]."""
        return np.vstack([self.T[0] - self.centre @ self.T[1:], self.T[1:]])

    def new_rows(self, X: Data) -> tuple[Matrix, pd.Index]:
        """Return Z and the row labels for new data."""
        table, _ = design_table(X, like=self.coding)
        return with_intercept(table.values, self.centre) @ self.T, table.index


def check_size(coefficients: int) -> None:
    """Refuse a model whose Hessian would be too large."""
    mend = "Use fewer columns or categories, or the leading scores from ml.fit_pca."
    at_most(coefficients, MAX_UNKNOWNS, "This model has {} coefficients", mend)


def standard_design(table: Table, coding: Coding, y: Codes, l2: float, scale: bool) -> Design:
    """Centre and scale the terms, so that neither their origin nor their units upset the fit."""
    l2 = real_number(l2, "l2", low=0)
    n, p = table.values.shape
    if p >= n and not l2:
        raise InputError(
            f"X has {p} terms and an intercept, but only {n} rows, so its columns are dependent. "
            "Use fewer columns, or add a penalty such as l2=1."
        )
    weights = np.sqrt(l2) * (column_scales(table) if scale else np.ones(p))
    sample = np.sort(table.values[:: 1 + n // 200], axis=0)
    centre = sample[len(sample) // 2]  # a median: outliers do not move it
    if l2:
        feeble = n * np.ptp(sample, axis=0) ** 2 > 1e10 * weights**2  # the penalty, on a column
        for j in np.flatnonzero(feeble):
            centre[j] = _meeting_point(table.values[:, j], y, otherwise=centre[j])
    Z = with_intercept(table.values, centre)
    gram = Z.T @ Z
    constant = np.sqrt(gram.diagonal()[1:] / n) <= 1e-15 * abs(centre)
    if constant.any() and not l2:
        raise InputError(
            f"X is constant in {listing(table.columns[constant])}, which only repeats the "
            "intercept. Drop what is constant, or add a penalty such as l2=1."
        )
    penalty = np.diag(np.append(0, weights**2))
    T = np.diag(1 / np.sqrt((gram + penalty).diagonal() / n))
    Z *= T.diagonal()
    if np.linalg.eigvalsh(T @ (gram + penalty) @ T)[0] < 1e-6 * n:
        # Nearly dependent columns would ruin the Hessian, so swap them for orthogonal ones.
        R = np.linalg.qr(np.vstack([Z, np.sqrt(penalty) @ T]), mode="r") / np.sqrt(n)
        if not l2:
            _check_independent(R, 1e-15 * abs(centre) * T.diagonal()[1:], table.columns)
        inverse = np.linalg.inv(R * np.sign(R[0, 0]))
        Z, T = Z @ inverse, T @ inverse
    return Design(Z, T, centre, l2, weights[:, None] * T[1:], table.index, table.columns, coding)


def _meeting_point(x: Vector, y: Codes, otherwise: float) -> float:
    """Return the value of x at which the classes touch, if they overlap nowhere else.

    Only the penalty then limits the slope of x. With the origin at that value, the rows there
    add exactly 0 to the slope's derivatives, so their rounding cannot drown the penalty.
    """
    ranges = pd.Series(x).groupby(y).agg(["min", "max"])
    return ranges["max"].min() if ranges["min"].max() == ranges["max"].min() else otherwise


def _check_independent(R: Matrix, rounding: Vector, terms: pd.Index) -> None:
    """In Z = QR, |R[j, j]| is the part of column j that earlier columns do not explain."""
    unexplained = abs(R.diagonal()[1:])
    for j in np.flatnonzero(unexplained <= 1e-7 + rounding.max()):
        weights = abs(np.linalg.solve(R[: j + 1, : j + 1], R[: j + 1, j + 1])[1:])
        if unexplained[j] <= 1e-7 + rounding[j] + weights @ rounding[:j]:
            raise InputError(
                f"The columns are dependent: {listing([terms[j]])} is a linear function of "
                f"{listing(terms[:j][weights > 1e-5])}, so their effects cannot be told apart. "
                "Drop one of them, or add a penalty such as l2=1."
            )
