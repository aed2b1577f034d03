"""Eigenvectors found twice: by sweeping x round the circle, and by power iteration."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import Matrix, Vector
from ...core.eigen import PowerStep, is_dominant, power_steps
from ...messages import InputError
from ..scene import (
    UNTOUCHED,
    Axis,
    ByHand,
    Frames,
    Handle,
    Mark,
    Move,
    Panel,
    Scene,
    equal_axes,
    pairs,
    progress,
)
from ..wording import number, subscript
from .turning import angle_axis, angle_of, degrees, denoised, pointed, stops, unit
from .view import with_row

MOST_STEPS = 30
SETTLED = 1e-5  # the residual, beside the eigenvalue, after which nothing more can be seen to move
ORIGIN = np.zeros(2)
CIRCLE = unit(np.arange(0, 361, 3))
COORDINATES = ("first entry", "second entry")

Mask = NDArray[np.bool_]


def _written(x: Vector, scale: float = 1) -> str:
    return f"({', '.join(number(denoised(entry, scale), 3) for entry in x)})"


def _matrix_note(A: Matrix) -> str:
    return f"The matrix has rows {_written(A[0], 0)} and {_written(A[1], 0)}."


def _eigenlines(A: Matrix) -> list[float]:
    """Return the angles of a 2 × 2 matrix's real eigenvectors: two, one or none."""
    (a, b), (c, d) = A / (np.abs(A).max() or 1)
    gap = (a - d) ** 2 + 4 * b * c  # between the eigenvalues, squared
    if max(abs(a - d), abs(b), abs(c)) < 1e-12:
        return [0.0, 90.0]  # every line is one
    if gap < -1e-14:
        return []
    values = (a + d + np.sqrt(gap) * np.array([1, -1])) / 2 if gap > 1e-14 else [(a + d) / 2]
    # x is at right angles to both rows of A − λI, of which one may be zero.
    across = [[np.array([b, v - a]), np.array([v - d, c])] for v in values]
    return [angle_of(max(both, key=np.linalg.norm)) for both in across]


def _square(reach: float) -> tuple[Axis, Axis]:
    return equal_axes([[-reach, -reach], [reach, reach]], COORDINATES, aspect=1)


def _columns(A: Matrix, x: Axis, **also: Callable[[Move], Any]) -> tuple[list[Mark], Handle]:
    """Return the columns of A as points, and a handle that moves them to round numbers."""
    decimals = int(np.ceil(np.log10(60 / (x.high - x.low))))

    def drag(move: Move) -> ByHand:
        moved = with_row(A.T, move.item, move.xy.round(decimals)).T
        return {"A": moved} | {name: value(move) for name, value in also.items()}

    marks = [
        Mark("lines", [[ORIGIN, column] for column in A.T], 3, 1.5),
        Mark("points", A.T, 3, 3.5),
        Mark("text", A.T, labels=["column 1", "column 2"], offset=(0, 21)),
    ]
    return marks, Handle("Column", A.T, drag, holds=True)


def sweep(A: Matrix, by_hand: ByHand = UNTOUCHED, held: tuple[Axis, Axis] | None = None) -> Scene:
    """Turn x round the circle, stopping at each eigenvector."""
    A, by = by_hand.get("A", A), by_hand.get("angle", np.empty(0))
    lines, size = _eigenlines(A), np.abs(A).max()
    eigenangles = [line + turn for line in lines for turn in (0, 180)]
    angles = stops(15, 360, eigenangles, by)
    steps = [next(power_steps(A, x)) for x in unit(angles)]
    aligned = np.array([not denoised(step.residual, size) for step in steps])
    plane = _sweep_plane(A, angles, steps, aligned, held, "A" in by_hand)
    return Scene(
        [plane, _sweep_parts(A, angles, steps, aligned)],
        [_sweep_caption(A, angle, step) for angle, step in zip(angles, steps, strict=True)],
        steps,
        note=f"{_matrix_note(A)} On the curve, the part across x is positive if Ax lies "
        "anticlockwise of x.",
        hint="Drag the tip of x, or a column of the matrix.",
        still=int(aligned.argmax()),
        opening=int(abs(angles - by).argmin()) if by.size else None,
    )


def _sweep_caption(A: Matrix, angle: float, step: PowerStep) -> str:
    size = np.abs(A).max()
    value, across = denoised(step.value, size), denoised(step.residual, size)
    caption = f"At {degrees(angle)}, x = {_written(step.x)} and Ax = {_written(A @ step.x, size)}. "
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


def _sweep_plane(
    A: Matrix,
    angles: Vector,
    steps: Sequence[PowerStep],
    aligned: Mask,
    held: tuple[Axis, Axis] | None,
    whole: bool,
) -> Panel:
    image = CIRCLE @ A.T
    reach = 1.04 * max(1, np.abs(image).max())
    x, y = held or _square(reach)
    columns, drag = _columns(A, x, angle=lambda move: angles[move.step])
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
    tip = Handle("x", Frames(xs), lambda move: {"angle": pointed(move.xy, angles[aligned])})
    title = "x goes round, and Ax follows"
    return Panel(title, x, y, marks, equal=True, width=1.15, handles=[tip, drag])


def _sweep_parts(A: Matrix, angles: Vector, steps: Sequence[PowerStep], aligned: Mask) -> Panel:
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


def power(
    A: Matrix,
    x0: Vector,
    by_hand: ByHand = UNTOUCHED,
    held: tuple[Axis, Axis] | None = None,
    iterate: Callable[[Matrix, Vector], Iterable[PowerStep]] = power_steps,
) -> Scene:
    """Multiply and rescale, until nothing more can be seen to move."""
    A, x0 = by_hand.get("A", A), by_hand.get("x0", x0)
    if not x0.any():
        raise InputError("The zero vector has no direction, so it cannot be the start.")
    run = list(islice(iterate(A, x0), MOST_STEPS + 1))
    size = np.abs(A).max()
    done = [t for t, step in enumerate(run) if t and step.residual <= SETTLED * abs(step.value)]
    steps = run[: done[0] + 1] if done else run
    residuals = np.array([denoised(step.residual, size) for step in steps])
    captions = [_power_caption(t, steps, residuals, size) for t in range(len(steps))]
    captions[-1] += " " + _verdict(A, steps[-1])
    t, counts = np.arange(len(steps)), range(1, len(steps) + 1)
    floor = SETTLED * (size or 1) / 10
    heights = np.where(residuals > 0, residuals, floor)
    errors = Panel(
        "The part of Ax across x",
        Axis.around("step", t, whole=True),
        Axis.around("residual", heights, floor, size, log=True),
        progress(t, heights, counts, 2),
        0.95,
        width=0.8,
    )
    notes = [_matrix_note(A)] if len(A) == 2 else []
    notes += [] if residuals.all() else ["A residual of 0 is drawn at the foot of the axis."]
    return Scene(
        [*(_power_planes(A, steps, held) if len(A) == 2 else [_power_entries(steps)]), errors],
        captions,
        steps,
        note=" ".join(notes),
        hint="Drag the start round the circle, or a column of the matrix." * (len(A) == 2),
        still=min(3, len(steps) - 1),
    )


def _power_caption(t: int, steps: Sequence[PowerStep], residuals: Vector, size: float) -> str:
    x, name = steps[t].x, f"x{subscript(t)}"
    action = f"Step {t}: multiply by A and rescale" if t else "Start: rescale to length 1"
    caption = (
        f"{action}, to get {name}{f' = {_written(x)}' if len(x) <= 3 else ''}. The estimate of λ "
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


def _power_planes(
    A: Matrix, steps: Sequence[PowerStep], held: tuple[Axis, Axis] | None
) -> list[Panel]:
    xs = np.array([step.x for step in steps])
    angles = np.array(_eigenlines(A))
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
    start = Handle(
        "Start", xs[:1], lambda move: {"x0": unit(pointed(move.xy, [*angles, *(angles + 180)]))[0]}
    )
    x, y = held or _square(1.25 * (np.abs(A).max() or 1))
    columns, drag = _columns(A, x)
    return [
        Panel(title, *_square(1.35), marks, equal=True, width=1.15, handles=[start]),
        Panel("The columns of A", x, y, columns, equal=True, width=0.8, handles=[drag]),
    ]


def _power_entries(steps: Sequence[PowerStep]) -> Panel:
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
