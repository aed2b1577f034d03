"""Play the steps that a reader has written, and say where their run first parts from the book's.

Each picture has a small table of its own. Its scene is imported when it is wanted, since a browser
feels each import.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ...core import Codes, Matrix, Vector
from ...core.objective import Method, Objective, Step
from ..scene import Scene
from .view import View

Function = Callable[..., Any]
# What captions say of the book's code, and what can be said of any code.
NEUTRAL = {
    "joins its nearest centroid": "is given a cluster",
    "moves to the mean of its points": "moves",
    ", to a centroid that is now nearer": "",
    ", and restarted at a far point": "",
    " Each step will jump to the centre of the local quadratic.": "",
    " The jump overshot: the quadratic was a poor guide.": "",
    " Try another start.": "",
}


def kmeans(
    assign: Function | None = None, update: Function | None = None, start: Function | None = None
) -> Scene:
    """Play `assign(X, centroids)`, `update(X, labels, k)` or `start(X, k, rng)`."""
    from ...core.kmeans import cluster_means, kmeans_steps, nearest_centroid
    from .kmeans import MOST_STEPS, picture

    view = _blobs()
    first = _checked(start, (3, 2))(view.X, 3, np.random.default_rng(0)) if start else view.X[:3]

    def play(assign: Function, update: Function) -> Scene:
        def labels(X: Matrix, centroids: Matrix) -> Codes:
            return np.arange(3)[_checked(assign, (len(X),))(X, centroids).astype(int)]

        steps = kmeans_steps(view.X, first, labels, _checked(update, (3, 2)))
        origin = "the rows that your code chose" if start else "three rows of one blob"
        return picture(view, list(islice(steps, MOST_STEPS)), origin, labels)

    book = play(nearest_centroid, cluster_means)
    if not (assign or update):
        return _for_show(book)
    return _compared(play(assign or nearest_centroid, update or cluster_means), book)


def newton(step: Function) -> Scene:
    """Play `step(f, x)` on x⁴ − 3 ln x."""
    from .newton import scene

    f = Objective(
        lambda x: x**4 - 3 * np.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
    )

    def play(step: Function) -> Scene:
        return scene(f, 3.0, _repeated(lambda x: _checked(step, (1,))(f, x[0])))

    return _compared(play(step), play(lambda f, x: x - f.gradient(x) / f.hessian(x)))


def logistic(step: Function, book: Function | None = None) -> Scene:
    """Play `step(beta, X, y)`, beside a plain Newton step or else `book`."""
    from ...core.logistic import log_loss_gradient, log_loss_hessian, sigmoid
    from .logistic import scene
    from .outcomes import Outcomes

    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    X = np.column_stack([np.ones(60), (x - x.mean()) / x.std(ddof=1)])
    y = (rng.random(60) < sigmoid(X @ [-0.5, 1.5])).astype(int)

    def newton_step(beta: Vector, X: Matrix, y: Any) -> Any:
        return beta - np.linalg.solve(log_loss_hessian(beta, X, y), log_loss_gradient(beta, X, y))

    best = np.zeros(2)
    for _ in range(8):
        best = newton_step(best, X, y)
    data = Outcomes(X[:, 1:], y, ["x"], "y", ["0", "1"], best.tolist(), 0.0)

    def play(step: Function) -> Scene:
        played = scene(data, "zero", _repeated(lambda beta: _checked(step, (2,))(beta, X, y)), 0.0)
        path, curve = played.panels
        marks = [mark for mark in path.marks if not (book and mark.ahead)]  # those are Newton's
        return replace(played, panels=[replace(path, marks=marks), curve])

    return _compared(play(step), play(book or newton_step))


def dbscan(core: Function) -> Scene:
    """Play `core(X, eps, min_points)`, which marks the core points."""
    from .dbscan import grow, scene

    def search(X: Matrix, eps: float, min_points: int, _: Any) -> Any:
        return grow(X, eps, min_points, _checked(core, (len(X),))(X, eps, min_points) != 0)

    view = _blobs()
    return _compared(scene(view, 0.6, 5, search=search), scene(view, 0.6, 5))


def _blobs() -> View:
    centres = np.repeat([[0, 0], [4, 0.5], [2.4, 3.2]], [40, 30, 20], axis=0)
    X = centres + np.random.default_rng(0).normal(scale=0.6, size=centres.shape)
    return View(X, ["x₁", "x₂"], ["x₁", "x₂"])


def _checked(function: Function, shape: tuple[int, ...]) -> Function:
    """Return a function that cannot change its arguments, and gives floats of a known shape."""

    def call(*arguments: Any) -> Any:
        copies = (a.copy() if isinstance(a, np.ndarray) else a for a in arguments)
        return np.array(function(*copies), dtype=float).reshape(shape)

    return call


def _repeated(step: Callable[[Vector], Vector]) -> Method:
    def steps(f: Objective, x: Vector) -> Iterator[Step]:
        while True:
            yield Step(x, f.value(x))
            x = step(x)

    return steps


def _alike(a: Any, b: Any) -> bool:
    return all(
        np.shape(u) == np.shape(v) and np.allclose(u, v, rtol=1e-6, atol=1e-9)
        for u, v in zip(vars(a).values(), vars(b).values(), strict=True)
    )


def _compared(own: Scene, book: Scene) -> Scene:
    # Rounding may cost one run a last step more than the other, or change a late caption's digits.
    frames = range(min(len(own.steps), len(book.steps)))
    apart = [t for t in frames if not _alike(own.steps[t], book.steps[t])]
    worded = [t for t in frames if own.captions[t] != book.captions[t]]
    if not apart and _alike(own.steps[-1], book.steps[-1]) and min(worded, default=2) > 1:
        captions = book.captions if len(own.steps) == len(book.steps) else own.captions
        remark = "Your run is the same as the book's. Step through it."
        return _for_show(replace(own, captions=captions, remark=remark))
    t = min(worded or apart or [frames[-1]])
    captions = list(own.captions)
    for claim, neutral in NEUTRAL.items():
        captions = [caption.replace(claim, neutral) for caption in captions]
    remark = f"Your run first parts from the book's at frame {t}. "
    remark += f"The book's caption there is: “{book.captions[t]}”"
    return _for_show(replace(own, captions=captions, remark=remark, opening=t))


def _for_show(scene: Scene) -> Scene:
    panels = [replace(panel, handles=(), tools=()) for panel in scene.panels]
    return replace(scene, panels=panels, hint="", questions=())
