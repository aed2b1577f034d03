"""A sweep through the slopes: the curve, what each row costs under it, and the sum."""

import numpy as np

from ...core import Vector
from ...core.logistic import softplus
from ...core.objective import Step
from ...logistic.links import sigmoid
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs, progress
from ..wording import fixed, number
from .outcomes import Outcomes, slope_unit

MOST_BARS = 40
SWEEP = np.arange(-6, 9) / 4  # in units of the fitted slope, which is at 0
# What a row costs, given the log odds against the class that it turned out to have.
COSTS = {"log loss": softplus, "squared error": lambda against: sigmoid(against) ** 2}


def scene(data: Outcomes, cost: str, level: float) -> Scene:
    """Sweep the slope, with the log odds at the mean held at `level`."""
    n, p = data.X.shape
    name, column, slope, notes = data.columns[0], data.X[:, 0], data.coef[1], []
    if p > 1:
        name, column, slope = "linear predictor", data.coef[0] + data.X @ data.coef[1:], 1.0
        notes.append(f"The {p:,} terms are combined into the fit's linear predictor.")
    if data.l2:
        notes.append("The sum leaves out the penalty, so it is not lowest at the fit.")
    rows = np.argsort(column, kind="stable")
    if n > MOST_BARS:
        rows = rows[((np.arange(MOST_BARS) + 0.5) * n / MOST_BARS).astype(int)]
        notes.append(f"{MOST_BARS} rows are drawn, evenly spaced by rank; the sum uses all {n:,}.")
    slopes = slope + slope_unit(slope, column) * SWEEP
    at, codes, mean = column[rows], data.y[rows], column.mean()
    x = Axis.around(name, at)

    def pi(b: float, where: Vector) -> Vector:
        return sigmoid(level + b * (where - mean))

    steps, bars, worst = [], [], []
    for b in slopes:
        costs = COSTS[cost]((1 - 2 * data.y) * (level + b * (column - mean)))
        steps.append(Step(np.array([level, b]), float(costs.sum())))
        bars.append(costs[rows])
        worst.append(costs.max())
    sums = np.array([step.value for step in steps])
    curve = [
        Mark("lines", Frames(_sticks(at, codes, pi(b, at)) for b in slopes), codes, 1.3),
        Mark("lines", Frames([pairs(x.grid(50), pi(b, x.grid(50)))] for b in slopes), size=2.2),
        Mark("points", pairs(at, codes), codes, 3.2, legend=dict(enumerate(data.classes))),
    ]
    each = [
        Mark("lines", Frames(_sticks(at, 0, bar) for bar in bars), codes, 2),
        Mark("points", Frames(pairs(at, bar) for bar in bars), codes, 3.2),
    ]
    total = [Mark("lines", [pairs(slopes, sums)], "muted", 1, 0.6), *progress(slopes, sums)]
    shown = {
        "The curve": (x, data.probability_axis, curve),
        "Each row's cost": (x, Axis.around(cost, bars, 0), each),
        "Their sum": (Axis.around("slope", slopes), Axis.around(f"summed {cost}", sums), total),
    }
    panels = [Panel(title, *parts, aspect=1.1, width=0.2) for title, parts in shown.items()]
    captions = [
        f"With slope {number(b)}, the summed {cost} {_verdict(sums, t)} "
        f"The worst row costs {fixed(worst[t])}, and the average row {fixed(sums[t] / n)}."
        for t, b in enumerate(slopes)
    ]
    return Scene(panels, captions, steps, note=" ".join(notes), still=int(sums.argmin()))


def _sticks(x: Vector, start: np.ndarray | float, end: Vector) -> np.ndarray:
    """Return an upright line at each x."""
    return np.stack([pairs(x, start), pairs(x, end)], axis=1)


def _verdict(sums: Vector, t: int) -> str:
    lowest = ", the lowest of this sweep" * (t == int(sums.argmin()))
    if t == 0:
        return f"is {fixed(sums[t])}{lowest}."
    return f"{'falls' if sums[t] < sums[t - 1] else 'rises'} to {fixed(sums[t])}{lowest}."
