"""Seeded clouds of points that show where each clustering method works and where it fails."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from .._base.arguments import one_of, whole_number
from ..core import Matrix

Groups = dict[int, Matrix]  # the points of each true group; group −1 is noise


def make_shape(name: str, n: int = 300, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Draw n points of one of `SHAPES`, and their true groups (noise is −1).

    Every shape lies within about −3 to 3 on both axes, and its rows are in random order.

    Examples
    --------
    >>> import mlcourse as ml
    >>> X, groups = ml.datasets.make_shape("moons", n=100)
    >>> list(X.columns), groups.value_counts().sort_index().to_dict()
    (['x1', 'x2'], {0: 50, 1: 50})
    """
    draw = _DRAW[one_of(name, "name", SHAPES)]
    n = whole_number(n, "n", low=10)
    rng = np.random.default_rng(whole_number(seed, "seed", low=0))
    groups = draw(n, rng)
    points = np.vstack(list(groups.values()))
    labels = np.repeat(list(groups), [len(group) for group in groups.values()])
    order = rng.permutation(n)
    return pd.DataFrame(points[order], columns=["x1", "x2"]), pd.Series(labels[order], name="group")


def _sizes(n: int, shares: list[int]) -> list[int]:
    ends = np.rint(n * np.cumsum(shares) / sum(shares)).astype(int)
    return np.diff(ends, prepend=0).tolist()


def _clouds(
    n: int, rng: Generator, centres: ArrayLike, spreads: list[float], shares: list[int]
) -> Groups:
    parts = zip(np.asarray(centres), spreads, _sizes(n, shares), strict=True)
    return {j: rng.normal(centre, sd, (size, 2)) for j, (centre, sd, size) in enumerate(parts)}


def _arc(n: int, rng: Generator, radius: float, turns: float) -> Matrix:
    angle = 2 * np.pi * turns * (np.arange(n) + rng.random(n)) / n  # even, so that no gap opens
    return radius * np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.1, (n, 2))


def _blobs(n: int, rng: Generator) -> Groups:
    centres = [(-1.9, 1.6), (-1.6, -1.1), (1.6, 1.1), (1.9, -1.6)]
    return _clouds(n, rng, centres, [0.32] * 4, [1] * 4)


def _unequal_sizes(n: int, rng: Generator) -> Groups:
    centres = [(-0.9, 0), (2.3, 0.75), (2.3, -0.75)]
    return _clouds(n, rng, centres, [0.75, 0.18, 0.18], [8, 1, 1])


def _unequal_densities(n: int, rng: Generator) -> Groups:
    centres = [(-1.0, 0), (2.2, 0.45), (2.2, -0.45)]
    return _clouds(n, rng, centres, [0.85, 0.12, 0.12], [1, 1, 1])


def _stretched(n: int, rng: Generator) -> Groups:
    along, across = np.array([[0.8, 0.6], [-0.6, 0.8]])
    return {
        j: np.outer(np.linspace(-2.6, 2.6, size), along)
        + rng.normal(1.1 * (j - 1) * across, 0.11, (size, 2))
        for j, size in enumerate(_sizes(n, [1, 1, 1]))
    }


def _moons(n: int, rng: Generator) -> Groups:
    upper, lower = (_arc(size, rng, 1.8, 0.5) - (0.9, 0.45) for size in _sizes(n, [1, 1]))
    return {0: upper, 1: -lower}


def _rings(n: int, rng: Generator) -> Groups:
    inner, outer = _sizes(n, [1, 2])
    return {0: _arc(inner, rng, 1.0, 1), 1: _arc(outer, rng, 2.5, 1)}


def _noisy_moons(n: int, rng: Generator) -> Groups:
    signal, noise = _sizes(n, [9, 1])
    return _moons(signal, rng) | _uniform(noise, rng)


def _uniform(n: int, rng: Generator) -> Groups:
    return {-1: rng.uniform(-3, 3, (n, 2))}


_DRAW: dict[str, Callable[[int, Generator], Groups]] = {
    "blobs": _blobs,
    "unequal sizes": _unequal_sizes,
    "unequal densities": _unequal_densities,
    "stretched": _stretched,
    "moons": _moons,
    "rings": _rings,
    "noisy moons": _noisy_moons,
    "uniform": _uniform,
}
SHAPES = tuple(_DRAW)
