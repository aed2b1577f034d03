"""Newton's method on a softmax regression: the region that each class wins, step by step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._base.messages import counted
from ...core import Codes, Matrix
from ...core.objective import Step
from ...core.softmax import softmax
from ..scene import Axis, Frames, Mark, Panel, Scene, step_panel
from ..wording import number
from .geometry import box, contours, winning_regions
from .view import View

SURE = 0.9


class Fitted(NamedTuple):
    """A fit whose baseline is the first class: its penalty, its steps and why they ended."""

    l2: float
    steps: Sequence[Step]
    stop_reason: str


def scene(view: View, y: Codes, classes: Sequence[str], baseline: int, penalty: Fitted) -> Scene:
    """Replay a fit. Another baseline subtracts that class's coefficients from every class's."""
    padded = (np.pad(step.x, [(0, 0), (1, 0)]) for step in penalty.steps)
    path = [B - B[:, [baseline]] for B in padded]
    steps = [
        Step(np.delete(B, baseline, axis=1), step.value)
        for B, step in zip(path, penalty.steps, strict=True)
    ]
    wrong = [_not_won(B[0] + view.X @ B[1:], y) for B in path]
    loss = "penalised loss" if penalty.l2 else "loss"
    captions = [_caption(t, steps, wrong[t], loss, len(classes)) for t in range(len(path))]
    captions[-1] += f" {penalty.stop_reason}"
    values = [step.value for step in steps]
    falling = step_panel(f"The {loss}", values, Axis.around(loss, values, 0), aspect=0.55)
    panels = [_region_panel(view, y, classes, path, wrong), falling]
    if view.faithful:
        panels.insert(1, _slope_panel(view, path))
    note = f"{view.note} A point is filled when its own class is the most probable."
    if len(view.columns) > 2:
        note += " No regions are drawn, since they would be false in a projection."
    return Scene(panels, captions, steps, note.strip())


def _not_won(eta: Matrix, y: Codes) -> np.ndarray:
    """Tell, for each row, whether another class scores at least as high as its own."""
    own = eta[np.arange(len(eta)), y, None]
    return np.sum(eta >= own, axis=1) > 1


def _caption(t: int, steps: Sequence[Step], wrong: np.ndarray, loss: str, K: int) -> str:
    now, before = number(steps[t].value, 6), number(steps[t - 1].value, 6)
    right = f"The most probable class is right for {np.sum(~wrong):,} of "
    right += f"{counted(len(wrong), 'row')}."
    if t == 0 and not steps[0].x.any():
        return (
            f"Start: every coefficient is zero, so each class has probability 1/{K} everywhere. "
            f"The {loss} is {len(wrong):,} × ln {K} = {now}."
        )
    if t == 0:
        return f"Start, from a fit to a sample of the rows: the {loss} is {now}. {right}"
    change = f"is still {now}, to six digits" if now == before else f"falls from {before} to {now}"
    return f"Step {t}: the {loss} {change}. {right}"


def _region_panel(
    view: View, codes: Codes, classes: Sequence[str], path: list[Matrix], wrong: list[np.ndarray]
) -> Panel:
    x = Axis.around(view.labels[0], view.xy[:, 0])
    y = Axis.around(view.labels[1], view.xy[:, 1], ticks=view.axes[1].ticks)
    groups, marks = list(range(len(classes))), []
    if len(view.columns) <= 2:
        planes = [(B[1:].T @ view.plane[1], B[0]) for B in path]
        regions = Frames(winning_regions(*p, box(x, y)) if p[0].any() else [] for p in planes)
        sure = Frames(_sure_contours(*p, x, y) for p in planes)
        marks = [
            Mark("regions", regions, groups, 1),
            Mark("lines", sure, "muted", 1.3, style="dashed", legend=f"{SURE:.0%} sure"),
        ]
    styles = Frames(np.where(w[view.rows], "hollow", "") for w in wrong)
    points = view.points(codes[view.rows], style=styles, legend=dict(enumerate(classes)))
    title = "The region that each class wins" if marks else "The rows that are predicted rightly"
    return Panel(title, x, y, [*marks, points], 0.5, width="full" if view.faithful else 1.6)


def _sure_contours(slopes: Matrix, intercepts: Matrix, x: Axis, y: Axis) -> list[Matrix]:
    """Return the lines on which some class has the probability `SURE`."""
    size = 25
    grid = np.stack(np.meshgrid(x.grid(size), y.grid(size)), axis=-1).reshape(-1, 2)
    pi = np.clip(softmax(grid @ slopes.T + intercepts), 1e-12, 1 - 1e-12)
    log_odds = np.log(pi / (1 - pi))  # nearly linear, so a coarse grid is enough
    level = np.log(SURE / (1 - SURE))
    return [line for z in log_odds.T for line in contours(z.reshape(size, size), x, y, [level])]


def _slope_panel(view: View, path: list[Matrix]) -> Panel:
    slopes = Frames(B[1:].T for B in path)
    x, y = (
        Axis.around(f"slope for {name}", [B[j + 1] for B in path], pad=0.15)
        for j, name in enumerate(view.columns)
    )
    marks = [
        Mark("lines", Frames([np.vstack([s, s[:1]])] for s in slopes), "muted", 1),
        Mark("points", slopes, np.arange(len(slopes[0])), 5.5, style="bold"),
    ]
    return Panel("The slopes: the baseline's stay at zero", x, y, marks, 0.55)
