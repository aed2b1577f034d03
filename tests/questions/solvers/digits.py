import numpy as np

from tests.questions.reading import numbers


def picture(shown, r):
    added = shown.find("scores $#$") * np.reshape(numbers(shown.alt), (4, 4))
    ink = {"top": added[:2], "bottom": added[2:], "left": added[:, :2], "right": added[:, 2:]}
    return max(ink, key=lambda half: ink[half].sum()), shown.find("the mean #. ") + added[0, 0]


def denoising(shown, r):
    noise, *variances = numbers(shown.text)
    errors = [m * noise + sum(v - noise for v in variances[m:]) for m in range(8)]
    return np.argmin(errors), min(errors)


def filling_in(shown, r):
    return [f"{min(shown.table(), key=lambda row: row[2])[0]:g}"]


def islands(shown, r):
    return [
        "spread" if "as wide" in shown.text else "long" if "as far" in shown.text else "Reasonable"
    ]
