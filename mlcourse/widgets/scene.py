"""What a stepper draws: panels of marks in data units, and a caption for each frame.

Wrap a value in `Frames` to give it once for each frame; anything else stands still. The player
moves a mark smoothly between two frames in which it has the same number of items.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .hands import Handle, Tool


class Frames(tuple[Any, ...]):
    """One value for each frame."""


class LazyFrames(Frames):
    """`make(key)` for each frame's key, made when it is wanted: a drag shows only one frame."""

    make: Callable[[Any], Any]

    def __new__(cls, make: Callable[[Any], Any], keys: Iterable[Hashable]) -> "LazyFrames":
        frames = super().__new__(cls, keys)
        frames.make = cache(make)
        return frames

    def __getitem__(self, frame: Any) -> Any:
        return self.make(super().__getitem__(frame))

    def __iter__(self) -> Iterator[Any]:
        return map(self.make, super().__iter__())


@dataclass(frozen=True, eq=False)
class Axis:
    """An axis from `low` to `high`. `whole` keeps ticks to integers; `ticks` gives them all."""

    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    ticks: Mapping[float, str] | None = None

    @classmethod
    def around(cls, label: object, *values: ArrayLike, pad: float = 0.06, **options: Any) -> "Axis":
        """Return an axis that holds all the finite values, with a margin."""
        log = options.get("log", False)
        every = np.concatenate([np.ravel(np.asarray(v, dtype=float)) for v in values])
        every = every[abs(every) < 1e300]  # past that, a margin or a tick would overflow
        every = np.log10(every[every > 0]) if log else every
        low, high = (every.min(), every.max()) if every.size else (0.0, 0.0)
        margin = pad * (high - low) if high - low > 1e-13 * abs(high) else (abs(high) or 2) / 2
        low, high = low - margin, high + margin
        ends = 10 ** np.clip([low, high], -307, 307) if log else (low, high)
        return cls(str(label), *ends, **options)

    def grid(self, size: int = 80) -> np.ndarray:
        """Return evenly spaced values from end to end."""
        return np.linspace(self.low, self.high, size)


def equal_axes(xy: ArrayLike, labels: Sequence[object], aspect: float = 0.8) -> tuple[Axis, Axis]:
    """Return axes around the points, on which a unit is as long across as it is up."""
    xy = np.asarray(xy, dtype=float)
    (x, y), (across, up) = (xy.min(axis=0) + xy.max(axis=0)) / 2, np.ptp(xy, axis=0)
    half = 0.56 * (max(across, up / aspect) or max(abs(x), abs(y)) or 1)
    half = max(half, 1e-13 * max(abs(x), abs(y)))  # or rounding would leave an axis no length
    return (
        Axis(str(labels[0]), x - half, x + half),
        Axis(str(labels[1]), y - half * aspect, y + half * aspect),
    )


@dataclass(frozen=True, eq=False)
class Mark:
    """Items of one kind. `color`, `size`, `opacity` and `style` are one value, or one per item.

    Attributes
    ----------
    kind, xy
        "points" and "text" take an m × 2 array. The others take a list of such arrays, one per
        item: "lines" (a NaN breaks a line), "regions" (polygons), "arrows" (tail and head) and
        "circles" (the centre and a point on the rim).
    color
        A group number, which also picks a point's shape (−1 is noise); or "ink" or "muted".
    size
        In pixels: a point's radius (0 hides it), a stroke's width or a text's height.
    style
        "hollow" or "bold" for points; "dashed" for strokes; "start" or "end" to align text.
    labels
        The strings of a text mark, or what each point shows when it is pointed at.
    offset
        Pixels by which text is moved right and up.
    first
        Draw only this many items.
    trail
        Draw only this many vertices of each line.
    legend
        The mark's name in the legend, or a name for each of its colours.
    ahead
        Whether it tells what comes next, and so is hidden while the reader predicts.
    """

    kind: Literal["points", "lines", "regions", "arrows", "circles", "text"]
    xy: Any
    color: Any = None
    size: Any = None
    opacity: Any = None
    style: Any = None
    labels: Any = None
    offset: tuple[int, int] | None = None
    first: Any = None
    trail: Any = None
    legend: str | Mapping[Any, object] | None = None
    ahead: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot.

    Attributes
    ----------
    x, y
        `Frames` of axes zoom.
    aspect
        Height over width. With `equal`, it follows from the axes, so that circles stay round.
    width
        The panel's share of its row; "full" takes a row alone. Panels under 0.5 share one row,
        or else stack at a low height.
    ahead
        Whether it tells how the run ends, and so is hidden while the reader predicts.
    """

    title: str
    x: Axis | Frames
    y: Axis | Frames
    marks: Sequence[Mark]
    aspect: float = 0.75
    equal: bool = False
    width: float | Literal["full"] = 1
    handles: Sequence[Handle] = ()
    tools: Sequence[Tool] = ()
    ahead: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """One run of an algorithm, ready to draw.

    Attributes
    ----------
    steps
        The step that each frame shows.
    note
        What the picture leaves out, such as rows or dimensions.
    hint
        What can be dragged; shown only where there is Python to answer.
    still
        The frame to print.
    opening
        The frame to show first. Without one, a stepper opens at the start, and a drag shows
        the end.
    remark
        A sentence about the whole run, shown above the caption.
    questions
        Each caption without what comes next. They give the stepper a Predict button.
    asked
        The panels to show beside a question, if the axes of the usual ones give its answer away.
    table
        A title, headings, and columns of text, shown folded. Tabs divide a column into several.
    """

    panels: Sequence[Panel]
    captions: Sequence[str]
    steps: Sequence[Any]
    note: str = ""
    hint: str = ""
    still: int = -1
    opening: int | None = None
    remark: str = ""
    questions: Sequence[str] = ()
    asked: Sequence[Panel] = ()
    table: tuple[str, Sequence[str], Sequence[Any]] | None = None


def round_step(span: float, count: int) -> float:
    """Return the least of 1, 2 or 5 times a power of ten that covers a span in `count` steps."""
    power = 10 ** np.floor(np.log10(span / count))
    return float(next(m * power for m in (1, 2, 5, 10) if m * power * count >= span * (1 - 1e-9)))


def pairs(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Return the m × 2 array of points (x, y); either may be a single number."""
    xy = np.empty((np.broadcast(x, y).size, 2))
    xy[:, 0], xy[:, 1] = x, y
    return xy


def progress(
    x: ArrayLike, y: ArrayLike, counts: Sequence[int] = (), color: Any = "ink", legend: str = ""
) -> list[Mark]:
    """Return a curve drawn up to its first `counts[frame]` points, with the last one stressed.

    By default it grows by one point in each frame.
    """
    xy = pairs(x, y)
    counts = Frames(counts if len(counts) else range(1, len(xy) + 1))
    heads = Frames(xy[max(count - 1, 0) : count] for count in counts)
    return [
        Mark("lines", [xy], color, 1.5, trail=counts, legend=legend),
        Mark("points", xy, color, 2.6 if len(xy) < 60 else 0, first=counts),
        Mark("points", heads, color, 5.5, style="bold"),
    ]


def step_panel(title: str, values: ArrayLike, y: Axis, color: Any = "ink", **more: Any) -> Panel:
    """Return a panel that follows one number, with a step for each frame."""
    t = np.arange(np.size(values))
    x = Axis.around("step", t, 1, whole=True)
    return Panel(title, x, y, progress(t, values, color=color), **more)
