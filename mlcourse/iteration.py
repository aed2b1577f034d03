"""Run a generator of steps: the limit, the convergence test, the stop reason and the trace."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

S = TypeVar("S")  # a step: a frozen dataclass of parameters and scalars


class ConvergenceWarning(UserWarning):
    """An algorithm stopped before it converged; the message says why, and what to try."""


class Stuck(Exception):
    """Raised by a generator that can take no further step. The message is the stop reason."""


class Trace(tuple[S, ...]):
    """The steps of one run in order, the starting state first."""

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each step. An array takes a column for each of its entries."""
        import pandas as pd  # not at the top, since a browser has no pandas

        return pd.DataFrame([_flatten(step) for step in self]).rename_axis("step")

    def __repr__(self) -> str:
        return f"<Trace: a start and {len(self) - 1} steps>"


@dataclass(frozen=True, eq=False)
class Run(Generic[S]):
    """The steps that were taken, and why there are no more."""

    steps: Trace[S]
    converged: bool
    stop_reason: str


def run(
    steps: Iterable[S],
    *,
    max_steps: int,
    settled: Callable[[S, S], bool] = lambda previous, current: False,
    advice: str = "",
) -> Run[S]:
    """Take steps until they settle, end, break down or reach the limit.

    Parameters
    ----------
    steps : iterable
        Yields the starting state, then the state after each step. To end is to have converged;
        to raise `Stuck` is to have failed.
    max_steps : int
        The most steps to take after the start.
    settled : callable
        The convergence test, given the last two states.
    advice : str
        What to try if the run reaches the limit or leaves the finite numbers.

    Returns
    -------
    Run
        Holds every step taken, a last non-finite one included: divergence is a lesson.
    """
    taken: list[S] = []

    def stop(converged: bool, reason: str) -> Run[S]:
        return Run(Trace(taken), converged, reason.strip())

    try:
        with np.errstate(all="ignore"):  # an overflow is reported as the stop reason
            for t, step in enumerate(steps):
                taken.append(step)
                if not _is_finite(step):
                    where = f"Step {t}" if t else "The start"
                    return stop(False, f"{where} gave a value that is not finite. {advice}")
                if t and settled(taken[-2], step):
                    break
                if t == max_steps:
                    return stop(False, f"Reached the limit of {max_steps} steps. {advice}")
    except Stuck as reason:
        return stop(False, str(reason))
    return stop(True, f"Converged at step {len(taken) - 1}.")


def warn_unconverged(result: Any) -> None:
    """Warn if a run or a fit did not converge. Call it from the public function itself."""
    if not result.converged:
        warnings.warn(result.stop_reason, ConvergenceWarning, stacklevel=3)


def quietly(fit: Callable[..., S], *arguments: Any, **options: Any) -> S:
    """Call a fit without that warning, for a caller that tells of a failure in its own way."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return fit(*arguments, **options)


def _is_finite(step: Any) -> bool:
    numbers = (v for v in vars(step).values() if isinstance(v, float | np.floating | np.ndarray))
    return all(np.isfinite(v).all() for v in numbers)


def _flatten(step: Any) -> dict[str, Any]:
    row = {}
    for name, value in vars(step).items():
        if not isinstance(value, np.ndarray):
            row[name] = value
        elif value.size == 1:
            row[name] = value.item()
        else:
            row |= {f"{name}{list(at)}": entry for at, entry in np.ndenumerate(value)}
    return row
