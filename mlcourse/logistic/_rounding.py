"""The derivatives of the losses, rewritten so that they stay right as π nears 1.

A weak penalty on separated data takes π so near to y that π − 1 rounds to zero, and the fit would
stop short. These buy the right minimum there. Only a penalised fit can get so far.
"""

import numpy as np

from ..core import Codes, Matrix, Vector
from ..core.softmax import linear_predictors, softmax
from .likelihood import Formula


def mirrored(formula: Formula) -> Formula:
    """Treat each binary row (x, 1) as (−x, 0), which has the same loss. π − 0 loses nothing."""
    return lambda beta, X, y: formula(beta, (X.T * (1 - 2 * y)).T, 0)


def careful_gradient(beta: Vector, X: Matrix, y: Codes) -> Vector:
    """Return `multinomial_gradient`."""
    pi, rest = _probabilities(beta, X)
    residuals = np.where(y == np.arange(1, len(pi) + 1)[:, None], -rest, pi)
    return (residuals @ X).ravel()


def careful_hessian(beta: Vector, X: Matrix, y: Codes) -> Matrix:
    """Return `multinomial_hessian`."""
    pi, rest = _probabilities(beta, X)
    A = np.vstack([X.T * pi_k for pi_k in pi])
    H = -(A @ A.T)  # right except for the blocks on the diagonal
    for k, w in enumerate(pi * rest):
        block = slice(k * X.shape[1], (k + 1) * X.shape[1])
        H[block, block] = (X.T * w) @ X
    return H


def _probabilities(beta: Vector, X: Matrix) -> tuple[Matrix, Matrix]:
    """Return πₖ for each class but the baseline, and 1 − πₖ as the sum of all the others."""
    pi = softmax(linear_predictors(beta, X)).T
    return pi[1:], (1 - np.eye(len(pi)))[1:] @ pi
