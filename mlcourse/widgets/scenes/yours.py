"""Play the steps that a reader has written, and say where their run first parts from the book's.

The panels are the chapters' own. The captions are written here, and say only what happened, since
the chapters' captions also say why the book's code does it, which may be untrue of a reader's.
Each scene is imported when it is wanted, since a browser feels each import.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...core import Codes, Matrix, Vector
from ...core.distances import squared_distances
from ...core.objective import Method, Objective, Step
from ..scene import Scene
from ..wording import number
from .view import View

Function = Callable[..., Any]


class Picture(NamedTuple):
    """What a reader's code does to one table, and whether it does the right thing there."""

    scene: Scene
    looks_right: bool


def kmeans(assign: Function, update: Function) -> Picture:
    """Play `assign(X, centroids)` and `update(X, labels, k)`."""
    from ...core.kmeans import cluster_means, nearest_centroid

    start = _blobs().X[:3]
    return _compared(_lloyd(start, assign, update), _lloyd(start, nearest_centroid, cluster_means))


def plus_plus(chances: Function, book: Function) -> Picture:
    """Play k-means from rows that are drawn with `chances(X, chosen)`."""
    from ...core.kmeans import cluster_means, nearest_centroid

    def play(chances: Function) -> Scene:
        X, rng = _blobs().X, np.random.default_rng(0)
        chosen = X[:1]
        while len(chosen) < 3:
            p = _checked(chances, (len(X),))(X, chosen)
            chosen = np.vstack([chosen, rng.choice(X, p=p / p.sum())])
        return _lloyd(chosen, nearest_centroid, cluster_means)

    return _compared(play(chances), play(book))


def _lloyd(start: Matrix, assign: Function, update: Function) -> Scene:
    from ...core.kmeans import kmeans_steps
    from .kmeans import MOST_STEPS, picture

    def labels(X: Matrix, centroids: Matrix) -> Codes:
        return np.arange(3)[_checked(assign, (len(X),))(X, centroids).astype(int)]

    view, states, captions = _blobs(), [], []
    steps = list(islice(kmeans_steps(view.X, start, labels, _checked(update, (3, 2))), MOST_STEPS))
    for t, step in enumerate(steps):
        states += [step.centroids, labels(view.X, step.centroids)]
        places = ", ".join(_written(centroid, 3) for centroid in step.centroids)
        a, b, c = np.bincount(states[-1], minlength=3)
        captions += [
            f"{f'Update {t}' if t else 'Start'}: the centroids are at {places}.",
            f"Assign: the clusters get {a}, {b} and {c} points. The SSE is {number(step.sse, 5)}.",
        ]
    captions[-1] += " Labels still change." if steps[-1].changed else " No label has changed."
    return replace(picture(view, steps, "", labels), steps=states, captions=captions)


def newton(step: Function) -> Picture:
    """Play `step(f, x)` on x⁴ − 3 ln x."""
    from .newton import scene

    f = Objective(
        lambda x: x**4 - 3 * np.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
    )

    def play(step: Function) -> Scene:
        played = scene(f, 3.0, _repeated(lambda x: _checked(step, (1,))(f, x[0])))
        return _descent(played, "x", "f", f.value(0.75**0.25))

    return _compared(play(step), play(lambda f, x: x - f.gradient(x) / f.hessian(x)))


def logistic(step: Function, book: Function | None = None) -> Picture:
    """Play `step(beta, X, y)`, beside a plain Newton step or else `book`."""
    from ...core.logistic import log_loss, log_loss_gradient, log_loss_hessian, sigmoid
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
        if book:  # Newton's jump, quadratic and weights have no part in another method
            panels = [
                replace(
                    panel, marks=[m for m in panel.marks if not m.ahead and m.style != "dashed"]
                )
                for panel in played.panels
            ]
            played = replace(played, panels=panels)
        return _descent(played, "β", "the loss", log_loss(best, X, y))

    return _compared(play(step), play(book or newton_step))


def _descent(scene: Scene, x: str, f: str, lowest: float) -> Scene:
    """Caption an optimiser's run, whatever its method, given the lowest value that f can take."""
    captions = [
        f"{f'Step {t}' if t else 'Start'}: {x} = {_written(step.x, 5)}, "
        f"and {f} is {number(step.value, 6)}."
        for t, step in enumerate(scene.steps)
    ]
    if scene.steps[-1].value - lowest < 1e-4:
        captions[-1] += " That is the minimum, to four decimals."
    else:
        captions[-1] += f" The run ends here, without reaching the minimum, {number(lowest, 6)}."
    return replace(scene, steps=[step.x for step in scene.steps], captions=captions)


def dbscan(is_core: Function) -> Picture:
    """Play `is_core(X, eps, min_points)`, from whose core points the book's code grows clusters."""
    from .dbscan import grow, scene

    view, eps, m = _blobs(), 0.6, 5

    def play(core: Any) -> Scene:
        played = scene(view, eps, m, search=lambda *_: grow(view.X, eps, m, core))
        start, _, *growth = played.captions
        marked = f"{core.sum()} of the {len(core)} points are marked as core. The rest are hollow."
        panels = [played.panels[0], replace(played.panels[1], title="Core points belong under ε")]
        states = [0, *[core] * (len(growth) + 1)]
        return replace(played, panels=panels, captions=[start, marked, *growth], steps=states)

    own = _checked(is_core, (len(view.X),))(view.X, eps, m) != 0
    book = (squared_distances(view.X, view.X) <= eps**2).sum(axis=1) >= m
    return _compared(play(own), play(book))


def linkage(merged_row: Function, book: Function) -> Picture:
    """Play `merged_row(D, sizes, a, b)`, merging the nearest two clusters until one is left."""
    from .hierarchical import scene

    X = np.array([[0, 0], [1, 0.3], [0.3, 1.6], [3.2, 2.6], [5, 0.6], [5.6, 1], [6.5, 0]])
    view, n = View(X, ["x₁", "x₂"], ["x₁", "x₂"], list("ABCDEFG")), len(X)

    def play(merged_row: Function) -> Scene:
        D, sizes, nodes = np.sqrt(squared_distances(X, X)), np.ones(n, int), list(range(n))
        names, tree, captions = list("ABCDEFG"), [], [f"Start with {n} clusters of one point."]
        for t in range(n - 1):
            a, b = divmod(int(np.where(np.tri(len(D)), np.inf, D).argmin()), len(D))
            tree.append([nodes[a], nodes[b], D[a, b], sizes[a] + sizes[b]])
            captions.append(f"Merge {t + 1}: {names[a]} and {names[b]}, at {number(D[a, b], 3)}.")
            D[a] = D[:, a] = _checked(merged_row, (len(D),))(D, sizes, a, b)
            D[a, a], sizes[a], nodes[a] = 0, sizes[a] + sizes[b], n + t
            names[a] = "".join(sorted(names[a] + names[b]))
            D, sizes = np.delete(np.delete(D, b, 0), b, 1), np.delete(sizes, b)
            del nodes[b], names[b]
        played = scene((view, {"average": np.array(tree)}), "average")
        points, dendrogram = played.panels  # the legend would say that pairs were averaged
        points = replace(points, marks=[replace(mark, legend=None) for mark in points.marks])
        return replace(played, panels=[points, dendrogram], steps=[0, *tree], captions=captions)

    return _compared(play(merged_row), play(book))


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


def _written(x: Any, digits: int) -> str:
    entries = ", ".join(number(entry, digits) for entry in np.ravel(np.round(x, 12)))
    return f"({entries})" if np.ndim(x) else entries


def _compared(own: Scene, book: Scene) -> Picture:
    """Find the first frame at which two runs differ. Each of their `steps` holds only numbers."""

    def frame(run: Sequence[Any], t: int) -> Any:
        return run[min(t, len(run) - 1)]  # rounding may cost one run a step more than the other

    scene = replace(own, hint="", questions=())
    scene = replace(scene, panels=[replace(panel, handles=(), tools=()) for panel in own.panels])
    for t, state in enumerate(own.steps):
        if not np.allclose(state, frame(book.steps, t), atol=1e-6):
            remark = f"Your run first parts from the book's at frame {t}. "
            remark += f"There the book's has: “{frame(book.captions, t)}”"
            return Picture(replace(scene, remark=remark, opening=t), False)
    return Picture(replace(scene, remark="Your run is the same as the book's."), True)
