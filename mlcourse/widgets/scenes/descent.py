"""What the scenes about optimisers share: a quiet run, and pictures of its path."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import Matrix
from ...iteration import quietly
from ...optimize import Method, Minimization, Objective, damped_newton_steps, minimize, newton_steps
from ..scene import Axis, Frames, Mark, Panel, pairs, progress
from .geometry import contours

NEWTONS = {"plain Newton": newton_steps, "damped Newton": damped_newton_steps}
MOST_PATHS = 8


def quiet_minimize(f: Objective, x0: Any, method: Method, max_steps: int = 100) -> Minimization:
    """Minimise without a warning: in a stepper, the last caption tells of a failure."""
    return quietly(minimize, f, x0, method=method, max_steps=max_steps)


def ending(stop_reason: str, *, plain: bool) -> str:
    """Return why a run stopped, with advice on the controls in place of that on arguments."""
    sentences = re.split(
        r"(?<=\.) ", re.sub(r"f rose from \S+ to \S+", "f keeps rising.", stop_reason)
    )
    kept = [text for text in sentences if not re.search(r"ml\.|max_steps", text)]
    advice = "Try another start" + ", or set Method to damped Newton" * plain + "."
    return " ".join(kept if kept == sentences else [*kept, advice])


def contour_mark(z: Matrix, x: Axis, y: Axis, legend: str, ringed: bool = False) -> Mark:
    """Return contours of a surface, spaced so that those of a round bowl would be evenly apart.

    With `ringed`, the surface has a minimum in view, and the lowest contour closes round it.
    """
    shares = np.linspace(0.07, 0.97, 11) ** 2
    levels = np.nanquantile(z, shares) if np.isfinite(z).any() else np.empty(0)
    if ringed:
        rim = min(z[[0, -1]].min(), z[:, [0, -1]].min())
        levels[0] = min(levels[0], 0.8 * rim + 0.2 * z.min())
    return Mark("lines", contours(z, x, y, levels), "muted", 1, 0.7, legend=legend)


def path_marks(path: Matrix) -> list[Mark]:
    """Return a path through two coordinates that grows by one point in each frame."""
    return progress(path[:, 0], path[:, 1], legend="path")


def coordinates_panel(title: str, label: str, path: Matrix, names: Sequence[object]) -> Panel:
    """Return each coordinate against the step; of many, those that end furthest from zero."""
    finite = np.nan_to_num(path, posinf=0, neginf=0)
    shown = np.sort(np.argsort(-abs(finite[-1]), kind="stable")[:MOST_PATHS])
    if len(shown) < len(names):
        title += f" (the largest {len(shown)} of {len(names):,})"
    t, groups = np.arange(len(path)), np.arange(len(shown))
    heads = Frames(pairs(i, path[i, shown]) for i in t)
    marks = [
        Mark("lines", [pairs(t, path[:, j]) for j in shown], groups, trail=Frames(t + 1)),
        Mark("points", heads, groups, 4.5, legend={i: names[j] for i, j in enumerate(shown)}),
    ]
    x, y = Axis.around("step", t, 1, whole=True), Axis.around(label, finite[:, shown], 0)
    return Panel(title, x, y, marks)
