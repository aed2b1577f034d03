from types import SimpleNamespace

import numpy as np

import mlcourse as ml
from tests.steppers import Case


def data():
    people = ml.datasets.load_bdims()
    return people[["height"]], people["sex"]


def refits():
    """Toss the same coins, and fit each sample as a user would."""
    X, y = data()
    truth, rng = ml.fit_logistic(X, y), np.random.default_rng(0)
    pi = truth.predict_proba(X).to_numpy()
    fits = [truth, *(ml.fit_logistic(X, rng.random(len(X)) < pi) for _ in range(40))]
    return [SimpleNamespace(slope=fit.coef.iloc[1], se=fit.se.iloc[1]) for fit in fits]


CASES = {
    "heights": Case(lambda: ml.widgets.sampling_stepper(*data()), refits, lambda fit: [fit.slope])
}
