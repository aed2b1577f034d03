"""Separation and the L2 penalty."""

from functools import cache

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    question,
    require,
    table,
    term,
)
from sklearn.datasets import load_breast_cancer

import mlcourse as ml

tumours = cache(lambda: load_breast_cancer(return_X_y=True))


@question("Does an estimate exist?", minutes=3, section="separation", aims=["Recognise complete"])
def separation(rng: np.random.Generator) -> Variant:
    options = {
        "None exists: the separation is complete.": "That needs a gap between the two classes.",
        "None exists: the separation is partial.": (
            "That needs the classes to meet at one value, without crossing."
        ),
        "It exists and is finite.": (
            "That needs every cut to leave some row strictly on its wrong side."
        ),
    }
    which = rng.integers(3)
    x = np.sort(rng.choice(np.arange(1, 30), 8, replace=False))
    y = (np.arange(8) >= 4).astype(int)
    if which == 1:
        x[4] = x[3]
    if which == 2:
        y[[3, 4]] = 1, 0
    low, high = x[y == 0].max(), x[y == 1].min()
    flip, order = int(rng.integers(2)), rng.permutation(8)
    reasons = [
        (
            "A cut between them has no row on its wrong side. A steeper curve always lowers the "
            "loss, which has no minimum."
        ),
        (
            "A cut there has two rows on it and none on its wrong side. A steeper curve still "
            "always lowers the loss."
        ),
        (
            "They overlap, so a very steep curve would pay heavily for some row. The loss has a "
            "minimum."
        ),
    ]
    steps = [
        (
            f"Sort the rows. The largest $x$ with $y = {flip}$ is {low}, and the smallest with "
            f"$y = {1 - flip}$ is {high}."
        ),
        reasons[which],
    ]
    shown = table(["$x$", *x[order]], [["$y$", *(y[order] ^ flip)]])
    part = Choice(
        "What can be said of the maximum-likelihood estimate?",
        list(options)[which],
        options,
        steps,
        ordered=True,
    )
    return Variant(
        "A logistic regression of $y$ on $x$ has an intercept and no penalty." + shown, [part]
    )


@question("A penalised Newton step", section="the-l2-penalty", aims=["Add an L2"])
def penalised_step(rng: np.random.Generator) -> Variant:
    beta = int(rng.integers(2, 9)) / 2
    g = -int(rng.integers(1, 9)) / 2
    h = int(rng.integers(1, 8))
    strength = int(rng.integers(2, 7))
    slope, curvature = g + strength * beta, h + strength
    new = beta - slope / curvature
    part = Number(
        "Where does one Newton step on the penalised loss land?",
        new,
        places=2,
        slips={
            "That step ignores the penalty.": beta - g / h,
            r"The penalty adds $\lambda$ to the curvature too.": beta - slope / h,
            r"The ½ in the penalty cancels the 2 from differentiating $\beta^2$.": (
                beta - (g + 2 * strength * beta) / (h + 2 * strength)
            ),
        },
        steps=[
            (
                rf"The gradient is $L' + \lambda\beta = {g:g} + {strength} \times {beta:g} = "
                rf"{slope:g}$, and the curvature is $L'' + \lambda = {curvature}$."
            ),
            rf"So the step lands at ${beta:g} - {term(slope)}/{curvature} = {new:.2f}$.",
        ],
    )
    text = (
        rf"A model has one slope and no intercept. At $\beta = {beta:g}$ its log loss has $L' = "
        rf"{g:g}$ and $L'' = {h}$. We add the penalty $\tfrac\lambda2 \beta^2$, with $\lambda = "
        rf"{strength}$."
    )
    return Variant(text, [part])


@question(
    "The penalty and the units",
    minutes=4,
    section="what-the-penalty-does",
    aims=["Say what the penalty"],
)
def units(rng: np.random.Generator) -> Variant:
    small, large, factor = [
        ("inches", "feet", 12),
        ("days", "weeks", 7),
        ("millimetres", "centimetres", 10),
        ("months", "years", 12),
        ("feet", "yards", 3),
    ][rng.integers(5)]
    beta, strength = int(rng.integers(2, 19)) / 20, int(rng.choice([1, 2, 4, 6, 10]))
    before = strength / 2 * beta**2
    part = Number(
        f"The input is now measured in {large}. What penalty does the very same curve pay?",
        before * factor**2,
        places=2,
        slips={
            "The curve is the same, but its slope is a different number.": before,
            "The slope is squared in the penalty.": before * factor,
            "A larger unit makes the slope larger.": before / factor**2,
        },
        steps=[
            (
                rf"One of the new units is {factor} of the old, so the slope becomes ${factor} "
                rf"\times {beta} = {factor * beta:.2f}$."
            ),
            (
                rf"The penalty is $\tfrac{{{strength}}}{{2}} \times {factor * beta:.2f}^2 = "
                rf"{before * factor**2:.2f}$, which is {factor**2} times what it was. The fit "
                rf"would shrink this slope harder, for no reason but its unit. So standardise "
                rf"first."
            ),
        ],
    )
    return Variant(
        (
            rf"With an input in {small}, a logistic curve has the slope $\beta = {beta}$. The "
            rf"penalty is "
            rf"$\tfrac\lambda2 \beta^2$, with $\lambda = {strength}$."
        ),
        [part],
    )


@question(
    "Choosing the strength",
    kind="output",
    minutes=4,
    section="choosing-the-strength",
    aims=["Choose its"],
)
def strength(rng: np.random.Generator) -> Variant:
    X, y = tumours()
    X = ml.standardize(X[:, rng.choice(30, 8, replace=False)]).to_numpy()
    train = rng.permutation(len(y)) < 100
    strengths = rng.choice([1, 2, 4, 5]) * 10.0 ** (np.arange(4) + rng.integers(-3, 0))
    rows = []
    for l2 in strengths:
        fit = ml.fit_logistic(X[train], y[train], l2=l2)
        eta = fit.coef.iloc[0] + X @ fit.coef.to_numpy()[1:]
        loss = np.logaddexp(0, eta) - y * eta
        rows.append((l2, round(loss[train].mean(), 3), round(loss[~train].mean(), 3)))
    held_out = np.array([row[2] for row in rows])
    best = int(held_out.argmin())
    require(best > 0 and np.sort(held_out)[1] - held_out.min() > 0.004)
    require(rows[0][1] < rows[0][2])  # the weakest penalty is seen to overfit
    options = {
        f"`C={round(1 / l2, 4)}`": (
            rf"That is $\lambda = {l2:g}$, whose held-out loss is {loss:.3f}. Remember that `C` is "
            rf"$1/\lambda$."
        )
        for l2, _, loss in rows
    }
    part = Choice(
        "Which setting should be given to scikit-learn's `LogisticRegression`?",
        list(options)[best],
        options,
        [
            (
                rf"The training loss always favours the weakest penalty. The held-out loss is "
                rf"lowest at $\lambda = {strengths[best]:g}$."
            ),
            rf"scikit-learn's `C` is $1/\lambda = {1 / strengths[best]:g}$.",
        ],
    )
    text = (
        "A model of 100 tumours, on eight standardised measurements, was fitted with four "
        "strengths of penalty. These are its mean log losses."
    )
    return Variant(
        text
        + table(
            [r"$\lambda$", "training rows", "held-out rows"],
            [(l2, f"{a:.3f}", f"{b:.3f}") for l2, a, b in rows],
        ),
        [part],
    )
