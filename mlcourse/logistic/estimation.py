"""Maximise a likelihood: the part of fitting that the three models share."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import scipy

from .._base.arguments import real_number
from .._inputs import Labels, marked
from ..core import Codes, Matrix, Vector
from ..iteration import Run, Trace
from ..optimize import Method, Objective, Step, damped_newton_steps
from ..optimize.driver import MAX_STEPS, checked_steps, descend
from ._warm_start import LONG, SHARE, inverse_root, near_the_minimum
from .design import Design
from .likelihood import Formula, summed
from .separation import check_separation


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Run[Step]):
    """What every logistic model reports.

    Attributes
    ----------
    classes : Index
        The classes, the baseline or lowest first.
    deviance : float
        Twice the summed log loss, without the penalty.
    null_deviance : float
        The deviance of the model with no inputs.
    aic : float
        The deviance plus twice the number of coefficients. In a penalised fit they count as
        their effective number, which is smaller.
    l2 : float
        The strength of the penalty.
    converged : bool
        Whether the minimum was reached.
    stop_reason : str
        Why the method stopped.
    steps : Trace
        Each step's coefficients `x`, in the units of X, and summed loss `value`, with the penalty.
    """

    classes: pd.Index
    deviance: float
    null_deviance: float
    aic: float
    l2: float
    _design: Design
    _labels: Labels
    _gamma: Vector  # the coefficients of the design's Z
    _outcome: str  # whose odds the coefficients give, briefly enough to head a table

    def _named(self, codes: Codes, index: pd.Index, positive: Hashable | None = None) -> pd.Series:
        predicted = pd.Series(self.classes[codes], index, name=self._labels.name)
        return marked(predicted, "predict", positive)

    def _wald_table(self, coef: pd.Series, se: pd.Series, level: float) -> pd.DataFrame:
        """Return estimates with their tests and intervals, which a penalty would make invalid."""
        level = real_number(level, "level", low=0, high=1, strict=True)
        table = {"estimate": coef}
        if not self.l2:
            z, margin = coef / se, scipy.special.ndtri((1 + level) / 2) * se
            p = 2 * scipy.special.ndtr(-abs(z))
            table |= {"se": se, "z": z, "p": p, "lower": coef - margin, "upper": coef + margin}
        return pd.DataFrame(table).rename_axis(columns=self._outcome)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}, {self._outcome}: {len(self._design.Z):,} rows, "
            f"{len(self._gamma)} coefficients, deviance {self.deviance:.2f}. {self.stop_reason}>"
        )


def estimate(
    formulas: Sequence[Formula],
    margins: Formula,
    design: Design,
    labels: Labels,
    *,
    start: Vector,
    to_users_units: Matrix,
    ridge: Matrix,
    term_of: Codes,
    method: Method = damped_newton_steps,
    max_steps: int = MAX_STEPS,
) -> tuple[Vector, Vector, dict[str, Any]]:
    """Return the coefficients, their standard errors and the fields of a `Fit`.

    `formulas` are the loss, its gradient and its Hessian, and the penalty is ½‖ridge γ‖².
    `margins` says how far each row is on the right side of each boundary of its class.
    `term_of` gives each coefficient's column of Z, which is 0 for an intercept or a threshold.
    """
    Z, y, n, l2 = design.Z, labels.codes, len(design.Z), design.l2
    penalty = ridge.T @ ridge
    f = summed(formulas, Z, y, penalty)

    @cache
    def refuse_if_separated() -> None:
        if not l2:
            check_separation(margins, design, y, term_of)

    patience = 20 if method is damped_newton_steps else 200  # nearly always enough to finish

    def watched(f: Objective, x: Vector) -> Iterator[Step]:
        for t, step in enumerate(checked_steps(method, f, x)):
            if t == patience:
                refuse_if_separated()
            yield step

    if n > LONG and method is damped_newton_steps:
        rows = np.sort(np.random.default_rng(0).integers(n, size=n // SHARE))
        near = near_the_minimum(f, summed(formulas, Z[rows], y[rows], penalty / SHARE), start)
        if f.value(near) < n * np.log(len(labels.classes)):  # it beats blind guessing
            start = near

    # A minimum may be assumed, because `watched` raises where there is none.
    result = descend(f, start, watched, max_steps, has_minimum=True)
    gamma = result.steps[-1].x
    with np.errstate(all="ignore"):  # a method of the user's own may have diverged
        half = inverse_root(f.hessian(gamma))
        if not (result.converged and np.sum(half**2) < 1e4):  # failed, or flat in some direction
            refuse_if_separated()
        se = np.hypot.reduce(to_users_units @ half, axis=1, initial=0)
        deviance = float(2 * f.value(gamma) - gamma @ penalty @ gamma)
        free = len(gamma) - (np.sum((ridge @ half) ** 2) if l2 else 0)  # tr H⁻¹(H − penalty)
        steps = Trace(Step(to_users_units @ step.x, step.value) for step in result.steps)
    reason = result.stop_reason
    cut_short = max_steps < min(len(steps), MAX_STEPS)  # by the caller's own, lower limit
    if not result.converged and method is damped_newton_steps and not cut_short:
        reason = (  # the loss is convex and has a minimum, so only rounding can have stopped it
            "The loss is too flat for its minimum to be located: the classes are all but "
            "separated. Standardise X, take logs of very skewed columns, or raise l2."
        )
    counts = np.bincount(y)
    fields = {
        "classes": labels.classes,
        "deviance": deviance,
        "null_deviance": float(-2 * counts @ np.log(counts / n)),
        "aic": float(deviance + 2 * free),
        "l2": l2,
        "_design": design,
        "_labels": labels,
        "_gamma": gamma,
    }
    return steps[-1].x.copy(), se, fields | vars(Run(steps, result.converged, reason))
