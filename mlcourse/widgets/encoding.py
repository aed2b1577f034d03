"""Turn scenes into the JSON that the player reads.

Coordinates become whole numbers from 0 to `EXTENT` across a panel, so the player needs no scales
and the output is the same on every CPU. Each distinct value is stored once in a pool, and a scene
refers to it by position: one position, or a list with one for each frame.
"""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise
from operator import ne
from typing import Any

import numpy as np

from .hands import Handle
from .scene import Axis, Frames, Mark, Panel, Scene, round_step
from .wording import number

EXTENT = 4000  # player/frames.js has the same constant
_FAR = 1000  # in panel widths: a line to a point this far away still leaves at the right angle


class Pool:
    """The distinct values of one or more scenes. With `only`, of that frame alone."""

    def __init__(self, only: int | None = None) -> None:
        self.only = only
        self.values: list[Any] = []
        self._positions: dict[str, int] = {}

    def add(self, value: Any) -> int:
        """Return the position of a value, storing it if it is new."""
        position = self._positions.setdefault(json.dumps(value), len(self.values))
        if position == len(self.values):
            self.values.append(value)
        return position

    def refer(self, convert: Callable[..., Any], *inputs: Any) -> int | list[int]:
        """Store `convert(*inputs)`: once, or for each frame if an input is `Frames`."""
        if self.only is not None:
            inputs = tuple(v[self.only] if isinstance(v, Frames) else v for v in inputs)
        lengths = [len(value) for value in inputs if isinstance(value, Frames)]
        if not lengths:
            return self.add(convert(*inputs))
        columns = [value if isinstance(value, Frames) else [value] * lengths[0] for value in inputs]
        positions: list[int] = []
        before = earlier = None
        for frame in zip(*columns, strict=True):
            ids = tuple(map(id, frame))
            value = before if ids == earlier else convert(*frame)
            if positions and value == before:
                positions.append(positions[-1])
            else:
                positions.append(self.add(_changes(before, value, positions) or value))
            before, earlier = value, ids
        return positions


def _changes(before: Any, value: Any, positions: list[int]) -> dict[str, Any] | None:
    """Describe a long list as a few changes to the previous frame's, where that is shorter."""
    lists = isinstance(before, list) and isinstance(value, list)
    if not (lists and len(before) == len(value) > 20):
        return None
    changed = list(compress(count(), map(ne, before, value)))
    if 3 * len(changed) > len(value):
        return None
    return {"from": positions[-1], "at": changed, "put": [value[i] for i in changed]}


def encode(scene: Scene, pool: Pool) -> dict[str, Any]:
    """Return a scene as JSON data, adding its values to the pool."""
    encoded = {
        "panels": [pool.add(_panel(panel, pool)) for panel in scene.panels],
        "captions": list(scene.captions),
        "questions": list(scene.questions),
        "note": scene.note,
        "hint": scene.hint,
        "remark": scene.remark,
        "still": scene.still % len(scene.captions),
        "opening": scene.opening,
    }
    if scene.questions and scene.asked:
        encoded["asked"] = [pool.add(_panel(panel, pool)) for panel in scene.asked]
    if scene.table:
        title, headings, columns = scene.table
        places = [pool.refer(_strings, column) for column in (headings, *columns)]
        encoded["table"] = {"title": title, "columns": places}
    return encoded if pool.only is None else encoded | {"preview": True}


def playable(title: str, scene: Scene) -> dict[str, Any]:
    """Return all that the player needs to show one scene, with no controls."""
    pool = Pool()
    return {
        "title": title,
        "controls": [],
        "state": {"chosen": {}, "byHand": {}},
        "step": scene.opening or 0,
        "runs": {"": encode(scene, pool)},
        "pool": pool.values,
    }


def rounded(values: Any) -> Any:
    """Return an array as lists, to nine digits of each column's spread: the same on every CPU."""
    values = np.asarray(values)
    if values.dtype.kind != "f" or not values.size:
        return values.tolist()
    if values.ndim > 1:
        return [list(row) for row in zip(*map(rounded, values.T), strict=True)]
    decimals = 8 - int(np.floor(np.log10(np.ptp(values) or np.abs(values).max() or 1) + 0.01))
    return [round(value, decimals) + 0.0 for value in values.tolist()]


def axes_at(panel: Panel, frame: int) -> list[Axis]:
    """Return a panel's two axes in one frame."""
    return [axis[frame] if isinstance(axis, Frames) else axis for axis in (panel.x, panel.y)]


def _panel(panel: Panel, pool: Pool) -> dict[str, Any]:
    x, y = axes_at(panel, 0)
    encoded = {
        "title": panel.title,
        "labels": [x.label, y.label],
        "ticks": [pool.refer(_ticks, panel.x), pool.refer(_ticks, panel.y)],
        "aspect": round((y.high - y.low) / (x.high - x.low) if panel.equal else panel.aspect, 3),
        "equal": panel.equal,
        "width": panel.width,
        "ahead": panel.ahead,
        "marks": [pool.add(_mark(mark, panel, pool)) for mark in panel.marks],
    }
    if panel.handles or panel.tools:
        encoded["window"] = [pool.refer(_ends, panel.x), pool.refer(_ends, panel.y)]
        encoded["handles"] = [_handle(handle, panel, pool) for handle in panel.handles]
        encoded["tools"] = [{"name": tool.name, "stroke": tool.stroke} for tool in panel.tools]
    return encoded


@lru_cache(maxsize=64)
def _ends(axis: Axis) -> list[float]:
    return rounded(np.array([axis.low, axis.high], dtype=float))


def _handle(handle: Handle, panel: Panel, pool: Pool) -> dict[str, Any]:
    xy = pool.refer(_points, handle.xy, panel.x, panel.y)
    fields = {name: getattr(handle, name) for name in ("name", "small", "shown", "decimals")}
    return fields | {"xy": xy, "scale": handle.scale and [rounded([v])[0] for v in handle.scale]}


def _mark(mark: Mark, panel: Panel, pool: Pool) -> dict[str, Any]:
    place = _points if mark.kind in ("points", "text") else _paths
    xy = pool.refer(place, mark.xy, panel.x, panel.y)
    encoded: dict[str, Any] = {"kind": mark.kind, "xy": xy}
    for name in ("color", "size", "opacity", "style", "labels", "offset", "first", "trail"):
        if (value := getattr(mark, name)) is not None:
            encoded[name] = pool.refer(_strings if name == "labels" else _plain, value)
    if isinstance(mark.legend, Mapping):
        encoded["legend"] = [[str(name), _plain(color)] for color, name in mark.legend.items()]
    elif mark.legend:
        encoded["legend"] = [[mark.legend]]
    return encoded | {"ahead": True} if mark.ahead else encoded


def _strings(labels: Any) -> list[str]:
    return [str(label) for label in labels]


def _plain(value: Any) -> Any:
    if type(value) in (int, str):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    array = np.asarray(value)
    return (np.round(array + 1e-7, 2) if array.dtype.kind == "f" else array).tolist()


@np.errstate(all="ignore")
def _along(axis: Axis, values: np.ndarray) -> np.ndarray:
    low, high = np.log([axis.low, axis.high]) if axis.log else (axis.low, axis.high)
    share = ((np.log(values) if axis.log else values) - low) / (high - low)
    # Not 0.5: a value on a half unit would round either way, by its last bit.
    return np.floor(np.minimum(np.maximum(share, -_FAR), _FAR) * EXTENT + 0.50137)


def _placed(xy: Any, x: Axis, y: Axis) -> np.ndarray:
    xy = np.array(xy, dtype=float).reshape(-1, 2)
    xy[:, 0], xy[:, 1] = _along(x, xy[:, 0]), _along(y, xy[:, 1])
    return xy


def _points(xy: Any, x: Axis, y: Axis) -> list[int]:
    placed = _placed(xy, x, y).ravel()
    return np.where(np.isnan(placed), -EXTENT, placed).astype(int).tolist()


def _paths(paths: Any, x: Axis, y: Axis) -> list[list[int | None]]:
    if len(paths) == 0:
        return []
    paths = [np.asarray(path, dtype=float).ravel() for path in paths]
    placed = _placed(np.concatenate(paths), x, y)
    gaps = np.isnan(placed[:, :1] + placed[:, 1:])
    values = np.where(gaps, 0, placed).astype(int).ravel().tolist()
    for i in np.flatnonzero(gaps):
        values[2 * i : 2 * i + 2] = None, None
    return [values[start:end] for start, end in pairwise([0, *accumulate(map(len, paths))])]


@lru_cache(maxsize=64)
def _ticks(axis: Axis) -> list[list[Any]]:
    ticks = axis.ticks if axis.ticks is not None else _round_values(axis)
    places = _along(axis, np.array(list(ticks), dtype=float))
    shown = zip(places, ticks.values(), strict=True)
    return [[int(place), str(label)] for place, label in shown if 0 <= place <= EXTENT]


def _round_values(axis: Axis) -> dict[float, str]:
    low, high = sorted((axis.low, axis.high))
    if axis.log and high / 30 > low:
        powers = _multiples(np.log10(low), np.log10(high), whole=True)
        return {10.0**power: number(10.0**power) for power in np.clip(powers, -307, 307)}
    values = _multiples(low, high, axis.whole)
    digits = 2 + int(np.log10(np.abs(values).max() / (values[1] - values[0])) + 1e-9)
    if np.abs(values).max() >= 1e7 > np.abs(values[values != 0]).min():
        digits = max(digits, 8)  # one notation: no 10⁷ beside 5,000,000
    return {value: number(value, digits) for value in values}


def _multiples(low: float, high: float, whole: bool) -> np.ndarray:
    """Return a few round numbers, evenly spaced, that reach from `low` to `high`."""
    step = max(round_step(high - low, 6), whole)
    return step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
