"""The functions and tables on which steppers are tried."""

import numpy as np

import mlcourse as ml

QUARTIC = ml.Objective(
    lambda x: x**4 - 3 * np.log(x), lambda x: 4 * x**3 - 3 / x, lambda x: 12 * x**2 + 3 / x**2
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
