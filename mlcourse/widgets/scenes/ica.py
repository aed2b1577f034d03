"""Mixed signals are whitened, and FastICA turns the axes until the sources come apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._base.messages import listing
from ...core import Matrix, Vector
from ...core.ica import ICAStep, non_gaussianity
from ..scene import Axis, Frames, Mark, Panel, Scene, equal_axes, pairs, progress
from ..wording import fixed, number
from .turning import angle_axis, unit
from .view import drawn_rows

MOST_SHOWN = 7  # a longer run shows its first steps and its last
LEAST_TURN = 0.01  # degrees: smaller turns get no frames at the end of a run
TRACED_ROWS = 120
PREPARATION = (
    "The columns {} as recorded, centred. Each may be a different mixture of the same sources.",
    "PCA turns the cloud. The signals are now uncorrelated, which need not mean unmixed.",
    "Whiten: divide each component by its standard deviation. Every direction now has variance "
    "1, so variance can guide us no further. Only a turn is left to find.",
)


class Unmixing(NamedTuple):
    """A fit of m sources: the first m columns centred, and the whitened scores with their `sd`."""

    columns: Sequence[object]
    mixtures: Matrix
    Z: Matrix
    sd: Vector
    steps: Sequence[ICAStep]
    converged: bool


def scene(table: Sequence[Unmixing], seed: int) -> Scene:
    """Replay one of a table's fits, each of which began from other axes."""
    fit = table[seed]
    Z, (n, m), p, last = fit.Z, fit.Z.shape, len(fit.columns), len(fit.steps) - 1
    moving = max((t for t in range(1, last) if _turn(fit, t) >= LEAST_TURN), default=0)
    times = [*range(min(moving + 1, MOST_SHOWN)), last]
    rows, note = drawn_rows(n)
    stages, names = [fit.mixtures, Z * fit.sd, Z], listing(fit.columns[:m])
    if n > TRACED_ROWS:
        note += f" The signals show the first {TRACED_ROWS} rows, each scaled to fit."
    if p > m:
        note += f" {m} sources are sought in {p:,} columns, of which the first {m} are drawn."
    if m > 2:
        note += " The cloud shows two coordinates; once whitened, those of the first two sources."
    if last > times[-2] + 1:
        note += f" The frames jump from step {times[-2]} to the last, step {last}."
    return Scene(
        [
            _cloud(fit, [stage[rows] for stage in stages], times),
            _by_angle(fit, times) if m == 2 else _by_step(fit, times),
            _signals([*stages, *(Z[:TRACED_ROWS] @ fit.steps[t].W.T for t in times)]),
        ],
        [*(text.format(names) for text in PREPARATION), *(_caption(fit, t) for t in times)],
        [fit.steps[t] for t in [0] * len(PREPARATION) + times],
        note=note.strip(),
    )


def _turn(fit: Unmixing, t: int) -> float:
    """Return the largest angle, in degrees, through which step t turned an axis."""
    moved = np.linalg.norm(fit.steps[t].W - fit.steps[t - 1].W, axis=1).max()
    return float(np.degrees(2 * np.arcsin(min(moved / 2, 1))))


def _caption(fit: Unmixing, t: int) -> str:
    step = fit.steps[t]
    *others, final = (fixed(value, 5) for value in step.non_gaussianity)
    scores = f"The signals along them have non-Gaussianity {', '.join(others)} and {final}."
    if t == 0:
        return f"Start from perpendicular axes chosen at random. {scores}"
    last = t == len(fit.steps) - 1
    if last and fit.converged:
        return f"Step {t}: the axes have stopped turning. {scores}"
    angle = number(_turn(fit, t), 2)
    turn = f"by {angle}°" if len(step.W) == 2 else f"by up to {angle}°"
    caption = f"Step {t}: a Newton step turns the axes {turn}. {scores}"
    return caption + f" That is the limit of {t} steps, and the axes have not settled." * last


def _once_started(values: list[Matrix], before: Matrix) -> Frames:
    """Return a value for each step, after one that stands through the preparation."""
    return Frames([before] * len(PREPARATION) + values)


def _cloud(fit: Unmixing, stages: list[Matrix], times: list[int]) -> Panel:
    m = len(fit.steps[0].W)
    plane = np.eye(2) if m == 2 else fit.steps[-1].W[:2].T
    clouds = [stages[0][:, :2], stages[1][:, :2], stages[2] @ plane]
    reach = [np.abs(cloud).max() for cloud in clouds]
    reach[:2] = [max(reach[:2])] * 2  # so that the turn is seen as a turn
    labels = ["first coordinate", "second coordinate"]
    axes = [equal_axes([[-r, -r], [r, r]], labels, aspect=1) for r in reach]
    x, y = (Frames(a[side] for a in axes + axes[-1:] * len(times)) for side in (0, 1))
    tips = [reach[2] * fit.steps[t].W @ plane for t in times]
    arrows = [np.stack([np.zeros((m, 2)), tip], axis=1) for tip in tips]
    names = {j: f"axis {j + 1}" for j in range(m)}
    marks = [
        Mark("points", Frames(clouds + clouds[-1:] * len(times)), "ink", 1.8, 0.4),
        Mark("arrows", _once_started(arrows, np.empty((0, 2, 2))), np.arange(m), 2.5, legend=names),
    ]
    return Panel("Each row is a point", x, y, marks, equal=True)


def _by_angle(fit: Unmixing, times: list[int]) -> Panel:
    Z, grid = fit.Z, np.arange(0.0, 181, 3)
    curve = np.concatenate([non_gaussianity(Z @ w[:, None]) for w in unit(grid)])
    heads = [
        pairs(np.degrees(np.arctan2(step.W[:, 1], step.W[:, 0])) % 180, step.non_gaussianity)
        for step in (fit.steps[t] for t in times)
    ]
    marks = [
        Mark("lines", [pairs(grid, curve)], "ink", 1.5),
        Mark("points", _once_started(heads, np.empty((0, 2))), [0, 1], 6, style="bold"),
    ]
    y = Axis.around("non-Gaussianity", 0, curve, 0.001)  # so that mere noise looks small
    return Panel("FastICA seeks the peaks", angle_axis("angle, once whitened", 180), y, marks, 1)


def _by_step(fit: Unmixing, times: list[int]) -> Panel:
    totals = [fit.steps[t].non_gaussianity.sum() for t in times]
    marks = progress(times, totals, [0] * len(PREPARATION) + list(range(1, len(times) + 1)))
    x, y = Axis.around("step", times, whole=True), Axis.around("total non-Gaussianity", 0, totals)
    return Panel("Away from the Gaussian", x, y, marks, 1)


def _signals(stages: list[Matrix]) -> Panel:
    m, traces = stages[0].shape[1], []
    for stage in stages:
        S = stage[:TRACED_ROWS]
        S = 0.45 * S / np.where(S.any(axis=0), np.abs(S).max(axis=0), 1)
        traces.append([pairs(np.arange(len(S)), S[:, j] - j) for j in range(m)])
    x = Axis.around("row", 0, len(S) - 1, pad=0.01, whole=True)
    y = Axis("signal", 0.45 - m, 0.55, ticks={-float(j): str(j + 1) for j in range(m)})
    marks = [Mark("lines", Frames(traces), np.arange(m), 1.5)]
    return Panel("Each coordinate is a signal", x, y, marks, 0.06 + 0.08 * m, width="full")
