"""What the scenes about two classes share: their data, their fit, and how these are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core import Codes, Matrix, Vector
from ...core.logistic import softplus
from ..scene import Axis, Frames, Mark, pairs
from .descent import contour_mark
from .view import MOST_DRAWN

FEW = 40  # rows: so few are drawn one by one, and can be moved by hand


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The terms X and a class y of 0 or 1, with their names and the fit's coefficients."""

    X: Matrix
    y: Codes
    columns: Sequence[str]
    name: str
    classes: Sequence[str]
    coef: Sequence[float]
    l2: float

    @cached_property
    def means(self) -> Vector:
        """Each term's mean. Pictures use centred terms, whose contours are not needle-thin."""
        return self.X.mean(axis=0)

    @property
    def best(self) -> Vector:
        """The fit's coefficients for centred terms."""
        return self.centred(np.array(self.coef))

    def centred(self, beta: Vector, sign: int = 1) -> Vector:
        """Replace the intercept by the log odds at the mean; `sign=-1` undoes that."""
        return np.append(beta[0] + sign * self.means @ beta[1:], beta[1:])

    @property
    def probability_axis(self) -> Axis:
        """The axis for the probability of the positive class."""
        return Axis(f"P({self.name} = {self.classes[1]})", -0.08, 1.08)

    def heights(self, rows: Codes) -> Vector:
        """Return some rows' outcomes, spread a little so that they can be counted."""
        if len(rows) <= FEW:  # equal rows stand one above another, where each can be picked up
            table = np.column_stack([self.X, self.y])[rows]
            same = (table[:, None] == table).all(axis=2)
            rank, others = np.tril(same, -1).sum(axis=1), same.sum(axis=1) - 1
            return self.y[rows] + (rank - others / 2) * 0.11 / np.maximum(others, 2)
        return self.y[rows] + np.random.default_rng(0).uniform(-0.05, 0.05, len(rows))

    def mark(self, x: Vector | Frames, rows: Codes, size: float = 2) -> Mark:
        """Return those rows as points, at the given places across."""
        up = self.heights(rows)
        xy = Frames(pairs(at, up) for at in x) if isinstance(x, Frames) else pairs(x, up)
        return Mark("points", xy, self.y[rows], size, 0.75, legend=dict(enumerate(self.classes)))

    def contours(
        self, x: Axis, y: Axis, legend: str, scale: float = 1, ringed: bool = False
    ) -> Mark:
        """Return contours of the loss, over the log odds at the mean and one slope × `scale`."""
        # Rows evenly spaced within each class give nearly the same contours as all of them.
        order = np.lexsort([self.X[:, 0], self.y])
        weights = np.ones(len(order))
        if len(order) > MOST_DRAWN:
            by_class = np.split(order, [np.count_nonzero(self.y == 0)])
            runs = [run for rows in by_class for run in np.array_split(rows, min(len(rows), 1000))]
            order, weights = np.array([(run[len(run) // 2], len(run)) for run in runs]).T
        column, against = self.X[order, 0] - self.means[0], 1 - 2 * self.y[order]
        size = 65 if len(order) <= FEW else 33  # rows moved by hand can make a narrow valley
        z = [
            softplus(against * (x.grid(size)[:, None] + b * column)) @ weights + self.l2 * b**2 / 2
            for b in y.grid(size) / scale
        ]
        return contour_mark(np.array(z), x, y, legend, ringed)


def slope_unit(slope: float, column: Vector) -> float:
    """Return a change of slope that is easy to see: the slope itself, unless it is nearly flat."""
    visible = 1 / (column.std() or 1)
    return float(slope if abs(slope) > visible / 2 else visible)
