import numpy as np

import mlcourse as ml
from tests.steppers import Case

QUARTIC = ml.Objective(
    lambda x: x**4 - 3 * np.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
)
BOWL = ml.Objective(
    lambda x: np.sqrt(1 + x**2).sum(),
    lambda x: x / np.sqrt(1 + x**2),
    lambda x: np.diag((1 + x**2) ** -1.5),
)


def case(f, x0, other):
    return Case(
        lambda: ml.widgets.newton_stepper(f, x0, other_starts=[other]),
        lambda: ml.minimize(f, x0).steps,
        lambda step: [*np.atleast_1d(step.x), step.value],
        plain=np.ndim(x0) == 0,
    )


CASES = {
    "one variable": case(QUARTIC, 47, 0.05),
    "two variables": case(BOWL, [0.9, -0.5], [1.5, 1]),
    "three variables": case(BOWL, [0.9, -0.5, 0.2], [1.5, 1, 0]),
}
