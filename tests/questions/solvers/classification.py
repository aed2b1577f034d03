import numpy as np
from scipy import special

from tests.questions.reading import numbers


def interaction(shown, r):
    beta, p = numbers(shown.printed()), shown.find("probability is #?")
    slope = np.dot(beta, [1, 1, 4, 4]) - np.dot(beta, [1, 1, 3, 3])
    return np.exp(slope), 100 * (special.expit(special.logit(p) + 1e-6 * slope) - p) / 1e-6


def residuals(shown, r):
    *means, reach = numbers(shown.alt)
    if np.abs(means).max() < reach:
        return ["Nothing"]
    x = np.arange(7)
    misfits = [
        np.linalg.lstsq(np.column_stack([x**0, x, extra]), means)[1] for extra in (x**2, x == 0)
    ]
    return [["bends", "jump"][np.argmin(misfits)]]


def honest_test(shown, r):
    code = shown.printed()
    signs = {
        "fit_transform(X, y)": "columns",
        "return fit.score(X2": "penalty",
        "best.fit(X, y)": "was fitted",
    }
    return [next((fault for sign, fault in signs.items() if sign in code), "Nothing")]


def recall(shown, r):
    wanted = shown.find("least #%") / 100 * shown.find("tumours, # are")
    _, flagged, caught = max(row for row in shown.table() if row[2] >= wanted)
    return [caught / flagged]
