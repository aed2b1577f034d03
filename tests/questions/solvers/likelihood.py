import numpy as np
from scipy import special, stats

from tests.questions.reading import numbers


def log_loss(shown, r):
    return [-sum(r(stats.bernoulli.logpmf(y, p)) for _, p, y in shown.table())]


def confident_mistake(shown, r):
    y, eta = shown.find("y = #$"), special.logit(shown.find(r"\eta) = #"))
    p = special.expit(eta + np.array([-1e-6, 1e-6]))
    return np.diff(-stats.bernoulli.logpmf(y, p))[0] / 2e-6, 2 * r(np.diff((y - p) ** 2)[0] / 4e-6)


def derivatives(shown, r):
    x, p, y = np.transpose(shown.table())
    low, mid, high = (
        -stats.bernoulli.logpmf(y, special.expit(special.logit(p) + h * x)).sum()
        for h in (-1e-4, 0, 1e-4)
    )
    return (high - low) / 2e-4, (high - 2 * mid + low) / 1e-8


def gradient_check(shown, r):
    code, true = np.transpose([numbers(line)[-2:] for line in shown.printed().splitlines()[1:]])
    factors = {"y - ": -1, "averages": 1 / shown.find("on # rows"), "Nothing": 1}
    return [
        next((k for k, f in factors.items() if np.allclose(code, f * true, rtol=0.01)), "intercept")
    ]


def simulation(shown, r):
    first, _, last = shown.table()
    return (
        100 * (first[1] / shown.find("slope is #. ") - 1),
        last[2] * r((last[0] / shown.find("expect with # rows")) ** 0.5),
    )
