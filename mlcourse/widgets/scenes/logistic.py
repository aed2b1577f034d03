"""Newton's method on the log loss, beside the curve that each step's coefficients give."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...core import Matrix, Vector
from ...logistic.likelihood import binary_objective, is_separated
from ...logistic.links import sigmoid
from ...optimize import Method, Objective, Step, damped_newton_steps
from ...optimize.driver import descend
from ..hands import UNTOUCHED, ByHand, Handle, Move, Tool
from ..scene import Axis, Frames, LazyFrames, Mark, Panel, Scene, pairs
from ..wording import number
from .descent import NEWTONS, coordinates_panel, ending, path_marks
from .outcomes import FEW, Outcomes
from .view import MOST_DRAWN, drawn_rows, touched, with_row

# Each start's slopes, as multiples of the fit's.
STARTS = {"zero": 0.0, "wrong sign": -0.3, "too steep": 2.5}
ENDLESS = 8  # the steps that are shown of a run that has no minimum to reach
ASPECT = 0.85
SEPARATED = (
    "The classes are separated, so a steeper curve always fits better and there is no minimum. "
    "Raise the penalty λ, and there is one again."
)


def is_movable(data: Outcomes) -> bool:
    """Tell whether the rows are few and simple enough for the reader to move them."""
    return len(data.columns) == 1 and len(data.y) <= FEW


def scene(
    given: Outcomes, start: str, method: str | Method, penalty: float, by_hand: ByHand = UNTOUCHED
) -> Scene:
    """Run a method from a named start, or from the reader's, on their points if they have any."""
    data = given if penalty == given.l2 else replace(given, l2=penalty)
    if "points" in by_hand:
        points = by_hand["points"].reshape(-1, 2)
        data = replace(data, X=points[:, :1], y=points[:, 1].astype(int))
        if problem := _unfit(data):
            blank = Panel("The path on the loss contours", *_map(given)[:2], [], ASPECT)
            panels = [blank, _curve_panel(given, data, np.empty((0, 2)))]
            return Scene(panels, [f"{problem} Add or flip a point, or press Reset."], [None])
    single, damped = len(data.columns) == 1, method == "damped Newton"
    endless = single and not penalty and is_separated(data.X[:, 0], data.y)
    loss = binary_objective(data.X - data.means, data.y, penalty)
    f = replace(loss, hessian=lambda beta: _unless_singular(loss.hessian(beta)))
    steps_of = NEWTONS[method] if isinstance(method, str) else method
    beta = by_hand.get("start", _starts(given)[start])
    run = descend(f, beta, steps_of, ENDLESS if endless else 100 if isinstance(method, str) else 30)
    with np.errstate(all="ignore"):  # a run that diverges is drawn as far as the numbers go
        steps = [Step(data.centred(step.x, -1), step.value) for step in run.steps]
        path = np.array([step.x for step in run.steps])
        for t in range(len(path)):
            if _astray(t, steps):
                path[t] = [float(f"{b:.3g}") for b in path[t]]
        captions = [_caption(data, t, steps) for t in range(len(steps))]
        if single:
            x, y, contours = _map(given) if data is given else _moved_map(given, data, f, endless)
            inside = [bool(x.low <= a <= x.high and y.low <= b <= y.high) for a, b in path]
            panels = [
                _contour_panel(f, path, inside, x, y, contours),
                _curve_panel(given, data, path),
            ]
            for t in range(1, len(path)):
                captions[t] += _damping(f, path[t - 1], path[t]) if damped else ""
                captions[t] += " The path has left the picture." * (inside[t - 1] > inside[t])
        else:
            effects = path[:, 1:] * data.X.std(axis=0, ddof=1)
            label = "log odds per standard deviation"
            panels = [
                coordinates_panel("The coefficients", label, effects, data.columns),
                _predictor_panel(data, path),
            ]
    questions = [f"{caption} What happens next?" for caption in captions]
    captions[0] += " Each step will jump to the centre of the local quadratic"
    captions[0] += ", unless the line search prefers another length" * damped + "."
    verdict = SEPARATED if endless else ending(run.stop_reason, plain=method == "plain Newton")
    captions[-1] += f" {verdict}"
    hint = "Drag the large ring to move the start" + ", or a point to move it" * is_movable(given)
    note = drawn_rows(len(data.y))[1]
    return Scene(panels, captions, steps, note, f"{hint}." * single, questions=questions * single)


def _unfit(data: Outcomes) -> str:
    """Say why the reader's points cannot be fitted, if they cannot."""
    if not len(data.y):
        return "There are no points."
    if data.y.min() == data.y.max():
        return f"Every point is in class {data.classes[data.y[0]]}, and a fit needs both."
    return f"Every point has the same {data.columns[0]}, so there is no slope." * (
        not np.ptp(data.X)
    )


def _starts(data: Outcomes) -> dict[str, Vector]:
    best = data.best
    return {name: np.append((best[0] + 1) * bool(m), m * best[1:]) for name, m in STARTS.items()}


@lru_cache(maxsize=4)
def _map(data: Outcomes) -> tuple[Axis, Axis, Mark]:
    x, y = _axes(data, data.best)
    return x, y, data.contours(x, y, "equal loss")


def _moved_map(given: Outcomes, data: Outcomes, f: Objective, endless: bool) -> tuple[Any, ...]:
    """Return a map that reaches well past the minimum, or as far as a run that has none."""
    lowest = descend(f, np.zeros(2), damped_newton_steps, ENDLESS if endless else 30).steps[-1].x
    x, y = _axes(given, lowest * (1 if endless else 1.5))
    return x, y, data.contours(x, y, "equal loss", ringed=not endless)


def _axes(given: Outcomes, far: Vector) -> tuple[Axis, Axis]:
    """Return axes that hold the named starts, and one more point."""
    name = given.columns[0]
    a, b = np.array([*_starts(given).values(), given.best, far]).T
    x = Axis.around(f"log odds at the mean of {name}", a, given.best[0] - 1, pad=0.4)
    return x, Axis.around(f"slope for {name}", b, pad=0.15)


def _contour_panel(
    f: Objective, path: Matrix, inside: list[bool], x: Axis, y: Axis, contours: Mark
) -> Panel:
    quiet, frames = np.errstate(all="ignore"), range(len(path))
    ellipses = LazyFrames(quiet(lambda t: [_ellipse(f, path[t])]), frames)
    jumps = LazyFrames(
        quiet(lambda t: [path[t] + np.outer([0, inside[t]], _jump(f, path[t]))]), frames
    )
    marks = [
        contours,
        Mark("lines", ellipses, 1, 1.6, style="dashed", legend="quadratic", ahead=True),
        Mark("arrows", jumps, 1, 1.6, legend="jump", ahead=True),
        *path_marks(path),
    ]
    start = Handle("Start", path[:1], lambda move: {"start": move.xy})
    return Panel("The path on the loss contours", x, y, marks, ASPECT, handles=[start])


def _curve_panel(given: Outcomes, data: Outcomes, path: Matrix) -> Panel:
    rows, movable = drawn_rows(len(data.y))[0], is_movable(given)
    x = Axis.around(data.columns[0], given.X[drawn_rows(len(given.y))[0], 0])
    grid = x.grid(60)
    points = data.mark(data.X[rows, 0], rows, 3.2 if movable else 2)
    curves = [sigmoid(a + b * (grid - data.means[0])) for a, b in path] or [np.nan]
    weights = Frames([pairs(grid, pi * (1 - pi))] for pi in curves)
    marks = [
        points,
        Mark("lines", weights, 2, 1.6, style="dashed", legend="weight"),
        Mark("lines", Frames([pairs(grid, pi)] for pi in curves), size=2.4, legend="π"),
    ]
    panel = Panel("The fitted curve", x, data.probability_axis, marks, ASPECT)
    return _with_hands(panel, x, data, points.xy) if movable else panel


def _with_hands(panel: Panel, x: Axis, data: Outcomes, xy: Matrix) -> Panel:
    """Let the reader move, add, flip and erase the points. Each is a value of x and a class."""
    points = pairs(data.X[:, 0], data.y)

    def point(move: Move) -> list[float]:
        return [move.xy[0], move.xy[1] > 0.5]

    def reach(move: Move) -> Vector:
        return touched(xy, move, x, data.probability_axis, ASPECT)

    def drag(move: Move) -> ByHand:
        return {"points": with_row(points, move.item, point(move))}

    def add(move: Move) -> ByHand:
        return {"points": np.vstack([points, point(move)])[:MOST_DRAWN]}

    def flip(move: Move) -> ByHand:
        flipped, away = points.copy(), reach(move)
        nearest = np.argsort(away, kind="stable")[: int((away < 2).any())]
        flipped[nearest, 1] = 1 - flipped[nearest, 1]
        return {"points": flipped}

    erase = Tool("Erase", lambda move: {"points": points[reach(move) > 1]}, stroke=True)
    handles = [Handle("Point", xy, drag, small=True, shown=1)]
    return replace(panel, handles=handles, tools=[Tool("Add", add), Tool("Flip", flip), erase])


def _predictor_panel(data: Outcomes, path: Matrix) -> Panel:
    rows, best = drawn_rows(len(data.y))[0], data.best
    centred = data.X[rows] - data.means
    x = Axis.around("linear predictor (log odds)", best[0] + centred @ best[1:], -4, 4)
    marks = [
        data.mark(Frames(beta[0] + centred @ beta[1:] for beta in path), rows),
        Mark("lines", [pairs(x.grid(), sigmoid(x.grid()))], size=2.4, legend="π"),
    ]
    return Panel("The outcomes move apart", x, data.probability_axis, marks)


def _caption(data: Outcomes, t: int, steps: Sequence[Step]) -> str:
    beta, loss, before = steps[t].x, steps[t].value, steps[t - 1].value
    astray = _astray(t, steps)
    terms = [
        f" {'−' if b < 0 else '+'} {number(abs(b), 3 if astray else 4)} × {name}"
        for b, name in zip(beta[1:4], data.columns, strict=False)
    ]
    model = f"log odds = {number(beta[0], 3 if astray else 5)}{''.join(terms)}"
    model += " + …" * (len(beta) > 4)
    now, last = (number(steps[i].value, 3 if _astray(i, steps) else 6) for i in (t, t - 1))
    name = "penalised loss" if data.l2 else "loss"
    if t == 0:
        return f"Start: {model}. The {name} is {now}."
    if now == last and not astray:
        return f"Step {t}: {model}. The {name} is still {now}, to six digits."
    change = "falls" if loss < before else "rises"
    overshot = "" if loss < before else " The jump overshot: the quadratic was a poor guide."
    change += f" from {last} to {now}"
    return f"Step {t}: {model}. The {name} {change}.{overshot}"


def _unless_singular(H: Matrix) -> Matrix:
    """Return H, or zero if only rounding makes it invertible: the jump would then be noise."""
    unit = np.sqrt(H.diagonal())
    usable = unit.min() > 0 and np.linalg.eigvalsh(H / unit / unit[:, None])[0] > 1e-14
    return H if usable else np.zeros_like(H)


def _astray(t: int, steps: Sequence[Step]) -> bool:
    """Tell whether a step is worse than the start. Past three digits, such a run is noise."""
    return steps[t].value > steps[0].value


def _jump(f: Objective, beta: Vector) -> Vector:
    """Return the full Newton step for two coefficients; zero if the quadratic has no centre."""
    H = f.hessian(beta)
    if not np.linalg.det(H) > 1e-9 * H[0, 0] * H[1, 1]:
        return np.zeros(2)
    return -np.linalg.solve(H, f.gradient(beta))


def _ellipse(f: Objective, beta: Vector) -> Matrix:
    """Return the local quadratic's contour through β. Its centre is the full Newton step."""
    d, H = _jump(f, beta), f.hessian(beta)
    if not d.any():
        return np.empty((0, 2))
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.sqrt(d @ H @ d) * pairs(np.cos(angles), np.sin(angles))
    return beta + d + circle @ np.linalg.inv(np.linalg.cholesky(H))


def _damping(f: Objective, before: Vector, after: Vector) -> str:
    """Say what share of the full jump a step took, unless it took it all."""
    g, d = f.gradient(before), _jump(f, before)
    if -g @ d < 1e-6:  # so near the minimum, the share is rounding noise
        return ""
    alpha = number(g @ (after - before) / (g @ d), 3)
    return "" if alpha == "1" else f" The line search took α = {alpha} of the full jump."
