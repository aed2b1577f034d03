"""What a method is given, and what it yields."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from . import Vector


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
    hessian: Any = None
    _: KW_ONLY  # the rest, which only SGD needs, are given by name
    batch_gradient: Any = None
    n_rows: int = 0

    def __repr__(self) -> str:
        return f"<Objective {'without' if self.hessian is None else 'with'} a Hessian>"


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
