"""Power iteration: x turns towards the dominant eigenvector, and the residual falls."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ..._base.messages import InputError
from ..._base.ties import is_dominant
from ...core import Matrix, Vector
from ...core.eigen import PowerStep, power_steps
from ..hands import UNTOUCHED, ByHand, Handle
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs, step_panel
from ..wording import number, subscript
from .matrices import CIRCLE, ORIGIN, column_marks, eigenlines, matrix_note, square_axes, written
from .turning import denoised, pointed, unit

MOST_STEPS = 30
SETTLED = 1e-5  # the residual, beside the eigenvalue, after which nothing more can be seen to move


def scene(
    A: Matrix,
    x0: Vector,
    by_hand: ByHand = UNTOUCHED,
    held: tuple[Axis, Axis] | None = None,
) -> Scene:
    """Multiply and rescale, until nothing more can be seen to move."""
    A, x0 = by_hand.get("A", A), by_hand.get("x0", x0)
    if not x0.any():
        raise InputError("The zero vector has no direction, so it cannot be the start.")
    run = list(islice(power_steps(A, x0), MOST_STEPS + 1))
    size = np.abs(A).max()
    done = [t for t, step in enumerate(run) if t and step.residual <= SETTLED * abs(step.value)]
    steps = run[: done[0] + 1] if done else run
    residuals = np.array([denoised(step.residual, size) for step in steps])
    captions = [_caption(t, steps, residuals, size) for t in range(len(steps))]
    captions[-1] += " " + _verdict(A, steps[-1])
    floor = SETTLED * (size or 1) / 10
    heights = np.where(residuals > 0, residuals, floor)
    y = Axis.around("residual", heights, floor, size, log=True)
    aspect = 0.4 if len(A) == 2 else 0.95  # as a third panel, it takes a row alone
    errors = step_panel("The part of Ax across x", heights, y, 2, aspect=aspect, width=0.8)
    notes = [matrix_note(A)] if len(A) == 2 else []
    notes += [] if residuals.all() else ["A residual of 0 is drawn at the foot of the axis."]
    return Scene(
        [*(_planes(A, steps, held) if len(A) == 2 else [_entries(steps)]), errors],
        captions,
        steps,
        note=" ".join(notes),
        hint="Drag the start round the circle, or a column of the matrix." * (len(A) == 2),
        still=min(3, len(steps) - 1),
    )


def _caption(t: int, steps: Sequence[PowerStep], residuals: Vector, size: float) -> str:
    x, name = steps[t].x, f"x{subscript(t)}"
    action = f"Step {t}: multiply by A and rescale" if t else "Start: rescale to length 1"
    caption = (
        f"{action}, to get {name}{f' = {written(x)}' if len(x) <= 3 else ''}. The estimate of λ "
        f"is {number(denoised(steps[t].value, size), 5)}, and the residual is "
        f"{number(residuals[t], 3)}"
    )
    if t and residuals[t] and residuals[t - 1]:
        caption += f", or {number(residuals[t] / residuals[t - 1], 3)} times the last"
    return caption + "."


def _verdict(A: Matrix, last: PowerStep) -> str:
    if denoised(last.residual, np.abs(A).max()) > SETTLED * abs(last.value):
        return "It has not settled. Only a clearly dominant eigenvalue makes it settle quickly."
    if not is_dominant(A, last.value):
        return "This eigenvector is not the dominant one, of which the start had almost no part."
    return "It has settled on an eigenvector, and no eigenvalue is larger in size."


def _planes(A: Matrix, steps: Sequence[PowerStep], held: tuple[Axis, Axis] | None) -> list[Panel]:
    xs = np.array([step.x for step in steps])
    angles = np.array(eigenlines(A))
    lines = unit(angles)
    values = [number(denoised(e @ A @ e, np.abs(A).max()), 3) for e in lines]
    marks = [
        Mark("lines", [CIRCLE], "muted", 1),
        Mark("lines", [[-1.08 * e, 1.08 * e] for e in lines], "ink", 1, style="dashed"),
        Mark("text", 1.3 * lines, labels=[f"λ = {value}" for value in values]),
        Mark("points", xs, 0, 3.2, 0.6, first=Frames(range(len(xs))), legend="earlier steps"),
        Mark("arrows", Frames([[ORIGIN, u]] for u in xs), 0, 2.5, legend="x"),
    ]
    title = "x and the lines of the eigenvectors" if len(lines) else "x finds no real eigenvector"
    both_ways = [*angles, *(angles + 180)]
    start = Handle("Start", xs[:1], lambda m: {"x0": unit(pointed(m.xy, both_ways))[0]}, shown=0)
    x, y = held or square_axes(1.25 * (np.abs(A).max() or 1))
    columns, drag = column_marks(A, x)
    return [
        Panel(title, *square_axes(1.5), marks, equal=True, width=1.15, handles=[start]),
        Panel("The columns of A", x, y, columns, equal=True, width=0.8, handles=[drag]),
    ]


def _entries(steps: Sequence[PowerStep]) -> Panel:
    j = np.arange(1, len(steps[0].x) + 1)
    dot = 3.6 if len(j) <= 50 else 2
    marks = [
        Mark("lines", [pairs([0.5, len(j) + 0.5], 0)], "muted", 1.2),
        Mark("points", pairs(j, steps[-1].x), "muted", dot + 2, style="hollow", legend="the end"),
        Mark("points", Frames(pairs(j, step.x) for step in steps), 0, dot, legend="x"),
    ]
    x = Axis("entry", 0.5, len(j) + 0.5, whole=True)
    y = Axis.around("value", 0, [step.x for step in steps])
    return Panel("The entries of x", x, y, marks, 0.85, width=1.15)
