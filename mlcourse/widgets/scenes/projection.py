"""A line turns through a cloud of points: the variance that it keeps, and what it loses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._base.messages import InputError
from ...core import Codes, Matrix, Vector
from ...core.eigen import leading_eigenpairs
from ...core.pca import covariance
from ..choices import available
from ..hands import UNTOUCHED, ByHand, Handle, Move
from ..scene import Axis, Frames, Mark, Panel, Scene, equal_axes, pairs
from ..wording import number
from .turning import angle_axis, angle_of, degrees, denoised, pointed, stops, unit
from .view import View, with_row

MOST_DROPPED = 20  # the rows that are joined to the line


@dataclass(frozen=True)
class Projection:
    """A line through the mean, and what becomes of the variance when rows are dropped onto it.

    Attributes
    ----------
    angle : float
        In degrees, anticlockwise from the horizontal axis.
    kept, lost : float
        The variance along the line, and the sum of squared distances from it over n − 1.
    covariance : float
        Between the positions along the line and across it.
    """

    angle: float
    kept: float
    lost: float
    covariance: float


def scene(
    table: View | Sequence[tuple[View, float] | InputError],
    scale: bool,
    by_hand: ByHand = UNTOUCHED,
    held: tuple[Axis, Axis] | None = None,
) -> Scene:
    """Turn a line through a table of two columns.

    A wider table comes as its first two scores and the variance that they leave out: once as
    measured, and once standardised.
    """
    if isinstance(table, View):
        view, off_plane = _standardised(table) if scale else table, 0.0
        if "data" in by_hand:
            view = replace(view, X=with_row(view.X, _joined(view), by_hand["data"]), bounds=view.xy)
        S = covariance(view.X)
    else:
        view, off_plane = available(table[scale])
        S = np.diag(view.X.var(axis=0, ddof=1))  # scores are uncorrelated, but for rounding
    by = by_hand.get("angle", np.empty(0))
    (variances, Phi), total = leading_eigenpairs(S, 2), S.trace() + off_plane
    tied = not denoised(variances[0] - variances[1], total)
    best = [] if tied else [angle_of(phi) for phi in Phi.T]
    angles = stops(10, 180, best, by)
    steps = _projections(S, total, angles)
    note = view.note
    if len(view.X) > MOST_DROPPED:
        note += f" Only {MOST_DROPPED} of the points are joined to the line."
    if scale and "data" in by_hand:
        note += " The columns are not standardised again after a point moves."
    still = int(abs(angles - best[0]).argmin()) if best else 0
    cloud = _cloud(view, steps, best, held, movable=isinstance(table, View) and view.whole)
    hint = "Drag the large ring to turn the line"
    hint += ", or a small one to move its point" * len(cloud.handles[1:])
    return Scene(
        [cloud, _curves(S, total, steps)],
        [_caption(step, total, best) for step in steps],
        steps,
        note=note.strip(),
        hint=f"{hint}.",
        still=still,
        opening=int(abs(angles - by).argmin()) if by.size else still if by_hand else None,
    )


def _joined(view: View) -> Codes:
    """Return which of the points are joined to the line, and can be dragged."""
    return np.unique(np.linspace(0, len(view.xy) - 1, MOST_DROPPED).astype(int))


def _standardised(view: View) -> View:
    if not np.ptp(view.X, axis=0).all():
        raise InputError("A column is constant, so it cannot be standardised.")
    X = (view.X - view.X.mean(axis=0)) / view.X.std(axis=0, ddof=1)
    return replace(view, X=X, labels=[f"{label}, standardised" for label in view.labels])


def _projections(S: Matrix, total: float, angles: Vector) -> list[Projection]:
    along, across = unit(angles), unit(angles + 90)
    kept, shared = np.sum(along @ S * along, axis=1), np.sum(along @ S * across, axis=1)
    return [
        Projection(float(angle), *(denoised(value, total) for value in (k, total - k, c)))
        for angle, k, c in zip(angles, kept, shared, strict=True)
    ]


def _caption(step: Projection, total: float, best: list[float]) -> str:
    caption = (
        f"At {degrees(step.angle)} the line keeps a variance of {number(step.kept)} "
        f"({step.kept / total:.1%}) and loses {number(step.lost)}. The positions along it and "
        f"across it have covariance {number(step.covariance, 3)}"
    )
    if not best:
        return f"{caption}. Every direction here does equally well."
    if step.angle % 180 == best[0]:
        return f"{caption}. No line keeps more or loses less: this is the first component."
    if step.angle % 180 == best[1]:
        return f"{caption}. No line in this plane keeps less: this is the second component."
    if not step.covariance:
        return f"{caption}: the line is within rounding of a component."
    return f"{caption}, so turning {'further' if step.covariance > 0 else 'back'} will keep more."


def _cloud(
    view: View,
    steps: list[Projection],
    best: list[float],
    held: tuple[Axis, Axis] | None,
    *,
    movable: bool,
) -> Panel:
    chosen, mean = view.xy[_joined(view)], view.X.mean(axis=0)
    directions = unit([step.angle for step in steps])
    feet = [mean + np.outer((chosen - mean) @ u, u) for u in directions]
    x, y = held or equal_axes(np.vstack([view.xy, *feet]), view.labels, aspect=1)
    width = x.high - x.low
    drops = Frames(np.stack([chosen, foot], axis=1) for foot in feet)

    def line(u: Vector) -> list[Matrix]:
        return [mean + np.outer([-2, 2], width * u)]

    marks = [
        view.points("muted", opacity=0.4),
        Mark("lines", Frames(map(line, directions)), 0, 1.5),
        Mark("lines", drops, 1, 1.3, legend="distance lost"),
        Mark("points", chosen, "ink", 2.6),
        Mark("points", Frames(feet), 0, 3.2, legend="position kept"),
    ]
    if best and view.bounds is not None:  # a point has been moved
        marks.append(Mark("lines", line(unit(best)[0]), "ink", 1.5, style="dashed"))

    def turn(move: Move) -> ByHand:
        return {"angle": pointed(move.xy - mean, [*best, *(a + 180 for a in best)]) % 180}

    def drag(move: Move) -> ByHand:
        return {"data": with_row(chosen, move.item, move.xy), "angle": None}

    arm = 0.92 * min(x.high - mean[0], mean[0] - x.low, y.high - mean[1])
    handles = [Handle("The line", Frames(mean + arm * directions), turn, shown=0)]
    handles += [Handle("Point", chosen, drag, small=True, holds=True)] * movable
    title = "Each point drops onto the line"
    return Panel(title, x, y, marks, equal=True, width=1.15, handles=handles)


def _curves(S: Matrix, total: float, steps: list[Projection]) -> Panel:
    grid = np.arange(0.0, 181, 3)
    fine = np.array([[s.kept, s.lost, s.covariance] for s in _projections(S, total, grid)])
    heads = Frames(pairs(s.angle, [s.kept, s.lost, s.covariance]) for s in steps)
    y = Axis.around("variance or covariance", 0, total, fine)
    marks = [
        Mark("lines", [pairs([0, 180], 0)], "muted", 1.2),
        Mark("lines", Frames([pairs(s.angle, [y.low, y.high])] for s in steps), "muted", 1),
        Mark("lines", [pairs(grid, fine[:, 0])], 0, legend="kept"),
        Mark("lines", [pairs(grid, fine[:, 1])], 1, legend="lost"),
        Mark("lines", [pairs([0, 180], total)], "ink", 1.2, style="dashed", legend="total"),
        Mark("lines", [pairs(grid, fine[:, 2])], 2, legend="covariance"),
        Mark("points", heads, [0, 1, 2], 5, style="bold"),
    ]
    return Panel("Kept and lost add up to the total", angle_axis("angle", 180), y, marks, 1.05)
