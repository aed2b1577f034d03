"""A table is rebuilt from its principal components, one component at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._base.messages import InputError, counted
from ..._base.ties import largest
from ...core import Codes, Matrix, Vector
from ..choices import available
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs, progress
from ..wording import fixed, number
from .view import drawn_rows

ONE_BY_ONE = 10  # after so many components, one last frame adds the rest
MOST_COLUMNS = 24  # as many names as fit up the side of a panel


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """One row rebuilt from `m` components.

    Attributes
    ----------
    row : array
        The rebuilt row, in the table's units.
    kept : float
        The share of the whole table's variance that those components explain.
    miss : float
        The root mean square of the row's errors, each in standard deviations of its column.
    """

    m: int
    row: Vector
    kept: float
    miss: float


class Parts(NamedTuple):
    """A table's components: it is about center + Z Φᵀ × scale, and m of them keep `kept[m]`."""

    center: Vector
    scale: Vector
    Z: Matrix
    Phi: Matrix
    kept: Vector


def telling_pair(Phi: Matrix) -> list[int]:
    """Return the column that loads most on PC1, and another that loads most on PC2."""
    first = int(largest(Phi[:, 0], 1)[0])
    others = [int(j) for j in np.delete(np.arange(len(Phi)), first)] or [first]
    return [first, others[largest(Phi[others, :2][:, -1], 1)[0]]]


def _rebuilt(fit: Parts, rows: Codes, columns: Codes, m: int) -> Matrix:
    """Return part of `fit.reconstruct(m)`, without building the whole."""
    Z, Phi = fit.Z[rows, :m], fit.Phi[columns, :m]
    return fit.center[columns] + Z @ Phi.T * fit.scale[columns]


def scene(
    X: Matrix, names: Sequence[str], pair: list[int], row: int, scale: Parts | InputError
) -> Scene:
    """Rebuild X, whose columns have these names, following one row and drawing one pair."""
    fit = available(scale)
    (n, p), most, kept = X.shape, fit.Z.shape[1], fit.kept
    sd = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), 1)
    steps = []
    for m in [*range(min(most, ONE_BY_ONE + 1)), most]:
        rebuilt = _rebuilt(fit, np.array([row]), np.arange(p), m)[0]
        miss = np.sqrt(np.mean(((X[row] - rebuilt) / sd) ** 2))
        steps.append(Reconstruction(m, rebuilt, float(kept[m]), float(miss)))

    drawn, note = drawn_rows(n)
    columns = largest(X.var(axis=0), min(p, MOST_COLUMNS))
    if p > MOST_COLUMNS:
        note += f" Of the {p:,} columns, the {MOST_COLUMNS} that vary most are drawn."
    if p > 2:
        note += f" The cloud shows 2 of the {p:,} columns; the fit uses them all."
    if most < min(n - 1, p):
        note += f" Only the first {most} of {min(n - 1, p):,} components are added."
    measured, *rebuilt = (
        ((x - fit.center) / sd)[columns] for x in (X[row], *(s.row for s in steps))
    )
    profile = _profile([names[j] for j in columns], measured, rebuilt)
    clouds = [_rebuilt(fit, drawn, np.array(pair), step.m) for step in steps]
    truth, followed = X[:, pair][np.append(drawn, row)], [step.row[None, pair] for step in steps]
    return Scene(
        [profile, _cloud([names[j] for j in pair], truth, clouds, followed), _shares(kept, steps)],
        [_caption(fit, row, step) for step in steps],
        steps,
        note=note.strip(),
        still=min(2, most),
    )


def _caption(fit: Parts, row: int, step: Reconstruction) -> str:
    m = step.m
    if m == 0:
        action = "Every row starts as the column means."
    elif m <= ONE_BY_ONE + 1 or m < fit.Z.shape[1]:
        z, noise = fit.Z[row, m - 1], 1e-10 * abs(fit.Z[:, 0]).max()
        score = number(z if abs(z) > noise else 0, 3)
        action = f"Add PC{m}: this row's score, {score}, times the loadings."
    else:
        action = f"Add PC{ONE_BY_ONE + 1} to PC{m} at once."
    return (
        f"{action} With {counted(m, 'component')}, the table keeps {step.kept:.1%} of its "
        f"variance. This row's typical miss is {fixed(step.miss)} standard deviations."
    )


def _profile(names: list[str], measured: Vector, guesses: list[Vector]) -> Panel:
    """Draw some columns of the row, in standard deviations from their means."""
    heights = -np.arange(len(names))
    truth, rebuilt = pairs(measured, heights), [pairs(guess, heights) for guess in guesses]
    x = Axis.around("standard deviations from the mean", measured, guesses)
    ticks = {-float(j): s if len(s) <= 18 else f"{s[:17]}…" for j, s in enumerate(names)}
    y = Axis("", 0.3 - len(names), 0.7, ticks=ticks)
    misses = Frames(np.stack([truth, guess], axis=1) for guess in rebuilt)
    marks = [
        Mark("lines", [pairs(0, [y.low, y.high])], "muted", 1),
        Mark("lines", misses, 1, 2, legend="miss"),
        Mark("points", truth, "ink", 4.5, style="hollow", legend="measured"),
        Mark("points", Frames(rebuilt), 0, 3.4, legend="rebuilt"),
    ]
    return Panel("One row", x, y, marks, 1.35 if len(names) > 12 else 0.9, width=1.1)


def _cloud(names: list[str], truth: Matrix, rebuilt: list[Matrix], followed: list[Matrix]) -> Panel:
    """Draw two columns of the table. The last row of `truth` is the one that is followed."""
    x, y = map(Axis.around, names, np.vstack([truth, *rebuilt]).T)
    dot = 3.2 if len(rebuilt[0]) <= 80 else 2
    marks = [
        Mark("points", truth[:-1], "muted", dot, 0.35, legend="measured"),
        Mark("points", Frames(rebuilt), 0, dot, 0.6, legend="rebuilt"),
        Mark("lines", Frames([[truth[-1], guess[0]]] for guess in followed), 1, 2),
        Mark("points", truth[-1:], "ink", 6, style="hollow"),
        Mark("points", Frames(followed), 1, 5, style="bold", legend="this row"),
    ]
    return Panel("All the rows", x, y, marks, 1.2)


def _shares(kept: Vector, steps: list[Reconstruction]) -> Panel:
    sizes = np.arange(len(kept))
    marks = [
        Mark("lines", [pairs(sizes, kept)], "muted", 1, style="dashed"),
        *progress(sizes, kept, [step.m + 1 for step in steps]),
    ]
    x = Axis.around("components", sizes, pad=0.03, whole=True)
    y = Axis("kept", -0.14, 1.14, ticks={0: "0%", 0.5: "50%", 1: "100%"})
    return Panel("The share of the variance kept", x, y, marks, 0.18, width="full")
