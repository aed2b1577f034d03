"""Shapes that scenes draw: contours, hulls, and the regions where a score is largest."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core import Matrix, Vector
from ..scene import Axis

Polygon = list[tuple[float, float]]  # so few numbers are quicker without NumPy


def surface(f: Callable[[Vector], float], x: Axis, y: Axis, size: int = 41) -> Matrix:
    """Return f on a grid over two axes, with a row for each y."""
    return np.array([[f(np.array([u, v])) for u in x.grid(size)] for v in y.grid(size)])


def contours(z: Matrix, x: Axis, y: Axis, levels: Sequence[float] | Vector) -> list[Matrix]:
    """Return the lines along which a `surface` takes the given values."""
    import contourpy  # only here, since most scenes need none and a browser feels each import

    tracer = contourpy.contour_generator(x.grid(z.shape[1]), y.grid(z.shape[0]), z)
    return [np.asarray(line) for level in levels for line in tracer.lines(level)]


def box(x: Axis, y: Axis) -> Matrix:
    """Return the corners of a panel."""
    return np.array([(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)])


def winning_regions(slopes: Matrix, intercepts: Vector, within: Matrix) -> list[Matrix]:
    """Cut a convex polygon into the parts where each slopes[j] · xy + intercepts[j] is largest."""
    planes = np.column_stack([slopes, intercepts])
    regions = []
    for plane in planes:
        corners = within.tolist()
        for a, b, c in (plane - planes).tolist():
            corners = _clipped(corners, [a * u + b * v + c for u, v in corners])
        polygon = np.reshape(corners, (-1, 2))
        around = polygon - polygon.mean(axis=0) if corners else polygon
        regions.append(polygon[np.argsort(np.arctan2(around[:, 1], around[:, 0]))])
    return regions


def voronoi_cells(centroids: Matrix, within: Matrix) -> list[Matrix]:
    """Cut a convex polygon into the parts that are nearest to each centroid."""
    origin = centroids[0]  # measured from here, the squares below lose no digits
    near = centroids - origin
    cells = winning_regions(2 * near, -np.sum(near**2, axis=1), within - origin)
    return [cell + origin for cell in cells]


def hull(xy: Matrix) -> Matrix:
    """Return the corners of the smallest convex polygon around some points."""

    def side(points: Polygon) -> Polygon:
        chain: Polygon = []
        for x, y in points:
            while len(chain) > 1:  # drop corners until the chain turns left
                (a, b), (c, d) = chain[-2:]
                if (c - a) * (y - b) > (d - b) * (x - a):
                    break
                chain.pop()
            chain.append((x, y))
        return chain[:-1]

    ordered = sorted({(x, y) for x, y in xy.tolist()})
    return np.reshape(side(ordered) + side(ordered[::-1]) or ordered, (-1, 2))


def _clipped(corners: Polygon, margin: list[float]) -> Polygon:
    """Return the part of a convex polygon where a linear margin is not negative."""
    kept = []
    for i, (x, y) in enumerate(corners):
        if (margin[i - 1] < 0) != (margin[i] < 0):
            share, (u, v) = margin[i - 1] / (margin[i - 1] - margin[i]), corners[i - 1]
            kept.append((u + share * (x - u), v + share * (y - v)))
        if margin[i] >= 0:
            kept.append((x, y))
    return kept
