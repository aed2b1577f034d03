"""How to read a biplot: the points alone, and then one variable's arrow after another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...core import Codes, Matrix, Vector
from ..scene import Axis, Frames, Mark, Panel, Scene, equal_axes, pairs
from ..wording import fixed
from .view import drawn_rows

MOST_ARROWS = 6
MOST_CHECKED = 250  # rows in the second panel, whose points are stored anew for every arrow
LETTER, LINE, RING = 0.022, 0.048, 0.016  # sizes of text and of a ring, in panel widths
TURNS = np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180])  # places for a name


@dataclass(frozen=True, eq=False)
class Arrow:
    """A variable, and the share of its variance that is drawn; or None, and the whole table's."""

    variable: Hashable
    share: float


@dataclass(frozen=True, eq=False)
class _Reading:
    """A variable's values as the biplot gives them and as they are, in standard deviations."""

    arrow: Arrow
    phi: Vector
    read: Vector
    actual: Vector
    order: Codes  # the rows, from the highest reading to the lowest


@dataclass(frozen=True, eq=False)
class Plane:
    """Two components: their scores, their loadings, and each one's name and share of the variance.

    `variables` gives the name, the values and the fit's scale of each of the `chosen_columns`.
    """

    Z: Matrix
    Phi: Matrix
    pve: Mapping[str, float]
    variables: Mapping[int, tuple[Hashable, Vector, float]]


def scene(names: Sequence[str], codes: Codes | None, classes: Sequence[str], pair: Plane) -> Scene:
    """Add the arrows one by one, to rows with these names, and perhaps a class each."""
    Z, Phi, pve = pair.Z, pair.Phi, pair.pve
    readings = [_reading(*variable, Z, Phi[j]) for j, variable in pair.variables.items()]
    rows, note = drawn_rows(len(Z))
    checked = rows[:: -(-len(rows) // MOST_CHECKED)]

    def cloud(xy: Matrix | Frames, rows: Codes, legend: bool) -> Mark:
        size = 3.6 if len(rows) <= 120 else 2.6 if len(rows) <= 600 else 1.8
        color = 0 if codes is None else codes[rows]
        key = dict(enumerate(classes)) if legend else None
        return Mark("points", xy, color, size, 0.75, labels=_names(names, rows), legend=key)

    x, y = equal_axes(
        1.06 * Z, [f"{name} score ({s:.1%} of the variance)" for name, s in pve.items()]
    )
    tips, stretch = _stretched(np.array([reading.phi for reading in readings]), x, y)
    marks = _arrow_marks(Z, tips, readings, names, x, y)
    marks.insert(1, cloud(Z[rows], rows, legend=True))

    first = pairs(0, readings[0].actual[checked])
    against = Frames([first, *(pairs(r.read[checked], r.actual[checked]) for r in readings)])
    note += f" The arrows are the loadings times {stretch:,g}."
    if len(readings) < len(Phi):
        note += (
            f" Of {len(Phi):,} arrows, only the longest in {len(readings)} directions are drawn."
        )
    if len(checked) < len(rows):
        note += f" The second panel draws {len(checked)} rows."
    opening = (
        f"Each point is a row, placed by its scores on {' and '.join(pve)}, which hold "
        f"{sum(pve.values()):.1%} of the variance. Point at one to see its name. With no arrow "
        f"yet, the best guess at any row's “{_short(readings[0].arrow.variable)}” is the mean."
    )
    return Scene(
        [
            Panel("Rows as points, variables as arrows", x, y, marks, equal=True, width=1.9),
            _check_panel(cloud(against, checked, legend=False), readings),
        ],
        [opening, *(_caption(i, r, names) for i, r in enumerate(readings, start=1))],
        [Arrow(None, float(sum(pve.values()))), *(reading.arrow for reading in readings)],
        note=note.strip(),
    )


def chosen_columns(Phi: Matrix) -> list[int]:
    """Return all of a few columns; of many, the longest arrows that are at least 30° apart."""
    lengths = np.hypot(*Phi.T).round(9)
    if len(Phi) <= MOST_ARROWS:
        return np.flatnonzero(lengths).tolist()
    chosen: list[int] = []
    angles = np.arctan2(Phi[:, 1], Phi[:, 0])
    while lengths.any() and len(chosen) < MOST_ARROWS:
        chosen.append(int(lengths.argmax()))
        lengths[np.cos(angles - angles[chosen[-1]]) > np.cos(np.pi / 6)] = 0
    return chosen


def _reading(name: Hashable, column: Vector, scale: float, Z: Matrix, phi: Vector) -> _Reading:
    sd = column.std(ddof=1)
    read = Z @ phi * (scale / sd)  # z_i · φ_j rebuilds the centred and scaled x_ij
    arrow = Arrow(name, float(read.var(ddof=1)))
    order = np.argsort(-read.round(9), kind="stable")
    return _Reading(arrow, phi, read, (column - column.mean()) / sd, order)


def _stretched(Phi: Matrix, x: Axis, y: Axis) -> tuple[Matrix, float]:
    """Return the arrows' tips, scaled to fill the panel, and the factor that does it."""
    room = np.where(Phi > 0, [x.high, y.high], [x.low, y.low])
    stretch = float(f"{0.75 / (Phi / room).max():.2g}")
    return stretch * Phi, stretch


def _arrow_marks(
    Z: Matrix, tips: Matrix, readings: list[_Reading], names: Sequence[str], x: Axis, y: Axis
) -> list[Mark]:
    """Return the arrows so far, and the newest one's line with its two extreme rows' shadows."""
    k = len(readings)
    variables = [_short(reading.arrow.variable) for reading in readings]
    guides: list[list[Matrix]] = [[]]
    ends, places, texts = [Z[:0]], [Z[:0]], [variables[:0]]
    for i, (tip, reading) in enumerate(zip(tips, readings, strict=True), start=1):
        extremes, u = reading.order[[0, -1]], tip / np.hypot(*tip)
        line = np.outer([-2, 2], u) * (x.high - x.low)
        guides.append([line, *(np.array([z, (z @ u) * u]) for z in Z[extremes])])
        ends.append(Z[extremes])
        texts.append([*variables[:i], *map(_tag, _names(names, extremes))])
        places.append(_beside(np.vstack([tips[:i], Z[extremes]]), texts[-1], x, y))
    grown = Frames([[(0, 0), tip * (j < i)] for j, tip in enumerate(tips)] for i in range(k + 1))
    widths = Frames(np.where(np.arange(1, k + 1) == i, 2.6, 1.1 * (i > 0)) for i in range(k + 1))
    heights = Frames([13] * i + [12, 12] for i in range(k + 1))
    rim = np.array([RING * (x.high - x.low), 0])
    return [
        Mark("lines", Frames(guides), "muted", 1, style="dashed"),
        Mark("arrows", grown, "ink", widths),
        Mark("circles", Frames([[z, z + rim] for z in both] for both in ends), "ink", 1.4),
        Mark("text", Frames(places), "ink", heights, labels=Frames(texts)),
    ]


def _beside(points: Matrix, texts: list[str], x: Axis, y: Axis) -> Matrix:
    """Return a centre for each text: next to its point, outwards if that covers nothing."""
    width = x.high - x.low
    halves = pairs([LETTER * (len(text) + 1.5) for text in texts], LINE) * width / 2
    gap = RING * width
    centres, taken = list(points), [np.full(2, gap)] * len(points)  # keep the points in sight
    for point, half in zip(points, halves, strict=True):
        angles = np.arctan2(point[1], point[0]) + TURNS
        sides = pairs(np.cos(angles), np.sin(angles))
        sides /= np.abs(sides).max(axis=1, keepdims=True)
        low, high = np.add([x.low, y.low], half), np.subtract([x.high, y.high], half)
        tries = np.clip(point + sides * (half + 1.1 * gap), low, high)
        overlaps = np.maximum(half + taken - np.abs(tries[:, None] - centres), 0) / width
        centres.append(tries[overlaps.prod(axis=2).sum(axis=1).round(9).argmin()])
        taken.append(half)
    return np.array(centres[len(points) :])


def _check_panel(cloud: Mark, readings: list[_Reading]) -> Panel:
    x = Axis.around("read from the biplot (sd)", *(xy[:, 0] for xy in cloud.xy))
    y = Axis.around("in the table (sd from the mean)", *(xy[:, 1] for xy in cloud.xy), pad=0.13)
    shares = [f"{_short(r.arrow.variable)}: {r.arrow.share:.0%} shown" for r in readings]
    titles = Frames([text] for text in [f"{_short(readings[0].arrow.variable)}: no arrow", *shares])
    marks = [
        Mark("lines", [pairs(x.grid(2), x.grid(2))], "muted", 1.2, style="dashed", legend="exact"),
        cloud,
        Mark("text", pairs(x.low, y.high), "ink", 13, style="start", labels=titles, offset=(6, -9)),
    ]
    return Panel("Can the arrow be trusted?", x, y, marks, 1.15)


def _caption(i: int, reading: _Reading, names: Sequence[str]) -> str:
    count = min(2, len(names) // 2)
    highest = "; ".join(_names(names, reading.order[:count]))
    lowest = "; ".join(_names(names, reading.order[::-1][:count]))
    share = reading.arrow.share
    trust = "can be trusted" if share > 0.75 else "is rough" if share > 0.4 else "is a poor guide"
    return (
        f"Arrow {i}, “{_short(reading.arrow.variable)}”, has the loadings "
        f"({fixed(reading.phi[0])}, {fixed(reading.phi[1])}). Project the points onto its line. "
        f"Highest: {highest}. Lowest: {lowest}. "
        f"The picture holds {share:.1%} of this variable's variance, so the reading {trust}."
    )


def _names(names: Sequence[str], rows: Codes) -> list[str]:
    return [_short(names[i], 48) for i in rows]


def _tag(name: str) -> str:
    """Return a row's name for the picture: a long one, which the caption gives, by its start."""
    return name if len(name) <= 16 else name.split()[0][:12] + "…"


def _short(name: object, most: int = 20) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0][: most - 1] + "…"
