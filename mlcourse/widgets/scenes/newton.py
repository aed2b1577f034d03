"""Newton's method: the function, its local parabola, the jump and the error."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...core import Matrix, Vector
from ...optimize import Method, Minimization, Objective
from ..hands import UNTOUCHED, ByHand, Handle
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs, step_panel
from ..wording import number, subscript
from .descent import NEWTONS, contour_mark, coordinates_panel, ending, path_marks, quiet_minimize
from .formula import function_of
from .geometry import surface

RESOLUTION = 1e-12  # relative errors below this are rounding, and differ between machines
FORMULAS = {"f": "f", "slope": "f′", "curvature": "f″"}  # each control's keyword, and its label


def typed(f: str, slope: str, curvature: str, **others: Any) -> Scene:
    """Draw the scene for a function of one number that is given by three formulas."""
    functions = map(function_of, (f, slope, curvature), FORMULAS.values())
    return scene(Objective(*functions), **others)


def scene(
    f: Objective,
    start: Any,
    method: str | Method,
    home: Any = (),
    by_hand: ByHand = UNTOUCHED,
    held: Any = None,
) -> Scene:
    """Run a method from a start. If f is undefined there, the picture reaches to `home`."""
    x0 = by_hand["start"].reshape(np.shape(start)) if "start" in by_hand else start
    run = quiet_minimize(f, x0, NEWTONS[method] if isinstance(method, str) else method)
    path = np.array([np.atleast_1d(step.x) for step in run.steps])
    beside = () if np.isfinite(run.steps[0].value) else home
    damped, remark, asked = method == "damped Newton", "", []
    with np.errstate(all="ignore"):  # a run that diverges is drawn as far as the numbers go
        if path.shape[1] == 1:
            x = path[:, 0]
            local = [_or_nan(g, np.shape(start)) for g in (f.value, f.gradient, f.hessian)]
            expansions = np.array([[g(at) for g in local] for at in x])
            windows = [held[0]] * len(x) if held else list(_windows(x, run.converged, beside))
            overview = _overview(x, run.converged, first := np.append(home, x[0])[0])
            if by_hand and not held:
                windows[-1] = overview
            span = max(w.high - w.low for w in (windows[0], overview))
            span = min(span, 6 * max(abs(x[0]), abs(first)) or span)
            main, question = _parabola_panels(local[0], run, x, expansions, windows, held, span)
            asked = [] if held else [question]
            moves = [
                _jump(t, x, expansions[t, 1], expansions[t, 2], damped) for t in range(len(x) - 1)
            ]
            if not isinstance(method, str):
                moves = [f"The step goes to {written(to)}." for to in x[1:]]
            remark = _mismatch(local, x[0])
        else:
            move = "The line search settles on" if damped else "The local quadratic is flat at"
            moves = [f"{move} {written(x)}. Go there." for x in path[1:]]
            if path.shape[1] == 2:
                main = _contour_panel(f, run, path, beside, held)
            else:
                names = [f"coordinate {j + 1}" for j in range(path.shape[1])]
                main = coordinates_panel("Coordinates", "value", path, names)
        error = _error_panel(f, run, path)
    verdict = ending(run.stop_reason, plain=method == "plain Newton")
    if np.isnan(run.steps[0].value):  # the caption says so already
        verdict = "Start inside the domain of f."
    endings = [*moves, verdict + " The slope is zero: a local minimum." * run.converged]
    places = [
        f"At x{subscript(t)} = {written(step.x, _digits(path, t))}, "
        f"f {'is' if np.isnan(step.value) else '='} {number(step.value, _digits(path, t))}."
        for t, step in enumerate(run.steps)
    ]
    return Scene(
        [main, error],
        [f"{place} {then}" for place, then in zip(places, endings, strict=True)],
        run.steps,
        hint="Drag the purple ring to move the start." * bool(main.handles),
        still=(-6 if len(path) > 6 else -1) * run.converged,
        remark=remark,
        questions=[f"{place} What happens next?" for place in places],
        asked=asked and [*asked, error],
    )


def _mismatch(local: list[Callable[[float], float]], x: float) -> str:
    """Say so if a derivative is plainly not the slope of the function before it."""
    names, size = list(FORMULAS.values()), abs(x) or 1
    for i, (f, derivative) in enumerate(pairwise(local)):
        coarse, fine = ((f(x + h) - f(x - h)) / (2 * h) for h in size * np.array([1e-4, 1e-5]))
        doubt = 100 * abs(coarse - fine) + 1e-4 * abs(fine) + 1e-8 * abs(f(x)) / size
        if abs(derivative(x) - fine) > doubt:
            return (
                f"{names[i + 1]} is not the derivative of {names[i]}: at the start it gives "
                f"{number(derivative(x), 3)}, where the slope of {names[i]} is {number(fine, 3)}."
            )
    return ""


def _or_nan(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Callable[[Any], float]:
    """Return a function that gives NaN outside its domain, which a picture may reach."""

    def call(x: Any) -> float:
        try:
            return np.asarray(function(np.reshape(x, shape) if shape else float(x)), float).item()
        except (ArithmeticError, ValueError):
            return np.nan

    return call


def written(x: Any, digits: int = 5) -> str:
    """Write a number, or the first entries of a vector."""
    entries = [number(entry, digits) for entry in np.ravel(x)[:4]] + ["…"] * (np.size(x) > 4)
    return entries[0] if len(entries) == 1 else f"({', '.join(entries)})"


def _digits(path: Matrix | Vector, t: int) -> int:
    """Show ten digits once a step changes no more than the third."""
    return 10 if t and np.allclose(path[t], path[t - 1], rtol=0.01, atol=0) else 5


def _jump(t: int, x: Vector, slope: float, curvature: float, damped: bool) -> str:
    vertex = x[t] - slope / curvature
    target = f"x{subscript(t + 1)} = {number(x[t + 1], _digits(x, t + 1))}"
    if abs(x[t + 1] - x[t]) <= RESOLUTION * abs(x[: t + 2]).max():
        return "The parabola's vertex is here already, to within rounding."
    shape = (
        f"The slope is {number(slope, 3)} and the curvature {number(curvature, 3)}, so the parabola"
    )
    whole = np.isclose(x[t + 1] - x[t], vertex - x[t], rtol=1e-2, atol=0)
    if curvature == 0:
        return f"{shape} is a straight line. Damping goes downhill, to {target}."
    if curvature < 0:
        move = "The jump goes uphill, to its peak at" if whole else "Damping turns downhill, to"
        return f"{shape} opens downwards. {move} {target}."
    if whole:
        move = "The line search accepts the whole jump." if damped else "Jump there."
        return f"{shape} is lowest at {target}. {move}"
    return f"{shape} is lowest at {number(vertex, 5)}. The line search prefers {target}."


def _windows(x: Vector, converged: bool, home: Any) -> Iterator[Axis]:
    """Yield each frame's stretch of x: the last one, until the jump leaves it or looks tiny."""
    jumps = np.append(abs(np.diff(x)), [0, 0])
    window = None
    for t in range(len(x)):
        wanted = Axis.around("x", x[t : t + 2], x[-1:] if converged else [], home, pad=0.35)
        if window is None:
            window = wanted
        outside = (x[t : t + 2] < window.low).any() or (x[t : t + 2] > window.high).any()
        tiny = wanted.high - wanted.low < 0.55 * (window.high - window.low)
        # The parabola fits, and a closer look adds nothing.
        homing = jumps[t + 1] <= 0.15 * jumps[t]
        if (outside and np.isfinite(wanted.high - wanted.low)) or (tiny and not homing):
            window = wanted
        yield window


def _overview(x: Vector, converged: bool, home: float) -> Axis:
    """Return a stretch that shows a dragged run, and from which the next drag can go anywhere."""
    if converged:
        away = np.array([1.5 * (x[0] - x[-1]), 0.05 * (home - x[-1]), 0.05 * (x[-1] - home)])
        return Axis.around("x", x[:2], x[-1] + away, pad=0.35)
    reach = 2 * max(abs(x[0]), abs(home))
    return Axis.around("x", home, np.clip(x[:3], -reach, reach), pad=0.35)


def _parabola_panels(
    f: Callable[[float], float],
    run: Minimization,
    x: Vector,
    expansions: Matrix,
    windows: list[Axis],
    held: Any,
    span: float,
) -> tuple[Panel, Panel]:
    """Return the panel, and the same on axes that do not tell where the next jump lands."""
    values, slopes, curvatures = expansions.T
    following = np.append(x[1:], x[-1])

    def parabola(t: int, at: Any) -> Any:
        return values[t] + slopes[t] * (at - x[t]) + curvatures[t] / 2 * (at - x[t]) ** 2

    landings = np.array([parabola(t, following[t]) for t in range(len(x))])
    heights, curves = {}, {}
    # A question keeps the window of the frame before. The first gets one centred on the start.
    centred = Axis.around("x", x[0] + (abs(x[0]) or 1) * np.array([-2, 2]), pad=0)
    earlier = windows if held else [centred, *windows[:-1]]
    for window in dict.fromkeys([*windows, *earlier]):
        here = np.array([w is window for w in windows])
        curves[window] = [pairs(window.grid(120), [f(u) for u in window.grid(120)])]
        visited = np.concatenate([values[here], values[1:][here[:-1]], landings[here]])
        if held or len(set(visited[np.isfinite(visited)])) < 2:
            visited = curves[window][0][:, 1]
        lowest = np.nanmin(np.append(curves[window][0][:, 1], np.inf)) if run.converged else []
        heights[window] = (held and held[1]) or Axis.around("f(x)", visited, lowest, pad=0.22)
    frames = range(len(x))
    parabolas = Frames(
        [pairs(w.grid(50), parabola(t, w.grid(50)))] * bool(w.low <= x[t] <= w.high)
        for t, w in enumerate(windows)
    )
    jumps = Frames([[[x[t], values[t]], [following[t], landings[t]]]] for t in frames)
    arrivals = np.append(values[1:], values[-1])
    drops = Frames([pairs(following[t], [landings[t], arrivals[t]])] for t in frames)
    heads = Frames(pairs(x[t], values[t]) for t in frames)
    names = Frames([f"x{subscript(t)}"] for t in frames)
    marks = [
        Mark("lines", parabolas, 1, 1.8, style="dashed", legend="local parabola", ahead=True),
        Mark("lines", [pairs(x, values)], "ink", 1, 0.6, trail=Frames(t + 1 for t in frames)),
        Mark("points", pairs(x, values), "ink", 3, 0.6, first=Frames(frames)),
        Mark("lines", drops, "muted", 1, style="dashed", ahead=True),
        Mark("arrows", jumps, "ink", 1.4, legend="jump", ahead=True),
        Mark("points", heads, 0, 5.5, style="bold"),
        Mark("text", heads, size=13, labels=names, offset=(-16, 18)),
    ]
    start = Handle("Start", heads[0], lambda move: {"start": move.xy[0]}, holds=True, shown=1)
    handles = [replace(start, scale=(x[0], span))]

    def panel(xs: list[Axis]) -> Panel:
        drawn = [Mark("lines", Frames(curves[w] for w in xs), 0, 2.4, legend="f"), *marks]
        axes = Frames(xs), Frames(heights[w] for w in xs)
        return Panel("The function and its parabola", *axes, drawn, 0.8, width=1.6, handles=handles)

    return panel(windows), panel(earlier)


def _contour_panel(
    f: Objective, run: Minimization, path: Matrix, home: Any, held: tuple[Axis, Axis] | None
) -> Panel:
    near = np.vstack([path if run.converged else path[:3], np.reshape(home, (-1, 2))])
    x, y = held or (Axis.around(f"coordinate {j + 1}", near[:, j], pad=0.3) for j in range(2))
    marks = [
        contour_mark(surface(_or_nan(f.value, (2,)), x, y), x, y, "equal f"),
        *path_marks(path),
    ]
    start = Handle("Start", path[:1], lambda move: {"start": move.xy}, holds=True)
    return Panel("The path on the contours", x, y, marks, 0.8, width=1.6, handles=[start])


def _error_panel(f: Objective, run: Minimization, path: Matrix) -> Panel:
    if run.converged:
        title, label = "The error, on a log scale", "distance from the minimum"
        origin = quiet_minimize(f, run.x, NEWTONS["plain Newton"], 1).x
    else:
        title, label, origin = "No minimum is found", "distance from the start", path[0]
    distance = np.hypot.reduce(path - origin, axis=1, initial=0)
    floor = RESOLUTION * (max(np.abs(origin).max(), distance[0] / 100) or 1)
    if run.converged:
        distance = np.array([float(f"{d:.1e}") for d in np.maximum(distance, floor)])
    else:
        distance[distance == 0] = np.nan
    y = Axis.around(label, distance, log=True)
    return step_panel(title, distance, y, aspect=0.6, ahead=True)
