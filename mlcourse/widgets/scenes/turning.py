"""A direction that turns in a plane, with its angle in degrees."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...core import Matrix, Vector
from ..scene import Axis
from ..wording import fixed

SNAP = 1.2  # degrees within which a dragged direction lands on a marked one


def unit(angles: ArrayLike) -> Matrix:
    """Return the unit vector at each angle, in rows."""
    radians = np.radians(angles)
    return np.column_stack([np.cos(radians), np.sin(radians)])


def angle_of(x: Vector) -> float:
    """Return the angle of the line through x, from 0 up to 180."""
    angle = float(np.degrees(np.arctan2(x[1], x[0])))
    whole = float(round(angle))  # 45.000000000001 would become a second stop beside 45
    return (whole if abs(angle - whole) < 1e-9 else angle) % 180


def pointed(xy: Vector, marked: Iterable[float]) -> float:
    """Return the angle of a point in whole degrees, or a marked angle that is close to it."""
    angle = float(np.degrees(np.arctan2(xy[1], xy[0])))
    near = [other for other in marked if abs((other - angle + 180) % 360 - 180) < SNAP]
    return float(near[0] if near else round(angle)) % 360


def stops(every: int, last: int, marked: Iterable[float], by_hand: Iterable[float] = ()) -> Vector:
    """Return evenly spaced angles from 0 to `last`, the marked ones and the reader's, in order."""
    angles = np.array([*range(0, last + 1, every), *marked], dtype=float)
    return np.unique([*angles, *(own for own in by_hand if abs(angles - own).min() > 1e-5)])


def degrees(angle: float) -> str:
    """Write an angle, as in 45° or 26.6°."""
    return fixed(angle, 0 if angle.is_integer() else 1) + "°"


def angle_axis(label: str, last: int) -> Axis:
    """Return an axis from 0 to `last`, with a tick at each quarter of the way."""
    ticks = {angle: degrees(angle) for angle in np.linspace(0, last, 5).tolist()}
    return Axis(label, -0.03 * last, 1.03 * last, ticks=ticks)


def denoised(value: float, scale: float) -> float:
    """Return 0 for a value that is only rounding error beside `scale`."""
    return float(value) if abs(value) > 1e-10 * scale else 0.0
