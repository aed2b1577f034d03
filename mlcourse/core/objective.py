"""What a method is given, and what it yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

from ..arguments import whole_number
from ..messages import InputError
from . import Vector


def no_hessian(x: Vector) -> NoReturn:
    raise InputError(
        "This method needs a Hessian. Pass one to Objective, or use method=ml.bfgs_steps."
    )


def no_batches(x: Vector, rows: Any) -> NoReturn:
    raise InputError(
        "This method needs the gradient of a batch of rows. Use ml.logistic_objective, "
        "or give Objective a batch_gradient and n_rows."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Objective:
    """A function to minimise, with its derivatives.

    Attributes
    ----------
    value : callable
        f(x).
    gradient : callable
        ∇f(x).
    hessian : callable, optional
        H(x). Only Newton's methods need it.
    batch_gradient : callable, optional
        If f is a sum over rows, `batch_gradient(x, rows)` is the gradient of those rows' share.
    n_rows : int, optional
        The number of rows in that sum.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.Objective(lambda x: x**2, lambda x: 2 * x, lambda x: 2)
    >>> f.gradient(3)
    6
    """

    value: Callable[[Any], Any]
    gradient: Callable[[Any], Any]
    hessian: Callable[[Any], Any] = no_hessian
    batch_gradient: Callable[[Any, Any], Any] = field(default=no_batches, kw_only=True)
    n_rows: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        if self.hessian is None:
            object.__setattr__(self, "hessian", no_hessian)
        if self.batch_gradient is not no_batches:
            whole_number(self.n_rows, "n_rows")
        for name in ("value", "gradient", "hessian"):
            if not callable(getattr(self, name)):
                raise InputError(f"{name} must be a function of x, such as lambda x: 2 * x.")

    def __repr__(self) -> str:
        return f"<Objective {'without' if self.hessian is no_hessian else 'with'} a Hessian>"


@dataclass(frozen=True, eq=False)
class Step:
    """One state of a method.

    Attributes
    ----------
    x : ndarray or float
        The point reached.
    value : float
        The objective there.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.Step(3.0, 9.0)
    Step(x=3.0, value=9.0)
    """

    x: Any
    value: float


Method: TypeAlias = Callable[[Objective, Vector], Iterator[Step]]
