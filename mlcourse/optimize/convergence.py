"""Judge whether a point is a minimum, whichever method reached it.

Small steps prove nothing, since a method may be crawling, and "a small gradient" depends on the
units. So the judge asks the local quadratic how far away its stationary point is.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from .._base.messages import InputError
from ..core import Matrix, Vector
from ..core.objective import Objective, Step

FLAT = (
    "The curvature is zero here, so f is flat or straight in some direction and no single "
    "minimum is in sight. Try another start, and check that f has a minimum."
)
SLACK = 1e5  # how far short of the mark rounding may stop a method that has converged


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The local quadratic at a step."""

    step: Step
    reach: Vector  # how large each coordinate has been: the only scale that x has
    d: Vector  # the way to the stationary point, if every curvature were positive
    gap: float  # the fall in f that d promises
    fault: str = ""  # why that point is not a minimum, if it is not

    def is_stationary(self, slack: float = 1.0) -> bool:
        """Tell whether what remains is negligible beside f, or beside x."""
        x, d = abs(self.step.x), abs(self.d) / slack
        # A minimum of 0 at 0 has no scale to compare with, so there x must all but vanish.
        zero = 1e-14 * max(x.max(), min(self.reach.max(), 1))
        return bool(
            self.gap <= slack * 1e-20 * abs(self.step.value)
            or ((d <= 1e-12 * x) | (d + x / slack <= zero)).all()
        )


class Judge:
    """The convergence test of one run.

    A method that forms Hessians is judged by them at every step. For any other, the change in
    the gradient gives a guess at the curvature, and a Hessian is formed only to confirm the end.
    """

    def __init__(self, f: Objective, x: Vector, has_minimum: bool) -> None:
        self.f, self.reach, self.has_minimum = f, abs(x), has_minimum
        self.forms_hessians = False
        self.doubt = 1e3  # how many times too high a guess at the curvature may be
        self.g: Vector | None = None  # the gradient at the last guess
        self.latest: Quadratic | None = None

    def watched(self) -> Objective:
        """Return f as the method gets it, so that the judge sees whether it forms Hessians."""

        def hessian(x: Vector) -> Matrix:
            if self.f.hessian is None:
                raise InputError(
                    "This method needs a Hessian. Pass one to Objective, or use "
                    "method=ml.bfgs_steps."
                )
            self.forms_hessians = True
            return self.f.hessian(x)

        return replace(self.f, hessian=hessian)

    def settled(self, previous: Step, step: Step) -> bool:
        """Tell whether the run has reached a stationary point, or has stopped moving."""
        self.reach = np.maximum(self.reach, abs(step.x))
        if (step.x == previous.x).all():
            return True
        if self.forms_hessians:
            return self._arrived(self.quadratic(step))
        guess = self._guess(previous, step)
        if not guess.is_stationary():
            return False
        here = self.quadratic(step)
        self.doubt *= max(here.gap / guess.gap, 10)
        return self._arrived(here, SLACK)

    def quadratic(self, step: Step) -> Quadratic:
        """Return the local quadratic, which is formed once for a step."""
        if self.latest is None or self.latest.step is not step:
            self.latest = _local_quadratic(self.f, step, self.reach)
        return self.latest

    def _guess(self, previous: Step, step: Step) -> Quadratic:
        """Return a round bowl that curves as f did along the last move, or less."""
        g_old = self.f.gradient(previous.x) if self.g is None else self.g
        g = self.g = self.f.gradient(step.x)
        s = step.x - previous.x
        d = -g * self.doubt * (s @ s) / abs(s @ (g - g_old))
        return Quadratic(step, self.reach, d, -g @ d / 2)

    def _arrived(self, here: Quadratic, slack: float = 1.0) -> bool:
        far = abs(here.d).max() > 1e-6 * max(self.reach.max(), 1)
        return here.is_stationary(slack) and not (far and self.has_minimum and not here.fault)


def levels_off(f: Objective, here: Quadratic, previous: Step) -> bool:
    """Tell whether the curvature dies away just ahead, as it does for x³ or 1 + e⁻ˣ."""
    d, x = here.d, here.step.x
    if abs(d).max() <= max(1e-4 * abs(x - previous.x).max(), 1e-13 * abs(x).max()):
        return False  # only a true bowl is closed on so fast, or so nearly
    # In a bowl the slope along d would grow by 100 dᵀHd, which is 200 × gap, between these points.
    return bool(d @ (f.gradient(x + 200 * d) - f.gradient(x + 100 * d)) < 100 * here.gap)


def _local_quadratic(f: Objective, step: Step, reach: Vector) -> Quadratic:
    """Fit the quadratic, and classify its stationary point by the signs of the curvatures."""
    g, H = f.gradient(step.x), _hessian(f, step.x, reach)
    if not (np.isfinite(g).all() and np.isfinite(H).all()):
        return Quadratic(step, reach, g * np.nan, np.nan)
    zero = 1e-15 * len(g)
    with suppress(np.linalg.LinAlgError):  # Cholesky succeeds in a bowl, and is quick
        if (np.linalg.cholesky(H).diagonal() ** 2 > zero * H.diagonal()).all():
            d = -np.linalg.solve(H, g)
            return Quadratic(step, reach, d, -g @ d / 2)
    unit = np.sqrt(abs(H.diagonal()))
    unit[unit == 0] = 1
    curvatures, axes = np.linalg.eigh(H / unit / unit[:, None])  # free of each coordinate's units
    d = -axes @ (axes.T @ (g / unit) / np.maximum(abs(curvatures), zero)) / unit
    fault = FLAT if curvatures[0] <= zero else ""
    if curvatures[0] < -zero:
        kind = "maximum" if curvatures[-1] < -zero else "saddle point"
        fault = (
            f"Stopped at a {kind}, not a minimum: the gradient is zero but f curves downwards. "
            "Try another start, with method=ml.damped_newton_steps."
        )
    return Quadratic(step, reach, d, -g @ d / 2, fault)


def _hessian(f: Objective, x: Vector, reach: Vector) -> Matrix:
    """Return the Hessian, from differences of the gradient if f has none."""
    if f.hessian is not None:
        return np.asarray(f.hessian(x))
    h = 1e-8 * np.maximum(reach, 1e-3 * reach.max() or 1.0)
    g = f.gradient(x)
    H = np.array([f.gradient(x + nudge) - g for nudge in np.diag(h)]) / h[:, None]
    return (H + H.T) / 2
