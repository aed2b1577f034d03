"""Run any method on any objective, and say truthfully how it ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from .._base.arguments import at_most, real_number, whole_number
from .._base.messages import InputError
from ..core import Vector
from ..core.objective import Method, Objective, Step
from ..core.optimizers import newton_steps
from ..iteration import Run, Stuck, Trace, run, warn_unconverged
from .convergence import FLAT, SLACK, Judge, Quadratic, levels_off

MAX_STEPS = 1000
MAX_UNKNOWNS = 2000  # to judge convergence takes a Hessian, whatever the method
DAMP = "Start nearer the minimum, or use method=ml.damped_newton_steps."


@dataclass(frozen=True, eq=False, repr=False)
class Minimization(Run[Step]):
    """The outcome of `minimize`.

    Attributes
    ----------
    x : ndarray or float
        The last point reached; a float if the start was one.
    value : float
        The objective there.
    converged : bool
        Whether that point is a local minimum.
    stop_reason : str
        What happened and, after a failure, what to try.
    steps : Trace
        Every `Step`, the start first. `steps.to_frame()` makes a table.
    """

    x: Any
    value: float

    def __repr__(self) -> str:
        x = np.array2string(np.asarray(self.x), precision=6, threshold=8)
        return f"<Minimization: x = {x}, value = {self.value:.6g}. {self.stop_reason}>"


def minimize(
    f: Objective, x0: Any, *, method: Method = newton_steps, max_steps: int = MAX_STEPS
) -> Minimization:
    """Look for a local minimum of f, starting from x0.

    Parameters
    ----------
    f : Objective
        Its functions are given a number if x0 is one, and otherwise a vector.
    x0 : float or sequence of float
        The start, of up to 2,000 entries.
    method : generator function
        `method(f, x)` yields a `Step` for the vector x, then one for each move.
    max_steps : int
        The most steps to take: by default 1,000.

    Returns
    -------
    Minimization
        A run that finds no minimum warns, and keeps its steps.

    Examples
    --------
    >>> import mlcourse as ml
    >>> from math import log
    >>> f = ml.Objective(
    ...     lambda x: x**4 - 3 * log(x),
    ...     lambda x: 4 * x**3 - 3 / x,
    ...     lambda x: 12 * x**2 + 3 / x**2,
    ... )
    >>> round(ml.minimize(f, 47).x, 10)
    0.9306048591
    """
    if not isinstance(f, Objective):
        raise InputError("f must be an Objective: ml.Objective(value, gradient, hessian).")
    x = np.array(x0, dtype=object, ndmin=1)
    if x.ndim > 1 or not x.size:
        raise InputError(f"x0 must be a number or a flat list of numbers; got shape {x.shape}.")
    at_most(x.size, MAX_UNKNOWNS, "x0 has {} entries", "Use scipy.optimize.minimize.")
    x = np.array([real_number(entry, "x0") for entry in x])
    scalar = np.ndim(x0) == 0
    result = descend(_on_vectors(f, len(x), scalar), x, method, max_steps)
    steps = Trace(Step(s.x.item(), s.value) for s in result.steps) if scalar else result.steps
    warn_unconverged(result)
    return Minimization(steps, result.converged, result.stop_reason, steps[-1].x, steps[-1].value)


def descend(
    f: Objective, x: Vector, method: Method, max_steps: int, *, has_minimum: bool = False
) -> Run[Step]:
    """Run a method until it reaches a stationary point, stops moving or fails.

    `has_minimum` says that f has one, and that x is in standard units. The run then goes on
    while x still has a way to go, even if the fall in f is too small to see.
    """
    max_steps = whole_number(max_steps, "max_steps")
    judge = Judge(f, x, has_minimum)
    with np.errstate(all="ignore"):
        taken = checked_steps(method, judge.watched(), x)
        result = run(taken, max_steps=max_steps, settled=judge.settled)
        steps = result.steps or Trace([Step(x, f.value(x))])
        stopped = "" if result.converged else result.stop_reason
        fault = _fault(f, steps, judge.quadratic(steps[-1]), stopped, max_steps)
    return Run(steps, not fault, fault or f"Converged at step {len(steps) - 1}.")


def checked_steps(method: Method, f: Objective, x: Vector) -> Iterator[Step]:
    """Yield a copy of each of a method's steps, so that `x -= ...` cannot rewrite the trace."""
    steps = method(replace(f, value=_steady(f.value)), x.copy()) if callable(method) else None
    mend = "method must be a generator function that yields ml.Step(x, value), as ml.newton_steps."
    if not isinstance(steps, Iterator):
        raise InputError(mend)
    try:
        for step in steps:
            if not isinstance(step, Step) or np.shape(step.x) != x.shape:
                raise InputError(mend)
            yield Step(np.array(step.x, dtype=float), float(step.value))
    except np.linalg.LinAlgError:
        raise Stuck(FLAT) from None


def _steady(value: Callable[[Vector], float]) -> Callable[[Vector], float]:
    """Return f, except that a rise of mere rounding above its lowest value so far is no rise.

    Close to a minimum, f falls by less than its own rounding. A line search that believed the
    noise would stop with half the digits of x.
    """
    lowest = np.inf

    def steady(x: Vector) -> float:
        nonlocal lowest
        now = value(x)
        lowest = now if -np.inf < now < lowest else lowest
        return lowest if lowest < now <= lowest + 1e-14 * abs(lowest) else now

    return steady


def _fault(f: Objective, steps: Trace[Step], here: Quadratic, stopped: str, limit: int) -> str:
    """Say why the last step is not a minimum, or nothing if it is one."""
    t, last = len(steps) - 1, steps[-1]
    finite = np.isfinite([last.value, here.gap]).all() and np.isfinite(last.x).all()
    values = [step.value for step in steps if np.isfinite(step.value)]
    rising = len(values) > 2 and values[0] < values[-2] < values[-1]
    if rising and (not finite or FLAT in (stopped, here.fault)):
        return f"Diverged: f rose from {values[0]:.3g} to {values[-1]:.3g}. {DAMP}"
    if not finite and (t == 0 or not np.isfinite(f.gradient(steps[0].x)).all()):
        return "f or a derivative is not finite at the start. Start inside the domain of f."
    if not finite and last.value < steps[0].value:
        return (
            f"f fell until it or a derivative was not finite, at step {t}: it may have no minimum."
        )
    if not finite:
        return f"Step {t} left the domain of f, or overflowed: f is not finite there. {DAMP}"
    if here.is_stationary(SLACK):  # rounding may have stopped the method just short
        return here.fault or (FLAT if levels_off(f, here, steps[max(t - 1, 0)]) else "")
    if stopped and t < limit:
        return stopped
    where = f"Stalled at the limit of {t} steps" if t == limit else f"Stalled at step {t}"
    if t and (last.x == steps[-2].x).all():
        return f"{where}: no step lowers f. Check that the gradient is that of f."
    if last.value >= steps[0].value:
        return f"{where}, no lower than the start. {DAMP}"
    return (
        f"{where}, where the local quadratic still promises a fall of {here.gap:.2g} in f. "
        "Standardise the inputs, raise max_steps, or try ml.bfgs_steps or ml.damped_newton_steps. "
        "If x keeps growing, f may have no minimum."
    )


def _on_vectors(f: Objective, p: int, scalar: bool) -> Objective:
    """Adapt a user's functions: vectors in, arrays out, and NaN outside the domain."""

    def adapt(name: str, shape: tuple[int, ...]) -> Callable[..., Any]:
        if not callable(getattr(f, name)):
            raise InputError(f"{name} must be a function of x, such as lambda x: 2 * x.")

        def call(x: Vector, *rows: Any) -> Any:
            try:
                result = np.array(getattr(f, name)(x[0] if scalar else x, *rows), dtype=float)
            except (ArithmeticError, ValueError) as error:
                from_math = str(error).startswith(("math domain", "expected a"))
                if isinstance(error, ValueError) and not from_math:
                    raise
                result = np.full(shape, np.nan)
            if result.size != p ** len(shape):
                wanted = f"shape {shape}" if shape else "one number"
                raise InputError(f"{name} must return {wanted}; it returned shape {result.shape}.")
            return result.reshape(shape)[()]

        return call

    return replace(
        f,
        value=adapt("value", ()),
        gradient=adapt("gradient", (p,)),
        hessian=None if f.hessian is None else adapt("hessian", (p, p)),
        batch_gradient=adapt("batch_gradient", (p,)) if f.batch_gradient else _no_batches,
        n_rows=whole_number(f.n_rows, "n_rows") if f.batch_gradient else 0,
    )


def _no_batches(x: Vector, rows: Any) -> NoReturn:
    raise InputError(
        "This method needs the gradient of a batch of rows. Use ml.logistic_objective, "
        "or give Objective a batch_gradient and n_rows."
    )
