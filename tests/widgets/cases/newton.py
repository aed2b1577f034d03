import numpy as np

import mlcourse as ml
from tests.steppers import Case
from tests.widgets.examples import BOWL, QUARTIC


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
