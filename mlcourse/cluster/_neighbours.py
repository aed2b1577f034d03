"""Who is within eps of whom, found without listing every such pair.

With a large eps there are nearly n² pairs, so every question here asks for the few nearest
points instead. That buys memory and time that do not grow with eps.
"""

import numpy as np
import scipy

from ..core import Codes, Matrix
from ._search import nearest

LINKS = 6  # how many of its nearest other points each point is linked to at first


class Neighbourhoods:
    """The core points of X, and the core point that each other point belongs to.

    Attributes
    ----------
    points : ndarray
        The distinct rows, sorted so that nothing depends on the order they came in.
    position : ndarray
        Where each row of X is in `points`.
    core : ndarray
        Whether each point has `min_points` within eps, itself included.
    owner : ndarray
        Each point's nearest core point within eps, the first in a tie: itself if it is core,
        and −1 for noise.
    """

    def __init__(self, X: Matrix, eps: float, min_points: int) -> None:
        self.eps = eps
        self.points, self.position, pool = distinct_points(X, copies=min_points)
        ranks = [*range(2, LINKS + 2), min_points]
        _, found = self._ranked(pool, np.arange(len(self.points)), ranks)
        self.links, self.core = found[:, :-1], found[:, -1] >= 0
        self.owner = np.arange(len(self.points))
        cores, others = self.owner[self.core], self.owner[~self.core]
        gaps, found = self._ranked(cores, others, [1, 2])
        self.owner[others] = found[:, 0]
        tied = others[(found[:, 1] >= 0) & (gaps[:, 0] == gaps[:, 1])]
        if len(tied):  # they have fewer than min_points neighbours, so list them all
            gaps, found = self._ranked(cores, tied, [*range(1, min_points)])
            self.owner[tied] = np.where(gaps == gaps[:, :1], found, cores[-1]).min(axis=1)

    def groups(self) -> Codes:
        """Number the points so that two core points match if a chain of core points joins them."""
        linked = self.core[:, None] & self.core[self.links] & (self.links >= 0)
        group = components(len(self.points), np.nonzero(linked)[0], self.links[linked])
        # A link can be missing only between two points that both had more neighbours than links.
        crowded = np.flatnonzero(self.core & (self.links[:, -1] >= 0))
        # Every missing link has an end outside the largest group.
        starts = crowded[group[crowded] != np.bincount(group).argmax()]
        while True:
            crowded = crowded[self._nearest(starts, crowded) >= 0]  # where a link could be hiding
            starts, ends = self._bridges(crowded, group[crowded])
            if len(starts) == 0:
                return group
            group = components(group.max() + 1, group[starts], group[ends])[group]

    def _bridges(self, members: Codes, group: Codes) -> tuple[Codes, Codes]:
        """Find pairs within eps in different groups. Of any such pair, one point starts a bridge.

        The numbers of two groups differ in some binary digit, so one search for each digit, from
        the points with a 1 there to those with a 0, tries every pair of groups.
        """
        number = np.unique(group, return_inverse=True)[1]
        partner = np.full(len(members), -1)
        for digit in range(int(number.max(initial=0)).bit_length()):
            one = (number >> digit) % 2 == 1
            asking = one & (partner < 0)
            partner[asking] = self._nearest(members[~one], members[asking])
        return members[partner >= 0], partner[partner >= 0]

    def _nearest(self, sources: Codes, targets: Codes) -> Codes:
        """For each target, the nearest source within eps, or −1."""
        return self._ranked(sources, targets, [1])[1][:, 0]

    def _ranked(self, sources: Codes, targets: Codes, ranks: list[int]) -> tuple[Matrix, Codes]:
        among, around = self.points.take(sources, axis=0), self.points.take(targets, axis=0)
        gaps, found = nearest(among, around, ranks, self.eps)
        return gaps, np.append(sources, -1)[found]


def components(n: int, starts: Codes, ends: Codes) -> Codes:
    """Number the connected groups of n nodes, given a link from each start to its end."""
    graph = scipy.sparse.coo_array((np.ones(len(starts)), (starts, ends)), shape=(n, n))
    return scipy.sparse.csgraph.connected_components(graph, directed=False)[1].astype(np.intp)


def distinct_points(X: Matrix, copies: int) -> tuple[Matrix, Codes, Codes]:
    """Return the distinct rows in sorted order, each row's position among them, and a pool.

    The pool lists each point as often as it occurs, up to so many copies. More would change no
    answer, and a KD-tree cannot split equal points, so it would compare each with all the rest.
    """
    order = X[:, 0].argsort()
    if not np.diff(X[order, 0]).all():  # the first column does not settle the order
        order = np.lexsort(X.T[::-1])
    X = X.take(order, axis=0)
    new = np.append(True, (X[1:] != X[:-1]).any(axis=1))
    position = np.empty_like(order)
    position[order] = new.cumsum() - 1
    counts = np.minimum(np.bincount(position), min(copies, len(X)))
    return X[new], position, np.repeat(np.arange(len(counts)), counts)
