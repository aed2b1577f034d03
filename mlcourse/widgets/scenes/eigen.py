"""Eigenvectors found by sweeping x round the circle, until Ax lines up with it."""

from collections.abc import Sequence

import numpy as np

from ...core import Mask, Matrix, Vector
from ...core.eigen import PowerStep, power_steps
from ..hands import UNTOUCHED, ByHand, Handle
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .matrices import CIRCLE, ORIGIN, column_marks, eigenlines, matrix_note, square_axes, written
from .turning import angle_axis, degrees, denoised, pointed, stops, unit


def scene(A: Matrix, by_hand: ByHand = UNTOUCHED, held: tuple[Axis, Axis] | None = None) -> Scene:
    """Turn x round the circle, stopping at each eigenvector."""
    A, by = by_hand.get("A", A), by_hand.get("angle", np.empty(0))
    lines, size = eigenlines(A), np.abs(A).max()
    eigenangles = [line + turn for line in lines for turn in (0, 180)]
    angles = stops(15, 360, eigenangles, by)
    steps = [next(power_steps(A, x)) for x in unit(angles)]
    aligned = np.array([not denoised(step.residual, size) for step in steps])
    plane = _plane(A, angles, steps, aligned, held, "A" in by_hand)
    return Scene(
        [plane, _parts(A, angles, steps, aligned)],
        [_caption(A, angle, step) for angle, step in zip(angles, steps, strict=True)],
        steps,
        note=f"{matrix_note(A)} On the curve, the part across x is positive if Ax lies "
        "anticlockwise of x.",
        hint="Drag the tip of x, or a column of the matrix.",
        still=int(aligned.argmax()),
        opening=int(abs(angles - by).argmin()) if by.size else None,
    )


def _caption(A: Matrix, angle: float, step: PowerStep) -> str:
    size = np.abs(A).max()
    value, across = denoised(step.value, size), denoised(step.residual, size)
    caption = f"At {degrees(angle)}, x = {written(step.x)} and Ax = {written(A @ step.x, size)}. "
    if across:
        return (
            f"{caption}Ax has a part {number(value, 3)} along x and a part of length "
            f"{number(across, 3)} across it, so x is turned off its line."
        )
    effect = "keeps its direction" if value > 0 else "is reversed" if value else "is sent to zero"
    return (
        f"{caption}The part across x is 0: x {effect}. "
        f"It is an eigenvector, with eigenvalue {number(value, 3)}."
    )


def _plane(
    A: Matrix,
    angles: Vector,
    steps: Sequence[PowerStep],
    aligned: Mask,
    held: tuple[Axis, Axis] | None,
    whole: bool,
) -> Panel:
    image = CIRCLE @ A.T
    reach = 1.12 * max(1, np.abs(image).max())  # with room for the columns' names
    x, y = held or square_axes(reach)
    columns, drag = column_marks(A, x, angle=lambda move: angles[move.step])
    xs = np.array([step.x for step in steps])
    tips, feet = xs @ A.T, [step.value * step.x for step in steps]
    rays = [[ORIGIN, 2 * x.high * e] for e in xs[aligned]]
    # The book's matrices are uncovered as x turns; the reader's own shows at once what it does.
    drawn = None if whole else Frames(np.round(angles / 3) + 1)
    found = None if whole else Frames(aligned.cumsum())
    marks = [
        Mark("lines", [CIRCLE], "muted", 1),
        Mark("lines", Frames([[-2 * x.high * u, 2 * x.high * u]] for u in xs), "muted", 1),
        *columns,
        Mark("lines", [image], 1, 1.2, 0.55, trail=drawn),
        Mark("lines", rays, "ink", 1, style="dashed", first=found),
        Mark("lines", Frames([[ORIGIN, foot]] for foot in feet), 0, 7, 0.35),
        Mark("lines", Frames([side] for side in zip(feet, tips, strict=True)), 2, 2.5),
        Mark("arrows", Frames([[ORIGIN, tip]] for tip in tips), 1, 2.5, legend="Ax"),
        Mark("arrows", Frames([[ORIGIN, u]] for u in xs), "ink", 2.5, legend="x"),
    ]
    tip = Handle("x", Frames(xs), lambda m: {"angle": pointed(m.xy, angles[aligned])}, shown=0)
    title = "x goes round, and Ax follows"
    return Panel(title, x, y, marks, equal=True, width=1.15, handles=[tip, drag])


def _parts(A: Matrix, angles: Vector, steps: Sequence[PowerStep], aligned: Mask) -> Panel:
    def parts(at: Vector) -> tuple[Vector, Vector]:
        image = unit(at) @ A.T
        return np.sum(image * unit(at), axis=1), np.sum(image * unit(at + 90), axis=1)

    grid = np.arange(0.0, 361, 3)
    along, across = parts(grid)
    heads = Frames(pairs(angle, now) for angle, *now in zip(angles, *parts(angles), strict=True))
    found = pairs(angles, [step.value for step in steps])[aligned]
    seen = Frames(aligned.cumsum())
    marks = [
        Mark("lines", [pairs([0, 360], 0)], "muted", 1.2),
        Mark("lines", [pairs(a, [0, v]) for a, v in found], "ink", 1, style="dashed", first=seen),
        Mark("lines", [pairs(grid, along)], 0, legend="along x"),
        Mark("lines", [pairs(grid, across)], 2, legend="across x"),
        Mark("points", found, "ink", 4, style="hollow", first=seen, legend="eigenvalue"),
        Mark("points", heads, [0, 2], 5, style="bold"),
    ]
    y = Axis.around("part of Ax", 0, along, across, pad=0.1)
    return Panel("The two parts of Ax", angle_axis("angle of x", 360), y, marks, 0.95)
