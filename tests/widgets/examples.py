"""The functions and tables on which steppers are tried."""

import numpy as np

import mlcourse as ml

QUARTIC = ml.Objective(
    lambda x: x**4 - 3 * np.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
)
HYPERBOLA = ml.Objective(
    lambda x: np.sqrt(1 + x**2), lambda x: x / np.sqrt(1 + x**2), lambda x: (1 + x**2) ** -1.5
)
BOWL = ml.Objective(
    lambda x: np.sqrt(1 + x**2).sum(),
    lambda x: x / np.sqrt(1 + x**2),
    lambda x: np.diag((1 + x**2) ** -1.5),
)


def blobs():
    return ml.datasets.make_shape("blobs")[0]


def arrests():
    return ml.standardize(ml.datasets.load_usarrests())


def launches():
    table = ml.datasets.load_orings()
    return table[["temperature"]], table["damaged"]


# Each stepper that can be worked by hand, and the names of its handles.
DRAGGABLE = {
    "kmeans": (
        lambda: ml.widgets.kmeans_stepper(ml.datasets.make_shape("blobs", 100)[0], 4),
        ["Starting centroid"],
    ),
    "newton": (lambda: ml.widgets.newton_stepper(QUARTIC, 47, other_starts=[3]), ["Start"]),
    "logistic": (lambda: ml.widgets.logistic_stepper(*launches()), ["Start", "Point"]),
    "race": (lambda: ml.widgets.race_stepper(*launches()), ["Start"]),
    "eigen": (lambda: ml.widgets.eigen_stepper([[5, 2], [2, 5]]), ["x", "Column"]),
    "power": (lambda: ml.widgets.power_stepper([[5, 2], [2, 5]], [1, 0]), ["Start", "Column"]),
    "projection": (lambda: ml.widgets.projection_stepper(blobs()[:12]), ["The line", "Point"]),
    "dbscan": (
        lambda: ml.widgets.dbscan_stepper(ml.datasets.make_shape("blobs", 100)[0], 0.5, 4),
        [],
    ),
}
