"""Probability and odds."""

from functools import cache

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    printed,
    question,
    require,
    table,
)

import mlcourse as ml

people = cache(ml.datasets.load_bdims)


@question("Where a straight line breaks", section="a-straight-line-fails", aims=["Say why"])
def straight_line(rng: np.random.Generator) -> Variant:
    rows = people().sample(80, random_state=rng)
    slope, intercept = np.polyfit(rows["height"], rows["sex"] == "male", 1)
    slope, intercept = round(slope, 3), round(intercept, 2)
    logistic = round(ml.fit_logistic(rows["height"], rows["sex"] == "male").coef["height"], 3)
    edge = (1 - intercept) / slope
    text = (
        f"For 80 adults, let $y$ be 1 for a man and 0 for a woman, and $x$ the height in cm. Least "
        f"squares gives the line $\\hat y = {intercept} + {slope}x$. A logistic regression on the "
        f"same rows has the slope $\\beta_1 = {logistic}$."
    )
    line = Number(
        "Above what height does the straight line give a “probability” of more than 1?",
        edge,
        places=1,
        slips={
            "There the line reaches 0. Set it equal to 1.": -intercept / slope,
            "There the line reaches ½. Set it equal to 1.": (0.5 - intercept) / slope,
        },
        steps=[
            (
                rf"Solve ${intercept} + {slope}x = 1$, so $x = {1 - intercept:.2f}/{slope} = "
                rf"{edge:.1f}$ cm. A line never levels off, so it must leave the range from 0 to 1."
            )
        ],
    )
    steepest = Number(
        (
            "Under the logistic model, what is the most that the probability can rise for each "
            "centimetre?"
        ),
        logistic / 4,
        places=3,
        unit="proportion",
        slips={
            "That is the rise in the log odds.": logistic,
            "That is the relative rise in the odds.": np.expm1(logistic),
        },
        steps=[
            r"The curve's slope is $\beta_1 \pi(1 - \pi)$, which is greatest at $\pi = \tfrac12$.",
            rf"There it is $\beta_1/4 = {logistic}/4 = {logistic / 4:.3f}$.",
        ],
    )
    return Variant(text, [line, steepest])


@question(
    "Three scales for one chance",
    minutes=3,
    section="three-scales-for-one-chance",
    aims=["Move between"],
)
def three_scales(rng: np.random.Generator) -> Variant:
    percent, eta = int(rng.integers(4, 97)), int(rng.integers(-30, 31)) / 10
    p, chance = percent / 100, float(ml.sigmoid(eta))
    logit = float(ml.logit(p))
    require(abs(logit - p) > 0.05)  # copying the probability must not pass
    forwards = Number(
        "What are the log odds that the first borrower repays?",
        logit,
        places=2,
        slips={
            "Those are the odds. Now take their logarithm.": p / (1 - p),
            "That is the logarithm of the probability. Form the odds first.": np.log(p),
            "You used base 10. Log odds use the natural logarithm.": logit / np.log(10),
        },
        steps=[
            rf"The odds are $\pi/(1 - \pi) = {percent}/{100 - percent}$.",
            rf"Their natural logarithm is ${logit:.2f}$.",
        ],
    )
    backwards = Number(
        "What is the probability that the second borrower repays?",
        chance,
        places=2,
        unit="proportion",
        slips={
            r"Those are the odds. The probability is odds/(1 + odds).": np.exp(eta),
            r"That is the chance of not repaying. The sigmoid has $e^{-\eta}$ below.": 1 - chance,
        },
        steps=[
            rf"The odds are $e^{{{eta:g}}} = {np.exp(eta):.3f}$.",
            rf"So $\pi = {np.exp(eta):.3f}/(1 + {np.exp(eta):.3f}) = {chance:.2f}$.",
        ],
    )
    text = (
        f"One borrower's chance of repaying a loan is {percent}%. For a second, the log odds of "
        f"repaying are ${eta:g}$."
    )
    return Variant(text, [forwards, backwards])


@question(
    "Reading a coefficient",
    kind="output",
    section="what-the-coefficients-mean",
    aims=["Read a logistic"],
)
def coefficient(rng: np.random.Generator) -> Variant:
    column, unit = [("height", "cm"), ("weight", "kg"), ("waist_girth", "cm")][rng.integers(3)]
    rows = people().sample(150, random_state=rng)
    coef = ml.fit_logistic(rows[column], rows["sex"] == "male").coef.round(3)
    slope, more, percent = coef[column], int(rng.integers(3, 9)), 5 * int(rng.integers(2, 13))
    factor, p = np.exp(more * slope), percent / 100
    odds = factor * p / (1 - p)
    require(abs(more * slope - np.exp(slope)) > 0.25, "slips that differ from each other")
    ratio = Number(
        f"By what factor do {more} {unit} more multiply the odds of being male?",
        factor,
        places=1,
        slips={
            "That is the change in the log odds. Raise $e$ to it.": more * slope,
            f"That is the factor for 1 {unit}.": np.exp(slope),
            "Factors for successive units multiply. They do not add.": more * np.exp(slope),
        },
        steps=[
            rf"The log odds rise by ${more} \times {slope} = {more * slope:.3f}$.",
            rf"So the odds are multiplied by $e^{{{more * slope:.3f}}} = {factor:.1f}$.",
        ],
    )
    risk = Number(
        (
            f"The model gives one person a probability of {p:g}. What does it give someone who "
            f"measures {more} {unit} more?"
        ),
        odds / (1 + odds),
        places=2,
        unit="proportion",
        slips={
            "The factor multiplies the odds, not the probability.": p * factor,
            "Those are the new odds. Turn them back into a probability.": odds,
        },
        steps=[
            (
                rf"The odds go from ${p:g}/{1 - p:g}$ to ${p / (1 - p):.3f} \times "
                rf"e^{{{more * slope:.3f}}} = {odds:.3f}$."
            ),
            rf"So the probability is ${odds:.3f}/(1 + {odds:.3f}) = {odds / (1 + odds):.2f}$.",
        ],
    )
    text = (
        f"A logistic regression for the odds of being male, on `{column}` in {unit}, gave these "
        f"coefficients for 150 adults."
    )
    return Variant(text + printed(coef.to_string()), [ratio, risk])


@question(
    "Which assumption fails?",
    kind="fault",
    minutes=4,
    section="what-the-model-assumes",
    aims=["Name the three"],
)
def assumptions(rng: np.random.Generator) -> Variant:
    options = {
        (
            "The linear predictor: the log odds are not a straight line in age."
        ): "Here the log odds climb by about equal steps from band to band.",
        "Independence: some outcomes are tied to others.": (
            "Each row is a different patient, drawn at random."
        ),
        "The Bernoulli outcome: the response is not a yes or a no.": (
            "The response that was fitted is whether a patient was admitted, which is a yes or a "
            "no."
        ),
        "None of these: the model looks reasonable.": (
            "Read again how the rows and the response were made, and look at the steps between the "
            "bands."
        ),
    }
    which, n = rng.integers(4), 100 * int(rng.integers(8, 40))
    band = np.arange(5)
    shape = 0.45 * (band - 2.3) ** 2 if which == 0 else rng.uniform(0.35, 0.6) * band
    eta = (shape - rng.uniform(2, 3) + rng.normal(0, 0.04, 5)).round(2)
    rows = (
        f"Its {n} rows are visits by {n // 20} patients"
        if which == 1
        else f"Its {n} rows are patients drawn at random, with one visit each"
    )
    response = (
        "the number of nights that followed, from 0 to 30"
        if which == 2
        else "whether the visit led to admission"
    )
    text = (
        f"A hospital plans a logistic regression on age alone. {rows}. The response is {response}. "
        f"As a first look, it finds the log odds of admission in five bands of age."
    )
    text += table(
        ["age", *(f"{20 + 10 * b}s" for b in band)], [["log odds", *(f"{e:z.2f}" for e in eta)]]
    )
    reasons = [
        (
            "The log odds fall and then rise. One slope cannot follow that, so age needs a curve, "
            "such as a squared term."
        ),
        (
            "About 20 rows come from each patient. They carry less information than 20 patients "
            "would, so the standard errors would be too small."
        ),
        (
            "A count of nights is not a Bernoulli outcome. It calls for another generalised linear "
            "model, or for a response of admitted or not."
        ),
        (
            "The response is a yes or a no, the rows are separate patients, and the log odds climb "
            "by about equal steps."
        ),
    ]
    return Variant(
        text,
        [
            Choice(
                "Which part of the model is in trouble?",
                list(options)[which],
                options,
                [reasons[which]],
            )
        ],
    )
