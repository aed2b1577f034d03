"""Nearest neighbours: by a KD-tree with few columns, and by trying every pair with many.

It buys about n log n operations in place of n² with few columns, and a matrix product in place of
differences with many.
"""

import numpy as np
import scipy

from .._base.blocks import blocks
from ..core import Codes, Matrix, Vector

MAX_TREE_COLUMNS = 12  # with more, a tree rules out too few points to pay its way


def nearest(
    sources: Matrix, targets: Matrix, ranks: list[int], eps: float = np.inf
) -> tuple[Matrix, Codes]:
    """For each target, find the sources of these ranks by distance, where 1 is the nearest.

    Returns the distances and the sources' positions, with a column for each rank. The position
    is −1 where there is no such source at distance ≤ eps.
    """
    distances = np.full((len(targets), len(ranks)), np.inf)
    found = np.full(distances.shape, -1)
    possible = [j for j, rank in enumerate(ranks) if rank <= len(sources)]
    if possible and len(targets):
        search = _by_tree if sources.shape[1] <= MAX_TREE_COLUMNS else _by_every_pair
        # Both work with squares, which round differently, so they look a little beyond eps.
        limit = max(eps * (1 + 1e-9), 1e-160)
        ranks = [ranks[j] for j in possible]
        distances[:, possible], found[:, possible] = search(sources, targets, ranks, limit)
    found[distances > eps] = -1
    return distances, found


def _by_tree(
    sources: Matrix, targets: Matrix, ranks: list[int], limit: float
) -> tuple[Matrix, Codes]:
    tree = scipy.spatial.KDTree(sources, leafsize=8 * sources.shape[1], balanced_tree=False)
    return tree.query(targets, ranks, distance_upper_bound=limit)


def _by_every_pair(
    sources: Matrix, targets: Matrix, ranks: list[int], limit: float
) -> tuple[Matrix, Codes]:
    distances = np.full((len(targets), len(ranks)), np.inf)
    found = np.full(distances.shape, -1)
    k = max(ranks)
    for rows in blocks(len(targets), len(sources), least=128):
        block = targets[rows]
        # The quick squares give a short list. Any k sources bound the k-th nearest from above.
        squares = squares_by_product(block, sources)
        some = squares[:, :: max(1, min(4, len(sources) // (16 * k)))]
        bound = np.minimum(np.partition(some, k - 1)[:, k - 1], limit * limit)
        i, j = np.divmod(np.flatnonzero(squares <= (1 + 1e-8) * bound[:, None]), len(sources))
        # Differences give the distances on that list, to be ranked for each target.
        exact = np.sqrt(_squares_of_pairs(block, i, sources, j))
        order, counts = np.lexsort((exact, i)), np.bincount(i, minlength=len(block))
        row, column = np.nonzero(counts[:, None] >= ranks)
        pick = order[(counts.cumsum() - counts)[row] + np.take(ranks, column) - 1]
        distances[rows][row, column], found[rows][row, column] = exact[pick], j[pick]
    return distances, found


def squares_by_product(A: Matrix, B: Matrix) -> Matrix:
    """Return the squared distances to about ten digits, faster, as ‖a‖² − 2a·b + ‖b‖².

    That sum cancels when a is much closer to b than to the origin. So the origin moves into A,
    and the entries that still lose too many digits are done again from their differences.
    """
    a = A - A[0]
    aa = np.einsum("ij,ij->i", a, a)
    right = np.ones((len(B), B.shape[1] + 2))  # a row (1, b, ‖b‖²) for each row of B
    b = np.subtract(B, A[0], out=right[:, 1:-1])
    right[:, -1] = np.einsum("ij,ij->i", b, b)
    squares = np.column_stack([aa, -2 * a, np.ones(len(a))]) @ right.T
    i, j = np.divmod(np.flatnonzero(squares <= 1e-5 * aa[:, None]), len(B))
    squares[i, j] = _squares_of_pairs(A, i, B, j)
    return squares


def _squares_of_pairs(A: Matrix, i: Codes, B: Matrix, j: Codes) -> Vector:
    """Return ‖a − b‖² for the listed pairs of rows, A[i] with B[j]."""
    squares = np.empty(len(i))
    for part in blocks(len(i), A.shape[1]):
        differences = A.take(i[part], axis=0) - B.take(j[part], axis=0)
        squares[part] = np.einsum("ij,ij->i", differences, differences)
    return squares
