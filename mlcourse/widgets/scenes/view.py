"""How a reader's table is put on a plane: which rows are drawn, and in which two directions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core import Codes, Matrix, Vector
from ..hands import ByHand, Move, Tool
from ..scene import Axis, Mark, Panel, equal_axes, pairs

MOST_DRAWN = 2000
REACH = 0.04  # of a tool, as a share of the panel's width


def drawn_rows(n: int) -> tuple[Codes, str]:
    """Return the rows to draw, with a note if they are only a sample."""
    if n <= MOST_DRAWN:
        return np.arange(n), ""
    rows = np.sort(np.random.default_rng(0).choice(n, MOST_DRAWN, replace=False))
    return rows, f"A fixed sample of {MOST_DRAWN:,} rows is drawn; the fit uses all {n:,}."


def with_row(points: Matrix, i: int | Codes, row: Any) -> Matrix:
    """Return a copy of some points in which one, or several, have moved."""
    moved = points.astype(float)
    moved[i] = row
    return moved


def touched(xy: Matrix, move: Move, x: Axis, y: Axis, aspect: float) -> Vector:
    """Return how near a move came to each point, in a tool's reaches."""
    reach = REACH * np.array([x.high - x.low, (y.high - y.low) / aspect])
    gaps = (xy[:, None] - move.path) / reach
    return np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=1)


@dataclass(frozen=True, eq=False)
class View:
    """A table seen on a plane: two columns as they are, more on a `basis`, and one as a strip.

    Attributes
    ----------
    labels, names
        Of the two axes, and of the rows (None if they are just numbered).
    basis
        Two directions in the table's columns, if it has more than two.
    bounds
        The points that the axes must hold, if they are not the table's own.
    erased
        Which of those points the reader has erased. Painted points follow the rest in X.
    """

    X: Matrix
    columns: Sequence[str]
    labels: Sequence[str]
    names: Sequence[str] | None = None
    basis: Matrix | None = None
    note: str = ""
    bounds: Matrix | None = None
    erased: Sequence[int] = ()

    @cached_property
    def rows(self) -> Codes:
        """The rows that are drawn."""
        return drawn_rows(len(self.X))[0]

    @cached_property
    def drawn_names(self) -> list[str] | None:
        """The names of those rows."""
        return None if self.names is None else [self.names[i] for i in self.rows]

    @cached_property
    def xy(self) -> Matrix:
        """Where those rows are."""
        xy = self.place(self.X[self.rows])
        if len(self.columns) > 1:
            return xy
        spread = np.random.default_rng(0).uniform(-0.1, 0.1, len(xy)) * np.ptp(xy[:, 0])
        return pairs(xy[:, 0], spread)

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        """The two axes."""
        x, y = equal_axes(self.xy if self.bounds is None else self.bounds, self.labels)
        return x, y if len(self.columns) > 1 else replace(y, ticks={})

    @cached_property
    def plane(self) -> tuple[Vector, Matrix]:
        """A point of the table's space, and the two directions from it that are drawn."""
        if self.basis is None:
            return np.zeros(len(self.columns)), np.eye(len(self.columns), 2)
        return self.X[self.rows].mean(axis=0), self.basis

    @property
    def faithful(self) -> bool:
        """Whether distances in the picture are the true ones, so cells and circles may be drawn."""
        return len(self.columns) == 2

    @property
    def whole(self) -> bool:
        """Whether the picture is the whole table, so that the reader may change it."""
        return self.faithful and len(self.X) <= MOST_DRAWN

    @property
    def dot(self) -> float:
        """The radius in pixels that suits this many points."""
        n = len(self.rows if self.bounds is None else self.bounds)
        return 4.0 if n <= 80 else 2.6 if n <= 600 else 1.8

    def place(self, points: Matrix) -> Matrix:
        """Return where points of the table's space fall on the plane."""
        origin, basis = self.plane
        return (points - origin) @ basis

    def slide(self, point: Vector, xy: Vector) -> Vector:
        """Move a point of the table's space, parallel to the plane, until it falls at xy."""
        return point + self.plane[1] @ (xy - self.place(point))

    def painted(self, by_hand: ByHand) -> "View":
        """Return the view less the rows `erased`, and with the points painted as `data`.

        Only those changes are kept, because a link must carry them.
        """
        if "data" not in by_hand:
            return self
        erased = [int(row) for row in by_hand.get("erased", ())]
        X = np.vstack([np.delete(self.X, erased, axis=0), by_hand["data"].reshape(-1, 2)])
        kept = [name for row, name in enumerate(self.names or ()) if row not in erased]
        names = self.names and kept + ["painted"] * (len(X) - len(kept))
        return replace(self, X=X, names=names, bounds=self.xy, erased=erased)

    def brushes(self, **also: Any) -> list[Tool]:
        """Return tools that paint and erase points. `also` gives what else they set."""
        own = np.delete(range(len(self.X if self.bounds is None else self.bounds)), [*self.erased])

        def paint(move: Move) -> ByHand:
            return {"data": np.vstack([self.X, move.path])[len(own) : MOST_DRAWN], **also}

        def erase(move: Move) -> ByHand:
            own_hit, hit = np.split(touched(self.X, move, *self.axes, 0.8) <= 1, [len(own)])
            erased = [*self.erased, *own[own_hit]] or None
            return {"data": self.X[len(own) :][~hit], "erased": erased, **also}

        if not self.whole:
            return []
        return [Tool("Paint", paint, stroke=True), Tool("Erase", erase, stroke=True)]

    def points(self, color: Any, **more: Any) -> Mark:
        """Return the rows that are drawn, each of which shows its name when it is pointed at."""
        return Mark("points", self.xy, color, self.dot, labels=self.drawn_names, **more)

    def panel(self, title: str, marks: list[Mark], **more: Any) -> Panel:
        """Return the main panel of a scene about these points."""
        return Panel(title, *self.axes, marks, equal=True, width=1.6, **more)
