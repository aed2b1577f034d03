import re

import numpy as np

from tests.questions.reading import numbers


def separation(shown, r):
    x, y = np.array(numbers(shown.text)).reshape(2, 8)
    gap = max(x[y == c].min() - x[y != c].max() for c in (0, 1))
    return ["complete" if gap > 0 else "partial" if gap == 0 else "finite"]


def penalised_step(shown, r):
    (g, h), beta = shown.find("L' = #$ and $L'' = #$"), shown.find(r"\beta = #$")
    d = np.polynomial.Polynomial([-beta, 1])
    model = g * d + h / 2 * d**2 + shown.find(r"\lambda = #$") / 2 * (d + beta) ** 2
    return model.deriv().roots()


def units(shown, r):
    lengths = {
        "inches": 1,
        "feet": 12,
        "yards": 36,
        "days": 1,
        "weeks": 7,
        "millimetres": 1,
        "centimetres": 10,
        "months": 1,
        "years": 12,
    }
    old, new = (lengths[re.search(r" in (\w+)", text)[1]] for text in (shown.text, *shown.prompts))
    return [shown.find(r"\lambda = #$") * (shown.find(r"\beta = #$") * new / old) ** 2 / 2]


def strength(shown, r):
    return [f"`C={round(1 / min(shown.table(), key=lambda row: row[2])[0], 4)}`"]
