"""Proportional odds for ordered classes: logit P(y ≤ k) = θₖ − xᵀβ.

A row of class k lies between b = θₖ₋₁ − xᵀβ and a = θₖ − xᵀβ, so its probability is
σ(a) − σ(b) = σ(a) σ(−b) (1 − exp(b − a)).

X has no column of 1s, y counts classes from 0, and `params` holds θ and then β.
"""

import numpy as np

from . import Codes, Matrix, Vector
from .logistic import sigmoid, softplus


def bounds(params: Vector, X: Matrix, y: Codes) -> tuple[Vector, Vector]:
    """Return a and b for each row. The end classes reach to ±∞."""
    p = X.shape[1]
    theta = np.concatenate([[-np.inf], params[:-p], [np.inf]])  # θ₀, θ₁, …
    eta = X @ params[-p:]
    return theta[y + 1] - eta, theta[y] - eta


def ordinal_loss(params: Vector, X: Matrix, y: Codes) -> float:
    """L = −Σ [ln σ(a) + ln σ(−b) + ln(1 − exp(b − a))]."""
    a, b = bounds(params, X, y)
    return np.sum(softplus(-a) + softplus(b) - np.log(-np.expm1(b - a)))


def bound_derivatives(params: Vector, X: Matrix, y: Codes) -> tuple[Matrix, Matrix]:
    """Return A and B, the derivatives of a and b with respect to θ and β."""
    k = np.arange(len(params) - X.shape[1])  # the thresholds, counted from 0
    A = np.hstack([y[:, None] == k, -X])  # a 1 for the threshold above the row's class
    B = np.hstack([y[:, None] == k + 1, -X])  # a 1 for the threshold below it
    return A, B


def ordinal_gradient(params: Vector, X: Matrix, y: Codes) -> Vector:
    """∇L = Aᵀ ∂L/∂a + Bᵀ ∂L/∂b, by the chain rule."""
    a, b = bounds(params, X, y)
    A, B = bound_derivatives(params, X, y)
    r = 1 / np.expm1(a - b)
    return A.T @ (-sigmoid(-a) - r) + B.T @ (sigmoid(b) + r)


def ordinal_hessian(params: Vector, X: Matrix, y: Codes) -> Matrix:
    """Each of the loss's three terms adds a matrix like AᵀWA; W holds its second derivatives."""
    a, b = bounds(params, X, y)
    A, B = bound_derivatives(params, X, y)
    r = 1 / np.expm1(a - b)
    return (
        (A.T * (sigmoid(a) * sigmoid(-a))) @ A
        + (B.T * (sigmoid(b) * sigmoid(-b))) @ B
        + ((A - B).T * (r * (1 + r))) @ (A - B)
    )
