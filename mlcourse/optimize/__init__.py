"""Minimise a smooth function: the methods, and `minimize`, which runs any of them."""

from ..core.objective import Method, Objective, Step
from ..core.optimizers import (
    bfgs_steps,
    conjugate_gradient_steps,
    damped_newton_steps,
    gradient_descent_steps,
    line_search,
    newton_steps,
    sgd_steps,
)
from .driver import Minimization, minimize

__all__ = [
    "Method",
    "Minimization",
    "Objective",
    "Step",
    "bfgs_steps",
    "conjugate_gradient_steps",
    "damped_newton_steps",
    "gradient_descent_steps",
    "line_search",
    "minimize",
    "newton_steps",
    "sgd_steps",
]
