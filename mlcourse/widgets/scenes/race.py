"""Five optimisers on one log loss, with its inputs in three kinds of units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...core import Matrix, Vector, optimizers
from ...core.objective import Objective
from ...iteration import run
from ...logistic.likelihood import binary_objective
from ...optimize.driver import checked_steps
from ..hands import UNTOUCHED, ByHand, Handle
from ..scene import Axis, Frames, Mark, Panel, Scene, equal_axes, pairs
from ..wording import number
from .outcomes import Outcomes

INPUTS = ["standardised", "centred", "raw"]
METHODS = {
    "gradient descent": optimizers.gradient_descent_steps,
    "SGD": optimizers.sgd_steps,
    "conjugate gradient": optimizers.conjugate_gradient_steps,
    "BFGS": optimizers.bfgs_steps,
    "damped Newton": optimizers.damped_newton_steps,
}
MOST_STEPS = 25
FINISH = 1e-6  # how near to the lowest loss a method must come


@dataclass(frozen=True, eq=False)
class Standings:
    """How far each method's loss is above the lowest, after the same number of steps."""

    gaps: Vector


@dataclass(frozen=True, eq=False)
class _Lane:
    """One method's run: its standardised coefficients and its gap, at each step."""

    path: Matrix
    gaps: Vector

    def gap_at(self, t: int) -> float:
        return self.gaps[min(t, len(self.gaps) - 1)]


@dataclass(frozen=True, eq=False)
class Track:
    """The loss on which the methods race, with a map of it in standardised coefficients."""

    data: Outcomes

    @cached_property
    def scales(self) -> Vector:
        """What turns the coefficients for centred inputs into standardised ones."""
        return np.append(1, self.data.X.std(axis=0, ddof=1))

    @cached_property
    def loss(self) -> Objective:
        """The loss, for centred inputs."""
        return binary_objective(self.data.X - self.data.means, self.data.y, self.data.l2)

    @cached_property
    def ground(self) -> tuple[Vector, list[int], Axis, Axis, list[Mark]]:
        """A poor guess to start from, the two coefficients that are drawn, and their map."""
        data, best = self.data, self.data.best * self.scales
        # The fit is flattened about its median log odds: an outlier can drag the mean far away.
        unit = np.eye(len(best))[0]
        level = unit * np.median(data.coef[0] + data.X @ data.coef[1:])
        guess = level + 0.2 * (best - level) + 2 * unit
        plane = [0, 1 + int(abs(best[1:]).argmax())]
        names = ["log odds at the mean", f"slope per SD of {data.columns[plane[1] - 1]}"]
        corners = np.array([guess, level + 2.15 * (best - level) - 2 * unit])[:, plane]
        x, y = equal_axes(corners, names, aspect=0.9)
        marks = [data.contours(x, y, "", self.scales[1])] if len(best) == 2 else []
        marks.append(Mark("points", [best[plane]], size=7, style="hollow", legend="minimum"))
        return guess, plane, x, y, marks


@lru_cache(maxsize=len(INPUTS) * len(METHODS))  # the menu Show only chooses among these
def _lane(track: Track, inputs: str, method: str, start: tuple[float, ...]) -> _Lane:
    f, scales = track.loss, track.scales
    # A turns the coefficients for these inputs into the ones for centred inputs.
    A = np.diag(1 / scales) if inputs == "standardised" else np.eye(len(scales))
    A[0, 1:] = track.data.means * (inputs == "raw")
    lowest = f.value(track.data.best)
    x0 = np.linalg.solve(A, start / scales).astype(float)
    steps = run(
        checked_steps(METHODS[method], _in_units(f, A), x0),
        max_steps=MOST_STEPS,
        settled=lambda _, step: step.value - lowest < FINISH,
    ).steps
    path = np.array([start, *(A @ step.x * scales for step in steps[1:])])
    values = [f.value(start / scales), *(step.value for step in steps[1:])]
    return _Lane(path, np.array(values) - lowest)


def scene(track: Track, inputs: str, methods: Sequence[str], by_hand: ByHand = UNTOUCHED) -> Scene:
    """Race some methods, on inputs in the given units, from one start."""
    guess, plane, x, y, ground = track.ground
    start, single = by_hand.get("start", guess), len(guess) == 2
    lanes = {method: _lane(track, inputs, method, tuple(start)) for method in methods}
    frames = range(max(len(lane.gaps) for lane in lanes.values()))
    paths = {method: lane.path[:, plane] for method, lane in lanes.items()}
    gaps = {
        method: pairs(np.arange(len(lane.gaps)), np.maximum(lane.gaps, FINISH))
        for method, lane in lanes.items()
    }
    handles = [Handle("Start", start, lambda move: {"start": move.xy})] * single
    runners = [*ground, *_runners(paths, frames, named=True)]
    finish = Mark("lines", [pairs([0, MOST_STEPS], FINISH)], "muted", 1, style="dashed")
    title = "The paths" + " on the loss contours" * single
    steps = Axis.around("step", 0, MOST_STEPS, whole=True)
    above = Axis.around("loss above the minimum", FINISH, gaps[methods[0]][0, 1], log=True)
    closing = [finish, *_runners(gaps, frames, named=False)]
    return Scene(
        [
            Panel(title, x, y, runners, equal=True, handles=handles),
            Panel("How far each has to go", steps, above, closing, aspect=0.9),
        ],
        [_caption(lanes, t, last=t == frames[-1]) for t in frames],
        [Standings(np.array([lane.gap_at(t) for lane in lanes.values()])) for t in frames],
        note=f"The map shows 2 of the {len(guess):,} coefficients, so no contours." * (not single),
        hint="Drag the purple ring to move the start." * single,
    )


def _in_units(f: Objective, A: Matrix) -> Objective:
    """Return b ↦ f(Ab): the same loss, penalty included, in other coefficients."""
    return Objective(
        lambda b: f.value(A @ b),
        lambda b: A.T @ f.gradient(A @ b),
        lambda b: A.T @ f.hessian(A @ b) @ A,
        batch_gradient=lambda b, rows: A.T @ f.batch_gradient(A @ b, rows),
        n_rows=f.n_rows,
    )


def _runners(tracks: Mapping[str, Matrix], frames: range, *, named: bool) -> list[Mark]:
    """Return a line for each method that grows by a step in each frame, and a point at its head."""
    colours = [list(METHODS).index(method) for method in tracks]
    heads = Frames([track[min(t, len(track) - 1)] for track in tracks.values()] for t in frames)
    legend = dict(zip(colours, tracks, strict=True)) if named else None
    return [
        Mark("lines", list(tracks.values()), colours, 1.8, trail=Frames(t + 1 for t in frames)),
        Mark("points", heads, colours, 4.5, legend=legend),
    ]


def _caption(lanes: Mapping[str, _Lane], t: int, *, last: bool) -> str:
    if t == 0:
        gap = next(iter(lanes.values())).gaps[0]
        return (
            f"At the start the loss is {number(gap)} above its minimum. A method finishes when "
            f"that gap is below {number(FINISH)}. One step of SGD is a whole pass through the rows."
        )
    left = {name: lane.gap_at(t) for name, lane in lanes.items() if not lane.gap_at(t) < FINISH}
    took = {name: len(lane.gaps) - 1 for name, lane in lanes.items() if name not in left}
    done = [name for name in took if took[name] == t]
    if last:  # this is all that a reader sees while dragging the start
        done = [f"{name} at step {took[name]}" for name in sorted(took, key=took.__getitem__)]
    caption = f"Step {t}."
    if done:
        caption += f" Over the line: {', '.join(done)}."
    if left:
        caption += " The race is stopped, with these gaps left: " if last else " Still to go: "
        stuck = {name: " (stuck)" * (len(lanes[name].gaps) <= t) for name in left}
        caption += "; ".join(f"{name} {number(left[name], 3)}{stuck[name]}" for name in left) + "."
    return caption
