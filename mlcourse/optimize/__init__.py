"""Minimise a smooth function: `minimize` runs any of the core's methods, and judges the end."""

from ..core.objective import Method, Objective, Step
from ..core.optimizers import damped_newton_steps, line_search, newton_steps
from .driver import Minimization, minimize
