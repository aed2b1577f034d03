"""Checks for the assignment on k-medians, minimax linkage and recommendation."""

import numpy as np

from mlcourse.classroom.probing import Answer, call, close, expect, numbers, pair, require
from mlcourse.classroom.verdicts import self_check

POSITIONS = np.array([31.0, 0.0, 1.0, 3.5, 8.0, 19.5, 14.25])
D = np.abs(POSITIONS[:, None] - POSITIONS)
BASKETS = [[0], [0, 1], [1], [0], [2], [4]]
SHOWN = np.array([np.isin(range(5), items) for items in BASKETS])
HIDDEN = np.array([2, 3, 0, 4, 1, 3])


@self_check("clustering.nearest")
def nearest(answer: Answer) -> None:
    X = np.array([[0.0, 0.0], [2.0, 3.0], [9.0, 1.0], [-4.0, 8.0], [4.0, -1.0]])
    centres = np.array([[2.0, 2.0], [3.0, 0.0], [-3.0, 6.0]])
    expected = np.array([1, 0, 1, 2, 1])
    slips = {
        "You used Euclidean distance. Add up the absolute differences.": [0, 0, 1, 2, 1],
        "The differences cancel. Take their absolute values before you add.": [0, 0, 0, 0, 0],
        "These are the farthest centres.": [2, 2, 2, 1, 2],
        "Number the centres from 0.": expected + 1,
    }
    expect(call(answer, X, centres), expected, "the labels", slips)
    wider = call(answer, np.c_[0 * expected, X], np.c_[np.zeros(3), centres])
    expect(wider, expected, "the labels with three columns")
    tied = call(answer, np.array([[2.5, 1.0]]), centres)
    expect(tied, [0], "the labels", {"In a tie, choose the centre that comes first.": [1]})


@self_check("clustering.medians")
def medians(answer: Answer) -> None:
    X = np.array([[0.0, 9.0], [1.0, 2.0], [5.0, 5.0], [8.0, 1.0], [6.0, 7.0]])
    labels = np.array([0, 0, 1, 0, 1])
    centres = np.array([[1.0, 1.0], [6.0, 6.0], [20.0, 30.0]])
    slips = {"These are means. Take the median of each column.": [[3, 4], [5.5, 6]]}
    expect(call(answer, X, labels, centres[:2]), [[1, 2], [5.5, 6]], "the centres", slips)
    got = numbers(
        call(answer, X, 2 * labels, centres[[0, 2, 1]]), None, "an empty cluster's centre"
    )
    require(
        got.shape == (3, 2) and close(got[1], centres[2]),
        "An empty cluster must keep its old centre, in its own row.",
    )
    whole = call(answer, X.astype(int), labels, centres[:2].astype(int))
    slips = {"With integer input, a median of 5.5 is cut to 5. Use floats.": [[1, 2], [5, 6]]}
    expect(whole, [[1, 2], [5.5, 6]], "the centres", slips)


@self_check("clustering.alternate")
def alternate(answer: Answer) -> None:
    # A scripted run: the centres count the updates, and the labels settle after the 24th.
    script = 1 - np.tri(25, 26, dtype=int)
    calls = iter(range(1000))

    def assign(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
        require(next(calls, None) is not None, "Your loop does not stop when the labels do.")
        return script[min(int(centres[0, 0]), 24)].copy()

    def update(X: np.ndarray, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
        return np.full((2, 1), float(np.sum(np.asarray(labels) == 0)))

    result = call(answer, np.arange(26.0)[:, None], np.zeros((2, 1)), assign, update)
    centres, labels = pair(result, "the centres, then the labels")
    centres = numbers(centres, (2, 1), "the centres (the first thing returned)")
    labels = numbers(labels, (26,), "the labels")
    require(
        close(labels, script[-1]) and close(centres, 25),
        "You stopped too soon, or did not use the `assign` and `update` that are given. "
        "Go on until an update, followed by an assignment, changes no label.",
    )


@self_check("clustering.hit_rate")
def hit_rate(answer: Answer) -> None:
    scores = np.tile([0.9, 0.7, 0.5, 0.3, 0.1], (len(HIDDEN), 1))
    scores[-1] = scores[-1, ::-1]
    expected = 0.8333333
    slips = {
        "You recommended items that are already in the basket.": 0.5,
        "You recommended the lowest scores.": 0.3333333,
        "This is the number of hits. Divide by the number of questions.": expected * len(HIDDEN),
        "Give a fraction, not a percentage.": expected * 100,
    }
    expect(call(answer, scores, SHOWN, HIDDEN, 2), expected, "the hit rate", slips)
    expect(call(answer, scores, SHOWN, HIDDEN, 1), 0.3333333, "the hit rate with top=1")
    negative = call(answer, scores - 1, SHOWN, HIDDEN, 2)
    require(
        close(numbers(negative, (), "the hit rate"), expected),
        "Scores may be negative, so a score of 0 does not rule an item out. Use -np.inf.",
    )


@self_check("clustering.minimax")
def minimax(answer: Answer) -> None:
    members = [6, 1, 4, 2, 3]
    radius, prototype = pair(call(answer, D, members), "the radius, then the prototype")
    slips = {
        "This is the largest distance in the cluster, as in complete linkage.": 14.25,
        "You took the smallest distance first, and each member is at 0 from itself.": 0,
        "Only the distances between members count.": 16.75,
    }
    expect(radius, 8.0, "the radius", slips)
    slips = {
        "That is a position in `members`. Return the row number in D.": 2,
        "That member has the least total distance, not the least maximum.": 3,
    }
    expect(prototype, 4, "the prototype", slips)
    expect(call(answer, D, [5]), [0, 5], "the result for the single member 5")


@self_check("clustering.agglomerate")
def agglomerate(answer: Answer) -> None:
    positions = np.array([22, 20, 2, 15, 32, 34, 19])
    calls = iter(range(20_000))

    def total_distance(members: list[int]) -> float:
        require(next(calls, None) is not None, "Your loop does not stop.")
        chosen = positions[list(members)]
        return np.abs(chosen[:, None] - chosen).sum()

    for k, expected in [
        (7, range(7)),
        (6, [0, 1, 2, 3, 4, 5, 1]),
        (4, [0, 0, 1, 2, 3, 3, 0]),
        (2, [0, 0, 1, 1, 0, 0, 0]),
    ]:
        labels = numbers(call(answer, 7, k, total_distance), (7,), "the labels")
        found = len(set(labels))
        require(found == k, f"Asked for {k} clusters, you made {found}.")
        require(
            np.array_equal(labels[:, None] == labels, np.equal.outer(expected, expected)),
            f"The {k} clusters are not the right ones. At every step, try all the pairs of "
            "clusters, and merge the pair whose union has the lowest cost.",
        )
