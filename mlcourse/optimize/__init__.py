"""Minimise a smooth function: the methods, and `minimize`, which runs any of them."""

from ..core.objective import Method as Method
from ..core.objective import Objective as Objective
from ..core.objective import Step as Step
from ..core.optimizers import bfgs_steps as bfgs_steps
from ..core.optimizers import conjugate_gradient_steps as conjugate_gradient_steps
from ..core.optimizers import damped_newton_steps as damped_newton_steps
from ..core.optimizers import gradient_descent_steps as gradient_descent_steps
from ..core.optimizers import line_search as line_search
from ..core.optimizers import newton_steps as newton_steps
from ..core.optimizers import sgd_steps as sgd_steps
from .driver import Minimization as Minimization
from .driver import minimize as minimize
