"""Each function solves the question of its name from what is shown, by a route of its own.

It returns an answer for each part: a number, or words that only the right option holds. It passes
what a reader would write down on the way through `r`, which rounds in a second run.
"""

import numpy as np

from tests.questions.reading import numbers


def derivatives(f, x):
    """By Cauchy's integral formula, which knows nothing of the rules of differentiation."""
    circle = np.exp(2j * np.pi * np.arange(32) / 32) * x / 3
    return (f(x + circle) / circle).mean().real, 2 * (f(x + circle) / circle**2).mean().real


def one_step(shown, r):
    a, b = shown.find(r"f(x) = #x^2 - #\ln x")
    x = shown.find("x_0 = #")
    slope, curvature = map(r, derivatives(lambda u: a * u**2 - b * np.log(u), x))
    (d,) = np.roots([curvature, slope])
    return x + r(d), -np.polyval([curvature / 2, slope, 0], r(d))


def errors(shown, r):
    e = numbers(shown.printed())[1::2]
    order = np.log(e[3] / e[2]) / np.log(e[2] / e[1])
    return ["No convergence" if e[3] > e[0] else "Quadratic" if order > 1.5 else "Linear"]


def damping(shown, r):
    b, x = shown.find(r"x - #\ln"), shown.find("x_0 = #")

    def f(u):
        return u - b * np.log(u)

    slope, curvature = derivatives(f, x)
    tried = x - r(slope / curvature) / 2.0 ** np.arange(20)
    return tried[0], next(u for u in tried if u > 0 and f(u) < f(x))


def working_response(shown, r):
    rows = shown.table()
    _, eta, pi, y = rows[int(shown.find("of row #?")) - 1]
    nearest = min(rows, key=lambda row: abs(row[2] - 0.5))
    return eta + r(1 / pi if y else -1 / (1 - pi)), f"Row {nearest[0]:g}"
