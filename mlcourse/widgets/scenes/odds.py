"""A walk along one predictor, seen as log odds, as odds and as a probability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._base.messages import counted
from ...core import Vector
from ...logistic.links import sigmoid
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs, round_step
from ..wording import fixed, number
from .outcomes import Outcomes
from .view import drawn_rows

MOST_ODDS = 25  # the top of the odds axis: any higher, and even odds would look like none
WALK = 2  # the walk's colour; the classes have the first two


@dataclass(frozen=True)
class Stop:
    """What the model says at one value of the predictor."""

    x: float
    log_odds: float
    odds: float
    probability: float


@dataclass(frozen=True, eq=False)
class Walk:
    """Equal strides along the first term, with any others at their means."""

    data: Outcomes

    @cached_property
    def places(self) -> Vector:
        """A few round values, evenly spaced, that span most of the column."""
        column = self.data.X[:, 0]
        low, high = np.quantile(column, [0.15, 0.85])
        if low == high:
            low, high = column.min(), column.max()
        if np.isin(column, [low, high]).all():  # a category: there is nothing in between
            return np.array([low, high if high > low else low + 1])
        stride = round_step(high - low, 8)
        return stride * np.arange(np.floor(low / stride + 1e-6), np.ceil(high / stride - 1e-6) + 1)

    @cached_property
    def axis(self) -> Axis:
        """The axis along which the walk goes."""
        most = np.quantile(self.data.X[:, 0], [0.005, 0.995])
        return Axis.around(self.data.columns[0], most, self.places, pad=0.08)

    @property
    def pivot(self) -> float:
        """The place about which the slope turns."""
        return self.places[(len(self.places) - 1) // 2]

    @property
    def fitted(self) -> float:
        """The fit's log odds there."""
        return self.data.best[0] + self.data.coef[1] * (self.pivot - self.data.means[0])

    def written(self, place: float) -> str:
        """Write a place with enough digits to tell it from the next."""
        strides = abs(self.places).max() / (self.places[1] - self.places[0])
        return number(place, 3 + int(np.log10(strides) + 1e-9))


def scene(walk: Walk, intercept: float, slope: float) -> Scene:
    """Walk along the model with this slope, and these log odds at the pivot."""

    def scales(at: Vector) -> list[Vector]:
        eta = intercept + slope * (at - walk.pivot)
        with np.errstate(over="ignore"):
            return [eta, np.exp(eta), sigmoid(eta)]

    data, x = walk.data, walk.axis
    curves, heights = scales(x.grid(70)), scales(walk.places)
    stops = [Stop(*row) for row in np.column_stack([walk.places, *heights]).tolist()]
    ends = walk.fitted + data.coef[1] * (x.grid(2) - walk.pivot)
    reach = max(abs(ends).max(), abs(walk.fitted) + 3)
    axes = {
        "Log odds: a line": Axis("log odds η", -reach, reach),
        "Odds: an exponential": Axis("odds exp(η)", -0.08 * MOST_ODDS, 1.08 * MOST_ODDS),
        "Probability: a sigmoid": data.probability_axis,
    }
    marks = [
        _walk_marks(walk.places, height, curve, x, axis)
        for height, curve, axis in zip(heights, curves, axes.values(), strict=True)
    ]
    rows, note = drawn_rows(len(data.y))
    marks[-1].insert(0, data.mark(data.X[rows, 0], rows))
    if others := len(data.columns) - 1:
        note += f" The curves hold {counted(others, 'other term')} at the mean."
    panels = [
        Panel(title, x, axis, drawn, aspect=1.1, width=0.2)
        for (title, axis), drawn in zip(axes.items(), marks, strict=True)
    ]
    captions = [
        f"At {x.label} = {walk.written(stop.x)}: {_change(stop, before)}"
        for stop, before in zip(stops, [None, *stops], strict=False)
    ]
    return Scene(panels, captions, stops, note=note.strip(), still=len(stops) // 2)


def _walk_marks(walk: Vector, heights: Vector, curve: Vector, x: Axis, y: Axis) -> list[Mark]:
    """Return a curve, the stairs that the walk takes along it, and the value at each stop."""
    span = y.high - y.low
    seen = np.clip(heights, y.low + 0.02 * span, y.high - 0.02 * span)
    arrows = np.select([heights > seen, heights < seen], [" ↑", " ↓"], "")
    stairs = pairs(np.repeat(walk, 2)[1:], np.repeat(heights, 2)[:-1])
    frames = np.arange(len(walk))
    rising = heights[-1] > heights[0]  # the value goes in the corner that the curve leaves free
    corner = pairs(x.low + (0.05 if rising else 0.98) * (x.high - x.low), y.low + 0.78 * span)
    heads = Frames(pairs(walk[t], seen[t]) for t in frames)
    styles = Frames("hollow" if arrow else "bold" for arrow in arrows)
    values = Frames([number(round(heights[t], 12), 3) + arrows[t]] for t in frames)
    return [
        Mark("lines", [pairs(x.grid(len(curve)), curve)], size=2.2),
        Mark("lines", [stairs], WALK, 2, trail=Frames(2 * frames + 1)),
        Mark("points", pairs(walk, heights), WALK, 2.6, first=Frames(frames)),
        Mark("points", heads, WALK, 5, style=styles),
        Mark("text", corner, WALK, 15, style="start" if rising else "end", labels=values),
    ]


def _change(stop: Stop, before: Stop | None) -> str:
    eta, odds, pi = fixed(stop.log_odds), number(stop.odds, 3), fixed(stop.probability, 3)
    if before is None:
        return f"the log odds are {eta}, so the odds are {odds} and the probability is {pi}."
    added = stop.log_odds - before.log_odds
    with np.errstate(over="ignore"):
        factor = number(np.exp(added), 3)
    return (
        f"this stride adds {fixed(added)} to the log odds (now {eta}) and multiplies the odds by "
        f"{factor} (now {odds}). The probability changes by "
        f"{fixed(stop.probability - before.probability, 3)} (now {pi})."
    )
