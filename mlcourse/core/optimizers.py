"""The optimisers. Each yields its start, then one step after another, and never decides to stop."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from . import Vector
from .objective import Objective, Step


def newton_steps(f: Objective, x: Vector) -> Iterator[Step]:
    """Jump to the stationary point of the local quadratic, again and again.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> result = ml.minimize(f, [0, 0], method=ml.newton_steps)
    >>> result.x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    while True:
        yield Step(x, f.value(x))
        x = x - np.linalg.solve(f.hessian(x), f.gradient(x))  # x − H⁻¹∇f


def line_search(
    f: Objective,
    x: Vector,
    d: Vector,
    alpha: float = 1.0,
    flat: float = 0.1,
) -> float:
    """Find a step length along d at which f has fallen and flattened.

    These are the strong Wolfe conditions. The first length tried is `alpha`,
    and the slope must shrink to the fraction `flat` of its starting size.

    Examples
    --------
    >>> import mlcourse as ml
    >>> import numpy as np
    >>> f = ml.Objective(lambda x: x @ x, lambda x: 2 * x)
    >>> x = np.array([3.0])
    >>> ml.line_search(f, x, -f.gradient(x))  # half a step reaches 0
    0.5
    """
    value, slope = f.value(x), f.gradient(x) @ d
    c1 = 0.0001  # the share of the promised fall that is enough
    short, long = 0.0, np.inf
    while short < alpha < long:  # until no length is left between them
        trial = x + alpha * d
        fell = f.value(trial) <= value + c1 * alpha * slope
        new_slope = f.gradient(trial) @ d if fell else np.inf
        if abs(new_slope) <= flat * abs(slope):
            return alpha
        if new_slope < 0:  # fallen, and still going down
            short = alpha
        else:
            long = alpha
        alpha = min(2 * alpha, (short + long) / 2)  # double, or bisect
    return short  # no length passes both tests


def damped_newton_steps(f: Objective, x: Vector) -> Iterator[Step]:
    """Follow Newton's direction, but only as far as f keeps falling.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> result = ml.minimize(f, [0, 0], method=ml.damped_newton_steps)
    >>> result.x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    while True:
        yield Step(x, f.value(x))
        g = f.gradient(x)
        try:
            d = -np.linalg.solve(f.hessian(x), g)  # −H⁻¹∇f
        except np.linalg.LinAlgError:  # zero curvature: just go downhill
            d = -g
        if g @ d > 0:  # negative curvature points d uphill
            d = -d
        x = x + line_search(f, x, d, flat=0.9) * d  # tries the full step first


def gradient_descent_steps(f: Objective, x: Vector) -> Iterator[Step]:
    """Go straight downhill, as far as the line search says.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> result = ml.minimize(f, [0, 0], method=ml.gradient_descent_steps)
    >>> result.x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    alpha = 1.0
    while True:
        yield Step(x, f.value(x))
        d = -f.gradient(x)
        alpha = line_search(f, x, d, alpha)
        x = x + alpha * d


def conjugate_gradient_steps(f: Objective, x: Vector) -> Iterator[Step]:
    """Go downhill, mixing in the last direction so as not to undo its work.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> result = ml.minimize(f, [0, 0], method=ml.conjugate_gradient_steps)
    >>> result.x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    g = f.gradient(x)
    d, alpha = -g, 1.0
    while True:
        yield Step(x, f.value(x))
        alpha = line_search(f, x, d, alpha, flat=0.01)
        x = x + alpha * d
        g, g_old = f.gradient(x), g
        gamma = max(0, g @ (g - g_old) / (g_old @ g_old))  # Polak–Ribière
        d = -g + gamma * d
        if g @ d >= 0:  # not downhill, so start afresh
            d = -g


def bfgs_steps(f: Objective, x: Vector) -> Iterator[Step]:
    """Imitate Newton, learning B ≈ H⁻¹ from the way the gradient changes.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> result = ml.minimize(f, [0, 0], method=ml.bfgs_steps)
    >>> result.x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    g = f.gradient(x)
    B = line_search(f, x, -g) * np.eye(len(x))  # a first guess, in f's units
    while True:
        yield Step(x, f.value(x))
        d = -B @ g
        s = line_search(f, x, d, flat=0.5) * d  # the change in x
        x = x + s
        g, g_old = f.gradient(x), g
        u = g - g_old  # the change in the gradient
        if s @ u > 0:  # f curves upwards along s: mend B so that B u = s
            V = np.eye(len(x)) - np.outer(u, s) / (s @ u)
            B = V.T @ B @ V + np.outer(s, s) / (s @ u)


def sgd_steps(
    f: Objective,
    x: Vector,
    *,
    batches: int = 20,
    seed: int = 0,
) -> Iterator[Step]:
    """Follow the gradient of one random batch at a time. A step is one epoch.

    Examples
    --------
    >>> import numpy as np
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> steps = ml.sgd_steps(f, np.zeros(2))
    >>> values = [next(steps).value for _ in range(200)]
    >>> print(f"{values[0]:.2f} to {values[-1]:.2f}")
    2.77 to 2.36
    """
    rng = np.random.default_rng(seed)
    first_alpha = line_search(f, x, -f.gradient(x))
    for epoch in count():  # 0, 1, 2, …
        yield Step(x, f.value(x))
        alpha = first_alpha / (1 + epoch / 5)  # shrinks, to quieten the noise
        for rows in np.array_split(rng.permutation(f.n_rows), batches):
            g = batches * f.batch_gradient(x, rows)  # estimates ∇f
            x = x - alpha * g
