"""Euclidean distances between rows, on which all the clustering rests.

Differences are taken as floats, because in the type that pixels have, `uint8`, 0 − 10 is 246.
"""

import numpy as np

from . import Matrix, Vector


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Return ‖a − b‖², with a row for each row a of A and a column for each row b of B."""
    squares = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T, strict=True):  # one coordinate at a time
        squares += np.subtract(a[:, None], b, dtype=float) ** 2
    return squares


def distances(X: Matrix, x: Vector) -> Vector:
    """Return the distance from each row of X to the point x."""
    return np.sqrt((np.subtract(X, x, dtype=float) ** 2).sum(axis=1))
