import re

import numpy as np
from scipy import special, stats

from tests.questions.reading import numbers


def shares(shown, r):
    eta, k = np.array(shown.find("= (#, #, #)")), int(shown.find("give to class #?")) - 1
    x, true = shown.find("$x = #$, and belongs to class #. ")
    moved = eta + 1e-6 * x * np.eye(3)[k]
    losses = [-special.log_softmax(scores)[int(true) - 1] for scores in (eta, moved)]
    return 1 / r(np.exp(eta - eta[k]).sum()), x * r((losses[1] - losses[0]) / 1e-6 / x)


def baseline(shown, r):
    coef = np.reshape(numbers(shown.printed()), (2, 2))
    before, after = (
        special.softmax([0, *([1, x] @ coef)]) for x in (200, 200 + shown.find("do # mm"))
    )
    return [after[2] / after[1] / (before[2] / before[1])]


def middle_class(shown, r):
    score = stats.logistic(shown.find(r"\beta = #") * shown.find("at $x = #"))
    low, high = shown.find(r"\theta = (#, #)")
    return [r(score.sf(low)) - r(score.sf(high))]


def proportional(shown, r):
    if re.search("bus|fish|law", shown.text):
        return ["no order"]
    (_, a, s), (_, b, t) = shown.table()
    return ["differently" if abs(a - b) > 2 * np.hypot(s, t) else "Proportional"]
