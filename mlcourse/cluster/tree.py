"""Read a tree of merges: cut it, and lay it out as a dendrogram. It needs only NumPy.

A tree has a row (left, right, height, size) for each merge, as SciPy's `linkage` gives it.
Nodes 0 to n − 1 are the rows of the table, and merge t makes node n + t.
"""

import numpy as np

from ..core import Codes, Mask, Matrix


def cut_tree(tree: Matrix, kept: Mask) -> Codes:
    """Make only the merges that are kept, and return the top node of each row's cluster."""
    n, children = len(tree) + 1, tree[:, :2].astype(int).tolist()
    top = list(range(2 * n - 1))
    for t in np.flatnonzero(kept)[::-1].tolist():  # from the root down
        left, right = children[t]
        top[left] = top[right] = top[n + t]
    return np.array(top[:n])


def dendrogram(tree: Matrix, k: int | None = None) -> tuple[Codes, Matrix]:
    """Lay out the top of a tree, down to k clusters or else to the rows, so that no lines cross.

    Returns the leaves' nodes, which stand at x = 0, 1, … and height 0, and for each of the last
    k − 1 merges the four corners of its bracket.
    """
    n, children = len(tree) + 1, tree[:, :2].astype(int).tolist()
    first = n - (k or n)  # the first merge to be drawn
    leaves, waiting = [], [2 * n - 2]
    while waiting:
        node = waiting.pop()
        if node < n + first:
            leaves.append(node)
        else:
            waiting += reversed(children[node - n])  # so that the left one comes next

    place = {node: (float(x), 0.0) for x, node in enumerate(leaves)}
    brackets = np.zeros((len(leaves) - 1, 4, 2))
    for t in range(first, n - 1):
        (x, y), (u, v), height = place[children[t][0]], place[children[t][1]], tree[t, 2]
        brackets[t - first] = (x, y), (x, height), (u, height), (u, v)
        place[n + t] = (x + u) / 2, height
    return np.array(leaves), brackets
