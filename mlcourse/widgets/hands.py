"""What a reader can do to a panel by hand: drag its handles, and press on it with a tool."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

ByHand: TypeAlias = Mapping[str, Any]  # the arrays that the reader has dragged or painted, by name
UNTOUCHED: ByHand = {}


@dataclass(frozen=True, eq=False)
class Move:
    """What the reader has just done with a handle or a tool.

    Attributes
    ----------
    path
        Where the pointer has been since the last move, in data units.
    item, step
        Which of the handle's points is held, and the frame on show.
    """

    path: np.ndarray
    item: int
    step: int

    @property
    def xy(self) -> np.ndarray:
        """Where the pointer is."""
        return self.path[-1]


@dataclass(frozen=True, eq=False)
class Handle:
    """Points that can be dragged, on a panel with linear axes.

    Attributes
    ----------
    act
        Returns what a move changes, as named arrays; None drops one. The scene's function is then
        called again with all such changes as `by_hand`. One that is named after a control stands
        in for that control's option.
    small
        Whether the points are many, and lightly ringed.
    holds
        Whether the axes depend on the points. If so, the scene's function is also given `held`,
        the two axes to keep while the drag lasts.
    shown, decimals
        How many of the pointer's coordinates are the value being set, and are written beside it;
        and to how many decimals, if `act` rounds them.
    scale
        For one point on an x axis that zooms: its x, and how much of the axis a drag should cover.
        From a frame that is far wider or leaves the point out, a drag gets an axis of that length,
        and `held` has None for the y axis.
    """

    name: str
    xy: Any
    act: Callable[[Move], ByHand]
    small: bool = False
    holds: bool = False
    shown: int = 2
    decimals: int | None = None
    scale: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Tool:
    """A button that makes a press anywhere on a panel act; with `stroke`, all along a drag."""

    name: str
    act: Callable[[Move], ByHand]
    stroke: bool = False
