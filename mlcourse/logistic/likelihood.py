"""A loss that is a sum over rows, as an objective for the optimisers. It needs only NumPy."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from .._base.blocks import blocks
from .._base.messages import InputError
from ..core import Codes, Matrix, Vector
from ..core.logistic import log_loss, log_loss_gradient, log_loss_hessian
from ..core.objective import Objective

Formula: TypeAlias = Callable[[Vector, Matrix, Any], Any]  # of the coefficients, X and y


def binary_objective(X: Matrix, y: Codes, l2: float = 0.0) -> Objective:
    """Return the penalised log loss of an intercept and a slope for each column of X."""
    formulas = log_loss, log_loss_gradient, log_loss_hessian
    return summed(formulas, with_intercept(X), y, np.diag([0] + [l2] * X.shape[1]))


def is_separated(x: Vector, y: Codes) -> bool:
    """Tell whether one input separates two classes, completely or in part."""
    if y.min() == y.max():
        return True
    a, b = x[y == 0], x[y == 1]
    return bool(np.ptp(x) > 0 and (a.max() <= b.min() or b.max() <= a.min()))


def with_intercept(X: Matrix, centre: Vector | float = 0.0) -> Matrix:
    """Return [1, X − centre], stored column by column."""
    Z = np.empty((len(X), X.shape[1] + 1), order="F")
    Z[:, 0] = 1
    for rows in blocks(*X.shape):
        np.subtract(X[rows], centre, out=Z[rows, 1:])
    return Z


def summed(formulas: Sequence[Formula], X: Matrix, y: Any, penalty: Matrix) -> Objective:
    """Return a loss plus ½ βᵀ penalty β, given the loss, its gradient and its Hessian."""
    loss, gradient, hessian = formulas
    n, size = len(X), len(penalty)
    parts = [(X[rows], y[rows]) for rows in blocks(n, size // 2 + 1, least=1024)]

    def total(formula: Formula, extra: Callable[[Vector], Any]) -> Callable[[Any], Any]:
        @lru_cache(maxsize=1)  # a method, its line search and the judge ask about one point
        def remembered(key: bytes) -> Any:
            beta = np.frombuffer(key)
            with np.errstate(over="ignore"):  # the sigmoid of −1000 is 0, as it should be
                return sum((formula(beta, *part) for part in parts), extra(beta))

        def at(beta: Any) -> Any:
            beta = np.asarray(beta, dtype=float)
            if beta.shape != (size,):
                raise InputError(
                    f"This loss takes {size} coefficients, the intercept first; "
                    f"got shape {beta.shape}."
                )
            return remembered(beta.tobytes()).copy()

        return at

    @np.errstate(over="ignore")
    def batch_gradient(beta: Vector, rows: Any) -> Any:
        return gradient(beta, X[rows], y[rows]) + len(rows) / n * (penalty @ beta)

    return Objective(
        total(loss, lambda beta: beta @ penalty @ beta / 2),
        total(gradient, lambda beta: penalty @ beta),
        total(hessian, lambda beta: penalty),
        batch_gradient=batch_gradient,
        n_rows=n,
    )
