from types import SimpleNamespace

from scipy.cluster.hierarchy import linkage

import mlcourse as ml
from tests.steppers import Case
from tests.widgets.examples import arrests

SIX = [[0, 1], [1, 1], [1, 3], [4, 4], [7, 2], [8, 3]]


def levels(X, method):
    heights = [0, *linkage(X, method)[:, 2]]
    return [SimpleNamespace(k=len(X) - t, height=h) for t, h in enumerate(heights)][-30:]


def numbers(level):
    return [level.height, level.k] if level.k > 1 else [level.height]


CASES = {
    "every merge": Case(
        lambda: ml.widgets.hierarchical_stepper(SIX, linkage="single"),
        lambda: levels(SIX, "single"),
        numbers,
    ),
    "the last merges": Case(
        lambda: ml.widgets.hierarchical_stepper(arrests(), linkage="ward"),
        lambda: levels(arrests(), "ward"),
        numbers,
    ),
}
