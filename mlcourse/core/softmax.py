"""Logistic regression for several classes: ln(πₖ / π₁) = xᵀβₖ, where class 1 is the baseline.

X starts with a column of 1s, y counts classes from 0, and `beta` holds β₂, …, β_K end to end.
"""

import numpy as np

from . import Codes, Matrix, Vector


def linear_predictors(beta: Vector, X: Matrix) -> Matrix:
    """Return the scores η, with a column for each class."""
    p = X.shape[1]
    B = np.vstack([np.zeros(p), beta.reshape(-1, p)])  # β₁ = 0
    return (B @ X.T).T  # ηₖ = xᵀβₖ; the same as X @ B.T, but quicker to sum along rows


def softmax(eta: Matrix) -> Matrix:
    """πₖ = exp(ηₖ) / Σₘ exp(ηₘ), in each row."""
    e = np.exp(eta - eta.max(axis=1, keepdims=True))  # the shift cancels out
    return e / e.sum(axis=1, keepdims=True)


def multinomial_loss(beta: Vector, X: Matrix, y: Codes) -> float:
    """L = Σᵢ (ln Σₘ exp(ηᵢₘ) − the score of row i's own class)."""
    eta = linear_predictors(beta, X)
    own = eta[np.arange(len(y)), y]
    # logaddexp.reduce is ln Σ exp. Subtracting inside it is the same as subtracting after.
    return np.logaddexp.reduce(eta - own[:, None], axis=1).sum()


def multinomial_gradient(beta: Vector, X: Matrix, y: Codes) -> Vector:
    """∂L/∂βₖ = Xᵀ(πₖ − yₖ), where yₖ is 1 in the rows of class k."""
    pi = softmax(linear_predictors(beta, X))
    free = range(1, pi.shape[1])  # every class but the baseline
    return np.concatenate([X.T @ (pi[:, k] - (y == k)) for k in free])


def multinomial_hessian(beta: Vector, X: Matrix, y: Codes) -> Matrix:
    """Block (k, m) is XᵀWX, where W = diag(πₖ(δₖₘ − πₘ))."""
    pi = softmax(linear_predictors(beta, X))
    free = range(1, pi.shape[1])

    def block(k: int, m: int) -> Matrix:
        w = pi[:, k] * ((k == m) - pi[:, m])
        return (X.T * w) @ X

    return np.block([[block(k, m) for m in free] for k in free])
