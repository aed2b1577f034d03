"""Name points on a plot, without one name covering another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from ..core import Matrix
from .style import MUTED, literal

MAX_CHARACTERS = 28
MAX_OBSTACLES = 120  # dodging more points would carry a name far from its own
SIDES = ["east", "west", "north", "south", "northeast", "northwest", "southeast", "southwest"]


@dataclass(frozen=True)
class Label:
    """A name, the point that it belongs to, and its look."""

    name: object
    at: tuple[float, float]
    color: str
    size: float
    weight: str = "normal"


def place_labels(ax: Axes, labels: Sequence[Label], points: Matrix, arrows: Matrix) -> None:
    """Write each label near its point, clear of the other labels, the points and the arrowheads.

    The arrows start at the origin, and the first labels are theirs. Call this last: it measures
    the figure as it stands.
    """
    if not labels:
        return
    # Places go to the first comer: long arrows before short, then the points with the least room.
    at = np.array([label.at for label in labels]) / [2, 1]  # a name is wider than it is tall
    room = np.sort(np.linalg.norm(at[:, None] - at, axis=2))[:, :5].sum(axis=1)
    room[: len(arrows)] = -np.linalg.norm(arrows, axis=1)
    labels = [labels[i] for i in np.argsort(room, kind="stable")]
    x, y = np.array([label.at for label in labels]).T
    obstacles = points if len(points) <= MAX_OBSTACLES else np.column_stack([x, y])
    obstacles = np.vstack([obstacles, 0 * arrows[:1]])  # where the arrows meet
    # A point's name does better to cross a shaft than to leave its point; the heads stay clear.
    tail = 0.75 if len(labels) > len(arrows) else 0
    shafts: list[Any] = [[[tail * tip, tip] for tip in tips] or None for tips in arrows.T]
    textalloc.allocate(
        ax,
        x,
        y,
        [short(label.name) for label in labels],
        x_scatter=obstacles[:, 0],
        y_scatter=obstacles[:, 1],
        textsize=[label.size for label in labels],
        textcolor=[label.color for label in labels],
        fontweight=[label.weight for label in labels],
        linecolor=MUTED,
        linewidth=0.7,
        avoid_crossing_label_lines=True,
        margin=0.004,
        min_distance=0.008,
        direction=SIDES,
        max_distance=0.4,
        nbr_candidates=400,
        va="bottom",
        path_effects=[withStroke(linewidth=3, foreground="white")],
        zorder=5,
        x_lines=shafts[0],
        y_lines=shafts[1],
    )


def short(name: object) -> str:
    """Return a user's label as plain text on one line, cut short if it would crowd a plot."""
    text = " ".join(str(name).split())
    return literal(text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…")
