"""Logistic regression for two classes: logit P(y = 1) = β₀ + β₁x₁ + … + βₚxₚ.

X starts with a column of 1s, and y holds 0s and 1s.
"""

import numpy as np

from . import Matrix, Vector


def sigmoid(eta: Vector) -> Vector:
    """Turn log odds into a probability.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.sigmoid([-2, 0, 2]).round(3).tolist()
    [0.119, 0.5, 0.881]
    """
    return 1 / (1 + np.exp(-eta))


def logit(pi: Vector) -> Vector:
    """Turn a probability into log odds.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.logit([0.1, 0.5, 0.9]).round(3).tolist()
    [-2.197, 0.0, 2.197]
    """
    return np.log(pi / (1 - pi))


def softplus(z: Vector) -> Vector:
    """Return ln(1 + exp(z)), which is ln(exp(0) + exp(z))."""
    return np.logaddexp(0, z)


def log_loss(beta: Vector, X: Matrix, y: Vector) -> float:
    """L(β) = −Σ [y ln π + (1 − y) ln(1 − π)]. X's first column is 1s."""
    eta = X @ beta
    # −ln π = softplus(−η), and −ln(1 − π) = softplus(η)
    return softplus((1 - 2.0 * y) * eta).sum()


def log_loss_gradient(beta: Vector, X: Matrix, y: Vector) -> Vector:
    """∇L = Xᵀ(π − y)."""
    pi = sigmoid(X @ beta)
    return X.T @ (pi - y)


def log_loss_hessian(beta: Vector, X: Matrix, y: Vector) -> Matrix:
    """H = XᵀWX, where W = diag(w)."""
    pi = sigmoid(X @ beta)
    w = pi * (1 - pi)
    return (X.T * w) @ X
