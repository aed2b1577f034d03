"""More than two classes."""

from functools import cache

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    listed,
    printed,
    question,
    require,
    table,
    term,
    vector,
)
from scipy.special import softmax

import mlcourse as ml

penguins = cache(lambda: ml.datasets.load_penguins().dropna())


@question(
    "Sharing out the probability",
    minutes=4,
    section="the-softmax-model",
    aims=["Derive the softmax"],
)
def shares(rng: np.random.Generator) -> Variant:
    eta = np.array([0, *rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 2, replace=False)])
    x = int(rng.integers(2, 6))
    k, true = int(rng.integers(1, 3)), int(rng.integers(3))
    pi, total = softmax(eta), np.exp(eta).sum()
    slope = (pi[k] - (k == true)) * x
    share = (
        rf"$\pi_{k + 1} = e^{{{eta[k]:g}}}/(1 + e^{{{eta[1]:g}}} + e^{{{eta[2]:g}}}) = "
        rf"{np.exp(eta[k]):.3f}/{total:.3f}"
    )
    probability = Number(
        f"What probability does the model give to class {k + 1}?",
        pi[k],
        places=2,
        unit="proportion",
        slips={
            (
                "The sigmoid compares this class with the baseline alone. All three share the "
                "probability."
            ): float(ml.sigmoid(eta[k])),
            "The baseline belongs in the sum too: $e^0 = 1$.": np.exp(eta[k]) / (total - 1),
        },
        steps=[f"{share} = {pi[k]:.2f}$."],
    )
    gradient = Number(
        f"What is the derivative of this row's loss with respect to class {k + 1}'s slope?",
        slope,
        places=2,
        slips={
            "That is the derivative with respect to the score. Multiply by $x$.": slope / x,
            "Check whether the row belongs to this class: $y_k$ is 1 if so, and 0 if not.": (
                (pi[k] - (k != true)) * x
            ),
        },
        steps=[
            (
                rf"It is $(\pi_{k + 1} - y_{k + 1})x$, with $\pi_{k + 1} = {pi[k]:.3f}$ and "
                rf"$y_{k + 1} = {int(k == true)}$."
            ),
            f"That gives ${slope:.2f}$.",
        ],
    )
    return Variant(
        (
            rf"A row has $x = {x}$, and belongs to class {true + 1}. A softmax model gives its "
            rf"three classes the scores $\eta = {vector(eta)}$."
        ),
        [probability, gradient],
    )


@question(
    "Changing the baseline",
    kind="output",
    minutes=4,
    section="reading-the-coefficients",
    aims=["Read its"],
)
def baseline(rng: np.random.Generator) -> Variant:
    birds = penguins().sample(150, random_state=rng)
    flippers, gentoos = birds["flipper_length_mm"], birds["species"] == "Gentoo"
    require(flippers[gentoos].min() < flippers[~gentoos].max(), "species that overlap")
    fit = ml.fit_multinomial(birds[["flipper_length_mm"]], birds["species"])
    coef = fit.coef[["Chinstrap", "Gentoo"]].round(3)
    chinstrap, gentoo = coef.iloc[1]
    more = int(rng.integers(2, 5))
    factor = np.exp(more * (gentoo - chinstrap))
    require(factor < 25)
    part = Number(
        (
            f"By what factor do {more} mm more of flipper multiply the odds of Gentoo against "
            f"Chinstrap?"
        ),
        factor,
        places=1,
        slips={
            "That compares Gentoo with the baseline, Adelie.": np.exp(more * gentoo),
            "That is the change in the log odds. Raise $e$ to it.": np.log(factor),
            "That is Chinstrap against Gentoo.": 1 / factor,
        },
        steps=[
            (
                rf"The baseline cancels in a difference. The slope for Gentoo against Chinstrap is "
                rf"${gentoo} - {term(chinstrap)} = {gentoo - chinstrap:.3f}$."
            ),
            rf"So the factor is $\exp({more} \times {gentoo - chinstrap:.3f}) = {factor:.1f}$.",
        ],
    )
    return Variant(
        (
            "A softmax regression gave these coefficients for the species of 150 penguins. The "
            "baseline is Adelie."
        )
        + printed(coef),
        [part],
    )


@question("A middle class", section="ordered-classes", aims=["Derive the proportional"])
def middle_class(rng: np.random.Generator) -> Variant:
    low = -int(rng.integers(1, 16)) / 10
    high = int(rng.integers(3, 25)) / 10
    beta = int(rng.integers(2, 9)) / 10
    x = int(rng.integers(1, 5))
    cuts = np.array([low, high])
    below = ml.sigmoid(cuts - beta * x)
    middle = below[1] - below[0]
    part = Number(
        f"What is the probability of “medium” at $x = {x}$?",
        middle,
        places=2,
        unit="proportion",
        slips={
            "That is the chance of medium *or less*. Take away the chance of low.": below[1],
            r"The score is subtracted from the threshold: $\theta_k - \beta x$.": np.diff(
                ml.sigmoid(cuts + beta * x)
            )[0],
        },
        steps=[
            (
                rf"The hidden score has the mean $\beta x = {beta * x:.1f}$. So $P(\text{{low}}) = "
                rf"\sigma({low - beta * x:.1f}) = {below[0]:.3f}$, and $P(\text{{medium or less}}) "
                rf"= \sigma({high - beta * x:z.1f}) = {below[1]:.3f}$."
            ),
            f"The difference is ${middle:.2f}$.",
        ],
    )
    return Variant(
        (
            rf"Satisfaction is low, medium or high. A proportional-odds model has "
            rf"$\operatorname{{logit}} P(y \le k) = \theta_k - \beta x$, with the thresholds "
            rf"$\theta = {vector(cuts)}$ and $\beta = {beta}$."
        ),
        [part],
    )


@question(
    "Are the odds proportional?",
    kind="output",
    minutes=4,
    section="are-the-odds-proportional",
    aims=["Check that"],
)
def proportional(rng: np.random.Generator) -> Variant:
    options = {
        "Proportional odds: one slope serves both cuts.": (
            "That needs ordered classes, and slopes that agree to within their errors."
        ),
        "Softmax: the input acts differently at the two cuts.": (
            "Are the classes ordered, and do the slopes differ by several standard errors?"
        ),
        (
            "Softmax: the cuts mean nothing, as the classes have no order."
        ): "These classes do have an order.",
    }
    which, x = rng.choice(3, p=[0.38, 0.24, 0.38]), rng.integers(2, size=1500)
    names = [
        ["mild", "moderate", "severe"],
        ["fail", "pass", "merit"],
        ["never", "sometimes", "often"],
    ][rng.integers(3)]
    if which == 2:
        names = [["bus", "car", "train"], ["fish", "meat", "pasta"], ["art", "law", "physics"]][
            rng.integers(3)
        ]
    effects = rng.uniform(0.2, 0.6) + np.array([0, 0.9 * (which == 1)])
    above = (rng.logistic(size=1500)[:, None] + np.outer(x, effects) > [-1, 1.2]).T
    fits = [ml.fit_logistic(x, y) for y in above]
    slopes, errors = np.round([(fit.coef.iloc[1], fit.se.iloc[1]) for fit in fits], 2).T
    gap = abs(slopes[1] - slopes[0]) / errors.max()
    require(gap > 5 if which == 1 else gap < 1)
    reasons = [
        (
            "The classes are ordered, and the slopes differ by less than a standard error. One "
            "slope is enough, and easier to report."
        ),
        (
            f"The classes are ordered, but the slopes differ by {gap:.0f} standard errors. One "
            f"slope would misdescribe both cuts."
        ),
        (
            "The slopes happen to agree, but nothing puts these classes in order except the "
            "alphabet. No hidden score runs through them."
        ),
    ]
    cuts = [f"{names[1]} or {names[2]}, against {names[0]}", f"{names[2]}, against the other two"]
    text = (
        f"An outcome has the classes {listed(names)}. Two logistic regressions were fitted on the "
        f"same input, one for each cut."
    )
    shown = table(
        ["cut", "slope", "standard error"],
        [(c, f"{s:z.2f}", f"{e:.2f}") for c, s, e in zip(cuts, slopes, errors, strict=True)],
    )
    return Variant(
        text + shown,
        [
            Choice(
                "Which model should be reported?", list(options)[which], options, [reasons[which]]
            )
        ],
    )
