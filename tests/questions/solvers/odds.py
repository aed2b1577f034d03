import numpy as np
from scipy import optimize, special, stats

from tests.questions.reading import numbers


def straight_line(shown, r):
    a, b = shown.find(r"\hat y = # + #x")
    beta, x = shown.find(r"\beta_1 = #"), np.linspace(-1, 1, 2001)
    return (
        optimize.brentq(lambda h: a + b * h - 1, 0, 999),
        np.gradient(special.expit(beta * x), x).max(),
    )


def three_scales(shown, r):
    p, eta = shown.find("loan is #%") / 100, shown.find("are $#$")
    return np.log(r(p / (1 - p))), 1 / (1 + r(np.exp(-eta)))


def coefficient(shown, r):
    slope, more, p = (
        numbers(shown.printed())[-1],
        shown.find("factor do # "),
        shown.find("probability of #. "),
    )
    return r(np.exp(slope)) ** more, special.expit(r(special.logit(p)) + r(more * slope))


def assumptions(shown, r):
    if "visits by" in shown.text:
        return ["Independence"]
    if "nights" in shown.text:
        return ["Bernoulli"]
    return [
        "None" if stats.pearsonr(range(5), shown.table()[0][1:])[0] > 0.95 else "linear predictor"
    ]
