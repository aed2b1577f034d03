import re

import numpy as np
from scipy import optimize

from tests.questions.reading import numbers


def downhill(shown, r):
    a, b = (float(n or 1) for n in re.search(r"\((\d*)u\^2 \+ (\d)v", shown.text).groups())
    h, x = np.array([a, b]), np.array(shown.find("= (#, #)"))
    lowest = optimize.minimize_scalar(lambda t: h @ (x - t * h * x) ** 2)
    return x[1] * (1 - shown.find("rate of #. ") * b), lowest.x


def valley(shown, r):
    H, times = np.reshape(numbers(shown.text), (2, 2)), shown.find("are # times")
    shrink = abs(np.linalg.eigvals(np.eye(2) - 2 * H / np.trace(H))).max()
    return (
        -np.log(shown.find("error by #?")) / r(np.log(r(shrink))),
        np.linalg.cond(H * np.outer([1, times], [1, times])),
    )


def last_gradient(shown, r):
    old, new = (np.array(shown.find(f"g_{t} = (#, #)")) for t in (0, 1))
    gamma = optimize.brentq(lambda c: (new - old) @ (-new - c * old), -99, 99)
    s, u = -shown.find("step $#d_0") * old, new - old
    V = np.eye(2) - np.outer(u, s) / (s @ u)
    return -new[0] - r(gamma) * old[0], ((V.T @ V + np.outer(s, s) / (s @ u)) @ u)[0]


def cost(shown, r):
    n, p = shown.find("$n = #$ rows and $p = #$")
    each = {"Newton": n * p * p, "BFGS": n * p, "SGD": shown.find("batch of #") * p}
    return [min(shown.table(), key=lambda row: each[row[0]] * row[1])[0]]
