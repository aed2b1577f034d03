"""Checks and pictures for the exercises of Part I, on logistic regression."""

import numpy as np

from ...core import logistic as book
from ...widgets.scene import Axis, Mark, Panel, Scene, pairs
from ..probing import Answer, call, expect, numbers


def sigmoid(answer: Answer) -> None:
    for eta in (np.array([-2.0, 0.0, 1.5]), np.array([[0.5, -1.0, 4.0], [3.0, 8.0, -9.0]])):
        pi = book.sigmoid(eta)
        slips = {
            "This is σ(−η). Check the sign in the exponent.": 1 - pi,
            "These are the odds. Turn them into probabilities.": np.exp(eta),
            "Put brackets round the whole denominator.": 1 + np.exp(-eta),
        }
        expect(call(answer, eta), pi, f"σ of {eta.tolist()}", slips)


def _curve(answer: Answer) -> Scene:
    eta = np.linspace(-6, 6, 61)
    yours = numbers(call(answer, eta), eta.shape, "σ")
    marks = [
        Mark("lines", [pairs(eta, book.sigmoid(eta))], "muted", 6, 0.5, legend="the book's"),
        Mark("lines", [pairs(eta, yours)], 1, legend="yours"),
    ]
    y = Axis.around("probability", 0, 1, yours.clip(-1, 2))
    panel = Panel("The sigmoid", Axis("log odds η", -6, 6), y, marks, 0.45)
    return Scene([panel], [f"Your curve goes from {yours[0]:.3f} to {yours[-1]:.3f}."], [yours])


EXERCISES = {sigmoid: _curve}
