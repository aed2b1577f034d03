"""What the scenes about a 2 × 2 matrix share: its eigenvectors' lines, and columns to drag."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core import Matrix, Vector
from ..hands import ByHand, Handle, Move
from ..scene import Axis, Mark, equal_axes
from ..wording import number
from .turning import angle_of, denoised, unit
from .view import with_row

ORIGIN = np.zeros(2)
CIRCLE = unit(np.arange(0, 361, 3))
COORDINATES = ("first entry", "second entry")


def written(x: Vector, scale: float = 1) -> str:
    """Write a vector, without what is only rounding error beside `scale`."""
    return f"({', '.join(number(denoised(entry, scale), 3) for entry in x)})"


def matrix_note(A: Matrix) -> str:
    """Say what the matrix is."""
    return f"The matrix has rows {written(A[0], 0)} and {written(A[1], 0)}."


def eigenlines(A: Matrix) -> list[float]:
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


def square_axes(reach: float) -> tuple[Axis, Axis]:
    """Return equal axes that reach so far on each side of the origin."""
    return equal_axes([[-reach, -reach], [reach, reach]], COORDINATES, aspect=1)


def column_marks(A: Matrix, x: Axis, **also: Callable[[Move], Any]) -> tuple[list[Mark], Handle]:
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
    return marks, Handle("Column", A.T, drag, holds=True, decimals=decimals)
