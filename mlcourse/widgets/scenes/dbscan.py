"""DBSCAN, with each cluster spreading from a seed one wave at a time."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._base.messages import counted
from ...core import Codes, Mask, Matrix, Vector
from ...core.dbscan import Wave, dbscan_labels, dbscan_steps, k_distances
from ..hands import UNTOUCHED, ByHand
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .view import View

MOST_WAVES = 52  # a longer run shows its first waves and its result
NO_POINTS = "There are no points. Paint some, or press Reset."


class Found(NamedTuple):
    """A run: its start and the waves to show, each row's cluster, and which rows are core."""

    waves: list[Wave]
    labels: Codes
    core: Mask


def grow(X: Matrix, eps: float, min_points: int, core: Mask) -> Found:
    """Run DBSCAN, given its core points."""
    waves = list(dbscan_steps(X, eps, min_points, find_core=lambda *_: core))
    return Found(waves[: MOST_WAVES + 1], dbscan_labels(len(X), waves), core)


def scene(
    data: View,
    eps: float,
    min_points: int,
    by_hand: ByHand = UNTOUCHED,
    search: Callable[[Matrix, float, int, Mask], Found] = grow,
    measure: Callable[[Matrix, int], Vector] = k_distances,
) -> Scene:
    """Run DBSCAN and draw it. The last two arguments may be quicker ones."""
    view = data.painted(by_hand)
    distances = _radii(view, min_points, measure)
    (start, *waves), labels, core = search(view.X, eps, min_points, distances <= eps)
    noise = Wave(-1, 0, np.flatnonzero(labels < 0))

    # Two frames come before the waves, and the result comes after them.
    last = len(waves) + 2
    joins = np.full(len(labels), last)
    for frame, wave in enumerate(waves, start=2):
        joins[wave.rows] = frame
    skipped = int(np.sum((joins == last) & (labels >= 0)))
    captions = [*_opening(eps, min_points, core), *_growth(waves, core)]
    captions.append(_result(labels, core, skipped) if len(core) else NO_POINTS)

    labels, core, joins = labels[view.rows], core[view.rows], joins[view.rows]
    named = labels.astype(object)
    colors = Frames(np.where(joins <= t, named, "muted") for t in range(last + 1))
    hollow = [np.where(rows, "hollow", "") for rows in (~core, ~core & (labels >= 0))]
    styles = Frames(["", *[hollow[0]] * (last - 1), hollow[1]])
    marks = [
        view.points(colors, style=styles),
        Mark("points", [], "ink", legend="core"),
        Mark("points", [], "ink", style="hollow", legend="border, or undecided"),
        Mark("points", [], -1, legend="noise"),
    ]
    note, tools = view.note, view.brushes()
    if view.faithful:
        seeds = [frame for frame, wave in enumerate(waves, start=2) if wave.depth == 0]
        marks.insert(0, _circles(view.xy[core], eps, labels[core], joins[core], seeds, last))
    else:
        note += " Circles of radius ε would be false in this picture, so none is drawn."
    return Scene(
        [
            view.panel("Core points pass a cluster on", marks, tools=tools),
            _distance_panel(view, eps, min_points, distances, colors, styles),
        ],
        captions,
        [start, start, *waves, noise],
        note=note.strip(),
        hint="Choose Paint or Erase, and draw on the plot." * bool(tools),
    )


@lru_cache(maxsize=2)  # a new ε does not change them
def _radii(view: View, min_points: int, measure: Callable[[Matrix, int], Vector]) -> Vector:
    """Return the radius at which each row becomes core."""
    n = len(view.X)
    return measure(view.X, min_points) if n >= min_points else np.full(n, np.inf)


def _circles(
    centres: Matrix, eps: float, labels: Codes, joins: Codes, seeds: list[int], last: int
) -> Mark:
    """Shade the neighbourhoods that have been searched, and outline those of the current wave."""
    searched = np.minimum(joins + 1, last)
    shown = np.where(np.isin(joins, seeds), joins, searched)  # a seed's circle comes with it
    order = np.argsort(shown, kind="stable")
    centres, searched, shown = centres[order], searched[order], shown[order]
    outlined = (((searched == t) | (shown == t)) & (t < last) for t in range(last + 1))
    widths = np.array([0, 1.2, 0.4], dtype=object)  # no rim, a lone one, one of several
    return Mark(
        "circles",
        list(np.stack([centres, centres + np.array([eps, 0])], axis=1)),
        labels[order],
        Frames(widths[rims * min(rims.sum(), 2)] for rims in outlined),
        first=Frames(int(np.sum(shown <= t)) for t in range(last + 1)),
    )


def _distance_panel(
    view: View, eps: float, min_points: int, distances: Vector, colors: Frames, styles: Frames
) -> Panel:
    # Rounded, so that rows at equal distances keep their order on every CPU.
    longest = np.max(distances, initial=eps, where=distances < np.inf)
    order = np.argsort((distances / longest).astype(np.float32), kind="stable")
    xy = pairs(np.argsort(order) + 1, distances)[view.rows]
    x = Axis.around("points, in rising order", 1, len(distances), whole=True)
    y = Axis.around(f"radius that holds {counted(min_points, 'point')}", 0, xy[:, 1], 1.2 * eps)
    marks = [
        Mark("lines", [pairs([x.low, x.high], eps)], "ink", 1.2, style="dashed", legend="ε"),
        Mark("points", xy, colors, min(view.dot, 2.2), style=styles, labels=view.drawn_names),
    ]
    return Panel("Core points lie under ε", x, y, marks, 1.15)


def _opening(eps: float, min_points: int, core: Mask) -> list[str]:
    return [
        f"Start with {counted(len(core), 'point')} and no clusters. A point is core if its circle "
        f"of radius ε = {number(eps)} holds at least {min_points:,}, itself included.",
        f"Count the neighbours: {core.sum():,} of the {len(core):,} are core. "
        f"The other {np.sum(~core):,}, drawn hollow, will end as border points or as noise.",
    ]


def _growth(waves: list[Wave], core: Mask) -> Iterator[str]:
    size = 0
    for wave in waves:
        new, cores = len(wave.rows), int(core[wave.rows].sum())
        if wave.depth == 0:
            size = new
            before = f"Cluster {wave.cluster - 1} can reach no further. " if wave.cluster else ""
            seed = counted(new, "core point")
            yield f"{before}Cluster {wave.cluster} starts from {seed} that no cluster has reached."
        else:
            size += new
            onward = "" if cores else " Border points do not pass it on."
            yield (
                f"Cluster {wave.cluster}, wave {wave.depth}: it takes in "
                f"{counted(new, 'neighbour')} ({cores:,} core), and grows to {size:,}.{onward}"
            )


def _result(labels: Codes, core: Mask, skipped: int) -> str:
    noise = int(np.sum(labels < 0))
    opening = f"Later waves, not shown, reach {skipped:,} more. " if skipped else ""
    return (
        f"{opening}Result: {counted(labels.max() + 1, 'cluster')}, with "
        f"{counted(core.sum(), 'core point')} and "
        f"{counted(int(np.sum(~core)) - noise, 'border point')}. "
        f"That leaves {counted(noise, 'point')} as noise."
    )
