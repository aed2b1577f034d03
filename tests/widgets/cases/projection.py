from types import SimpleNamespace

import numpy as np

import mlcourse as ml
from tests.steppers import Case


def girths():
    return ml.datasets.load_bdims()[["waist_girth", "hip_girth"]]


def projections(table, plane, extra=()):
    """Drop every row onto each line, and measure."""
    X = (table - table.mean()).to_numpy()
    for angle in sorted([*range(0, 181, 10), *extra]):
        c, s = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        along, across = plane @ [c, s], plane @ [-s, c]
        z = X @ along
        lost = np.sum((X - np.outer(z, along)) ** 2) / (len(X) - 1)
        covariance = np.cov(z, X @ across)[0, 1].round(10)  # exactly 0 at a component
        yield SimpleNamespace(angle=angle, kept=z.var(ddof=1), lost=lost, covariance=covariance)


def of_girths():
    (a, b), (_, d) = girths().cov().to_numpy()
    best = np.degrees(np.arctan2(2 * b, a - d)) / 2
    return projections(girths(), np.eye(2), [best, best + 90])


def of_arrests():
    table = ml.datasets.load_usarrests()
    return projections(table, ml.fit_pca(table, 2).loadings.to_numpy())


def numbers(step):
    return [step.kept, step.lost, step.covariance]


CASES = {
    "two columns": Case(lambda: ml.widgets.projection_stepper(girths()), of_girths, numbers),
    "four columns": Case(
        lambda: ml.widgets.projection_stepper(ml.datasets.load_usarrests()), of_arrests, numbers
    ),
}
