"""A reader's own steps, played beside the book's."""

import json
import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, squareform

import mlcourse as ml
from mlcourse.widgets.encoding import playable
from mlcourse.widgets.scenes import yours


def irls(beta, X, y, sign=1):
    pi = 1 / (1 + np.exp(-X @ beta))
    return beta + sign * np.linalg.inv(X.T @ np.diag(pi * (1 - pi)) @ X) @ X.T @ (y - pi)


def descent(rate):
    return lambda beta, X, y: beta - rate * X.T @ (ml.sigmoid(X @ beta) - y)


def centres(average):
    return lambda X, labels, k: [average(X[labels == j], axis=0) for j in range(k)]


def in_place(beta, X, y):
    beta[:] = irls(beta, X, y)
    return beta


def nearest(X, centroids):
    return list(cdist(X, centroids).argmin(axis=1))


def chances(power):
    def of_rows(X, chosen):
        weights = cdist(X, chosen).min(axis=1) ** power
        return weights / weights.sum()

    return of_rows


def average(D, sizes, a, b):
    return (sizes[a] * D[a] + sizes[b] * D[b]) / (sizes[a] + sizes[b])


RIGHT = [
    lambda: yours.kmeans(nearest, centres(np.mean)),
    lambda: yours.plus_plus(chances(2), book=chances(2)),
    lambda: yours.newton(lambda f, x: (x * f.hessian(x) - f.gradient(x)) / f.hessian(x)),
    lambda: yours.logistic(irls),
    lambda: yours.logistic(descent(0.05), book=descent(0.05)),
    lambda: yours.logistic(in_place),
    lambda: yours.dbscan(lambda X, eps, m: (cdist(X, X) <= eps).sum(axis=1) >= m),
    lambda: yours.linkage(average, book=average),
]
WRONG = [
    (lambda: yours.kmeans(lambda X, C: cdist(X, C).argmax(axis=1), centres(np.mean)), 1),
    (lambda: yours.kmeans(nearest, centres(np.median)), 2),
    (lambda: yours.kmeans(nearest, lambda X, labels, k: np.full((k, 2), np.nan)), 2),
    (lambda: yours.plus_plus(chances(0), book=chances(2)), 0),
    (lambda: yours.newton(lambda f, x: x - f.gradient(x)), 1),
    (lambda: yours.logistic(lambda beta, X, y: irls(beta, X, y, -1)), 1),
    (lambda: yours.logistic(descent(-0.05), book=descent(0.05)), 1),
    (lambda: yours.dbscan(lambda X, eps, m: (cdist(X, X) <= eps).sum(axis=1) > m), 1),
    (lambda: yours.linkage(lambda D, sizes, a, b: (D[a] + D[b]) / 2, book=average), 5),
]
# What is true of the book's code, and need not be of a reader's.
CLAIMS = "nearest|nearer|mean of|on average|quadratic|parabola|Newton|jump|Stalled|no minimum|Try "


@pytest.mark.parametrize("play", RIGHT)
def test_a_right_step_in_another_style_is_the_books_run(play):
    scene, looks_right = play()
    assert looks_right and "the same as the book's" in scene.remark
    assert not re.search(CLAIMS, " ".join(scene.captions))
    assert len(scene.captions) == len(scene.steps)


@pytest.mark.parametrize(("play", "frame"), WRONG)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_wrong_step_opens_where_it_first_parts_from_the_books(play, frame):
    scene, looks_right = play()
    assert not looks_right and f"at frame {frame}." in scene.remark
    assert scene.captions[frame] not in scene.remark
    assert json.loads(json.dumps(playable("", scene), allow_nan=False))["step"] == frame
    assert not re.search(CLAIMS, " ".join(scene.captions))


@pytest.mark.parametrize(("rate", "ending"), [(4 / 60, "is the minimum"), (0.001, "without reach")])
def test_gradient_descent_is_told_whether_it_arrived_and_has_none_of_newtons_marks(rate, ending):
    scene, _ = yours.logistic(descent(rate), book=descent(4 / 60))
    assert ending in scene.captions[-1]
    legends = {str(mark.legend) for panel in scene.panels for mark in panel.marks}
    assert "path" in legends and not legends & {"quadratic", "jump", "weight"}


def test_a_caption_gives_the_readers_own_numbers():
    scene, _ = yours.newton(lambda f, x: x - 1)
    assert scene.captions[1] == f"Step 1: x = 2, and f is {16 - 3 * np.log(2):.4f}."


@pytest.mark.parametrize(
    ("merged_row", "method"),
    [(average, "average"), (lambda D, sizes, a, b: np.minimum(D[a], D[b]), "single")],
)
def test_the_merges_drawn_are_those_of_the_readers_linkage(merged_row, method):
    tables = []
    scene, _ = yours.linkage(lambda *D: tables.append(D[0]) or merged_row(*D), book=average)
    expected = linkage(squareform(tables[0]), method)
    assert np.allclose(np.array(scene.steps[1:])[:, 2:], expected[:, 2:])
