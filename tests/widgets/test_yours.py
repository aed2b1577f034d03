"""A reader's own steps, played beside the book's."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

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


RIGHT = [
    lambda: yours.kmeans(lambda X, C: list(cdist(X, C).argmin(axis=1)), centres(np.mean)),
    lambda: yours.newton(lambda f, x: (x * f.hessian(x) - f.gradient(x)) / f.hessian(x)),
    lambda: yours.logistic(irls),
    lambda: yours.logistic(descent(0.05), book=descent(0.05)),
    lambda: yours.logistic(in_place),
    lambda: yours.dbscan(lambda X, eps, m: (cdist(X, X) <= eps).sum(axis=1) >= m),
]
WRONG = [
    (lambda: yours.kmeans(assign=lambda X, C: cdist(X, C).argmax(axis=1)), 1),
    (lambda: yours.kmeans(update=centres(np.median)), 2),
    (lambda: yours.kmeans(update=lambda X, labels, k: np.full((k, 2), np.nan)), 2),
    (lambda: yours.newton(lambda f, x: x - f.gradient(x)), 0),
    (lambda: yours.logistic(lambda beta, X, y: irls(beta, X, y, -1)), 1),
    (lambda: yours.logistic(descent(-0.05), book=descent(0.05)), 1),
    (lambda: yours.dbscan(lambda X, eps, m: (cdist(X, X) <= eps).sum(axis=1) > m), 1),
]


@pytest.mark.parametrize("play", RIGHT)
def test_a_right_step_in_another_style_is_the_books_run(play):
    assert "the same as the book's" in play().remark


@pytest.mark.parametrize(("play", "frame"), WRONG)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_wrong_step_opens_where_it_first_parts_from_the_books(play, frame):
    scene = play()
    assert scene.opening == frame and f"at frame {frame}." in scene.remark
    assert json.loads(json.dumps(playable("", scene), allow_nan=False))["step"] == frame
    assert not any(claim in caption for claim in yours.NEUTRAL for caption in scene.captions)
