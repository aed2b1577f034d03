import numpy as np

import mlcourse as ml
from mlcourse.cluster.dbscan import Wave
from tests.steppers import Case
from tests.widgets.examples import arrests


def shapes():
    return {name: ml.datasets.make_shape(name, 100)[0] for name in ["noisy moons", "blobs"]}


def waves_then_noise(X, eps, min_points):
    noise = np.flatnonzero(ml.fit_dbscan(X, eps, min_points).labels < 0)
    return [*ml.dbscan_steps(X.to_numpy(), eps, min_points), Wave(-1, 0, noise)]


CASES = {
    "two columns": Case(
        lambda: ml.widgets.dbscan_stepper(shapes(), 0.45, 4),
        lambda: waves_then_noise(shapes()["noisy moons"], 0.45, 4),
        lambda wave: [len(wave.rows) or 100],
    ),
    "four columns": Case(
        lambda: ml.widgets.dbscan_stepper(arrests(), 1.1, 4),
        lambda: waves_then_noise(arrests(), 1.1, 4),
        lambda wave: [len(wave.rows) or 50],
    ),
}
