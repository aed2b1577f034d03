"""Fresh samples from a known model: how the slope varies, and how often its interval holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..._base.messages import counted
from ...core import Codes, Vector
from ...logistic.likelihood import binary_objective, is_separated
from ...logistic.links import sigmoid
from ...optimize import Objective, damped_newton_steps
from ...optimize.driver import descend
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .outcomes import Outcomes

ONE_BY_ONE = 40
LATER = [100, 200, 400]  # a small table goes on to so many samples, a frame for each
MOST_ROWS = 100  # that are drawn, and that count as a small table
Z = 1.959964  # standard errors on each side of a 95% interval


@dataclass(frozen=True, eq=False)
class Sample:
    """One sample's outcomes and fit, which is NaN if its classes are separated."""

    y: Codes
    level: float
    slope: float
    se: float


def scene(data: Outcomes, rows: int, seed: int = 0) -> Scene:
    """Take the fit as the truth, and refit fresh outcomes for `rows` copies of the table."""
    x, (level, slope) = np.tile(data.X[:, 0] - data.means[0], rows), data.best.tolist()
    se = _standard_error(binary_objective(x[:, None], np.tile(data.y, rows)), data.best)
    times = [*range(ONE_BY_ONE + 1), *LATER * (len(data.y) <= MOST_ROWS)]
    draws = _samples(x, data.best, np.random.default_rng(seed))
    samples = [Sample(data.y, level, slope, se), *(next(draws) for _ in range(times[-1]))]
    opening = (
        f"Suppose that the fit is the truth, with slope {number(slope, 3)}. A sample tosses a coin "
        f"for each of {len(x):,} rows, weighted by the true curve, and is then fitted. The formula "
        f"says that the slopes will have a standard deviation of {number(se, 3)}."
    )
    reach = 5 * se * np.sqrt(rows)  # the same for any number of copies
    note = "A cross at the edge marks a sample with no estimate, and an arrow one that lies beyond."
    if len(x) > MOST_ROWS:
        note += f" The first panel draws {MOST_ROWS} of the rows."
    return Scene(
        [
            _curves(data, samples, times, len(x)),
            _intervals(samples, times, Axis("slope", slope - reach, slope + reach)),
        ],
        [opening, *(_caption(samples[1 : t + 1], samples[0]) for t in times[1:])],
        [samples[t] for t in times],
        note,
        still=ONE_BY_ONE,
    )


def _standard_error(f: Objective, beta: Vector) -> float:
    (a, b), (_, d) = f.hessian(beta)
    return float((d - b * b / a) ** -0.5)  # from the last entry of H⁻¹


def _samples(x: Vector, truth: Vector, rng: np.random.Generator) -> Iterator[Sample]:
    pi = sigmoid(truth[0] + truth[1] * x)
    while True:
        y = (rng.random(len(x)) < pi).astype(int)
        if is_separated(x, y):
            yield Sample(y, np.nan, np.nan, np.nan)
        else:
            f = binary_objective(x[:, None], y)
            beta = descend(f, truth, damped_newton_steps, 100).steps[-1].x
            yield Sample(y, float(beta[0]), float(beta[1]), _standard_error(f, beta))


def _covers(sample: Sample, truth: Sample) -> bool:
    return abs(sample.slope - truth.slope) <= Z * sample.se


def _caption(samples: Sequence[Sample], truth: Sample) -> str:
    last, fitted = samples[-1], [sample for sample in samples if np.isfinite(sample.slope)]
    text = f"Sample {len(samples)}: the classes are separated, so there is no estimate."
    if np.isfinite(last.slope):
        low, high = (number(last.slope + side * Z * last.se, 3) for side in (-1, 1))
        text = (
            f"Sample {len(samples)}: slope {number(last.slope, 3)}, interval {low} to {high}, "
            f"which {'covers' if _covers(last, truth) else 'misses'} the truth."
        )
    if len(fitted) < 2:
        return text
    spread = float(np.std([sample.slope for sample in fitted], ddof=1))
    lost = len(samples) - len(fitted)
    return (
        f"{text} So far {sum(_covers(sample, truth) for sample in fitted)} of {len(fitted)} cover "
        f"it; the slopes' standard deviation is {number(spread, 3)}, against the formula's "
        f"{number(truth.se, 3)}"
        + f" ({counted(lost, 'sample')} had no estimate)" * bool(lost)
        + "."
    )


def _curves(data: Outcomes, samples: list[Sample], times: list[int], n: int) -> Panel:
    rng = np.random.default_rng(0)
    rows = np.sort(rng.permutation(n)[:MOST_ROWS])
    across, spread = data.X[rows % len(data.y), 0], rng.uniform(-0.05, 0.05, len(rows))
    x = Axis.around(data.columns[0], across)
    grid = x.grid(40)

    def curve(sample: Sample) -> np.ndarray:
        return pairs(grid, sigmoid(sample.level + sample.slope * (grid - data.means[0])))

    tossed = [samples[t].y[rows % len(samples[t].y)] for t in times]
    earlier = Frames(min(max(t - 1, 0), ONE_BY_ONE) for t in times)
    marks = [
        Mark("lines", [*map(curve, samples[1 : ONE_BY_ONE + 1])], "muted", 1, 0.5, first=earlier),
        *(
            Mark("points", pairs(across, j + spread), j, Frames(3 * (y == j) for y in tossed), 0.75)
            for j in (0, 1)
        ),
        Mark("lines", [curve(samples[0])], "ink", 2.4, legend="the truth"),
        Mark("lines", Frames([curve(samples[t])][:t] for t in times), 2, 2.4, legend="this fit"),
    ]
    return Panel("A fresh sample, and its fit", x, data.probability_axis, marks, 0.95)


def _intervals(samples: list[Sample], times: list[int], x: Axis) -> Panel:
    truth, *drawn = samples
    t = np.arange(1, len(samples))
    slopes, errors = np.array([(sample.slope, sample.se) for sample in drawn]).T
    bars = np.stack([pairs(slopes - Z * errors, t), pairs(slopes + Z * errors, t)], axis=1)
    colors = np.array([not _covers(sample, truth) for sample in drawn], dtype=int)
    margin, lost = 0.025 * (x.high - x.low), np.isnan(slopes)
    seen = np.clip(np.nan_to_num(slopes, nan=x.low), x.low + margin, x.high - margin)
    beyond = ~lost & (seen != slopes)
    tails = seen + 2 * margin * np.sign(truth.slope - seen)
    arrows = np.stack([pairs(tails, t), pairs(seen, t)], axis=1)[beyond]
    tops = {top: Axis("sample", 0, 1.025 * top, whole=True) for top in [ONE_BY_ONE, *LATER]}
    y = Frames(tops[max(time, ONE_BY_ONE)] for time in times)
    size, first = Frames(2.6 if time <= ONE_BY_ONE else 1.2 for time in times), Frames(times)

    def so_far(which: np.ndarray) -> Frames:
        return Frames(int(which[:time].sum()) for time in times)

    legend = {0: "covers", 1: "misses"}
    marks = [
        Mark("lines", bars, colors, Frames(s / 1.6 for s in size), first=first, legend=legend),
        Mark("points", pairs(slopes, t), colors, size, first=first),
        Mark("arrows", arrows, "ink", 1.2, first=so_far(beyond)),
        Mark("points", pairs(seen, t)[lost], -1, 3.6, first=so_far(lost)),
        Mark("lines", [pairs(truth.slope, [0, 2 * LATER[-1]])], "ink", 1.5, legend="true slope"),
    ]
    return Panel("Each sample's 95% interval", x, y, marks, 0.95)
