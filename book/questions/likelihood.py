"""The likelihood."""

import numpy as np
import pandas as pd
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
)

import mlcourse as ml


@question(
    "Scoring three predictions",
    minutes=4,
    section="from-likelihood-to-log-loss",
    aims=["Derive the log loss"],
)
def log_loss(rng: np.random.Generator) -> Variant:
    pi = rng.choice(np.arange(1, 20), 3, replace=False) / 20
    y = rng.permutation([0, 1, int(rng.integers(2))])
    given = np.where(y, pi, 1 - pi).round(2)
    loss = -np.log(given).sum()
    part = Number(
        "What is the log loss, summed over the rows?",
        loss,
        places=2,
        slips={
            "That is the likelihood. The loss is minus its logarithm.": given.prod(),
            r"Where $y = 0$, the probability of what happened is $1 - \pi$.": -np.log(pi).sum(),
            "That is the mean. This book's loss is the sum.": loss / 3,
            "You used base 10. The loss uses natural logarithms.": loss / np.log(10),
        },
        steps=[
            f"The probabilities given to what actually happened are {listed(given)}.",
            (
                rf"The likelihood is their product, ${given.prod():.4g}$, and $L = -\ln "
                rf"{given.prod():.4g} = {loss:.2f}$."
            ),
        ],
    )
    shown = table(
        ["row", r"probability $\pi$ that $y = 1$", "outcome $y$"],
        zip([1, 2, 3], pi, y, strict=True),
    )
    return Variant(
        "A model makes three predictions, and the outcomes are then seen." + shown, [part]
    )


@question("A confident mistake", section="why-not-least-squares", aims=["Say how least"])
def confident_mistake(rng: np.random.Generator) -> Variant:
    y, miss = int(rng.integers(2)), int(rng.integers(5, 200)) / 1000
    pi = round(miss if y else 1 - miss, 3)
    pull = 2 * (pi - y) * pi * (1 - pi)
    logarithmic = Number(
        r"What is the derivative of this row's log loss with respect to $\eta$?",
        pi - y,
        places=3,
        slips={
            r"That is the weight $\pi(1 - \pi)$, which is the second derivative.": pi * (1 - pi),
            "That is the loss itself.": -np.log(miss),
            "That is the derivative of the log-likelihood. The loss has the other sign.": y - pi,
        },
        steps=[
            (
                rf"The factor $\pi(1 - \pi)$ from the sigmoid cancels, which leaves $\pi - y = "
                rf"{pi - y:.3f}$."
            )
        ],
    )
    squared = Number(
        r"What is the derivative of its squared error, $(y - \pi)^2$, with respect to $\eta$?",
        pull,
        places=3,
        slips={
            r"That is the derivative with respect to $\pi$. Apply the chain rule.": 2 * (pi - y),
            "You dropped the factor of 2.": pull / 2,
        },
        steps=[
            r"By the chain rule it is $2(\pi - y)$ times the sigmoid's slope, $\pi(1 - \pi)$.",
            (
                rf"That is $2 \times {term(round(pi - y, 3))} \times {pi * (1 - pi):.4f} = "
                rf"{pull:.3f}$. Squared error pulls only weakly on a row that is badly wrong, and "
                rf"those flat stretches are why it is not convex."
            ),
        ],
    )
    return Variant(
        rf"A row has the outcome $y = {y}$, but the model gives it $\pi = \sigma(\eta) = {pi}$.",
        [logarithmic, squared],
    )


@question("A gradient and a Hessian", section="the-gradient", aims=["Derive the loss's gradient"])
def derivatives(rng: np.random.Generator) -> Variant:
    x, y = np.sort(rng.choice([-3, -2, -1, 1, 2, 3, 4], 3, replace=False)), rng.integers(2, size=3)
    pi = ml.sigmoid(rng.uniform(-0.6, 0.6) + rng.uniform(0.2, 0.7) * x).round(1)
    require(pi.min() > 0 and pi.max() < 1)
    residual, w = (pi - y).round(1), (pi * (1 - pi)).round(2)
    gradient = Number(
        r"What is $\partial L / \partial \beta_1$, the gradient's entry for the slope?",
        residual @ x,
        places=2,
        slips={
            (
                "That is the entry for the intercept. Multiply each residual by its $x$."
            ): residual.sum(),
            r"The loss has $\pi - y$. You have the gradient of the log-likelihood.": -residual @ x,
        },
        steps=[
            rf"The values of $\pi_i - y_i$ are {listed(residual)}.",
            rf"Multiply each by $x_i$ and add: ${residual @ x:.2f}$.",
        ],
    )
    curvature = Number(
        r"What is $\partial^2 L / \partial \beta_1^2$?",
        w @ x**2,
        places=2,
        slips={
            "That is the entry off the diagonal. This one has $x^2$.": w @ x,
            "That is the intercept's entry. Multiply each weight by $x^2$.": w.sum(),
        },
        steps=[
            rf"The weights $\pi_i(1 - \pi_i)$ are {listed(w)}.",
            (
                rf"So $\sum_i w_i x_i^2 = {w @ x**2:.2f}$. No term can be negative, which is why "
                rf"the loss is convex."
            ),
        ],
    )
    text = (
        r"The model is $\pi = \sigma(\beta_0 + \beta_1 x)$, and $L$ is the log loss of these three "
        r"rows. Use the probabilities as they are shown."
    )
    return Variant(
        text + table(["$x$", r"$\pi$", "$y$"], zip(x, pi, y, strict=True)), [gradient, curvature]
    )


@question(
    "A gradient check that fails",
    kind="output",
    minutes=3,
    section="check-the-algebra",
    aims=["Derive the loss's gradient"],
)
def gradient_check(rng: np.random.Generator) -> Variant:
    options = {
        r"It computes $X^\top(y - \pi)$.": (
            "Then every entry would have the right size and the wrong sign."
        ),
        "It averages over the rows, but the loss sums.": (
            "Then every entry would be too small by a factor of $n$."
        ),
        "It leaves the intercept out of the log odds.": (
            "Then the entries would be off by different amounts, with no common factor."
        ),
        "Nothing: it passes the check.": (
            "Finite differences should agree with a right gradient to several digits."
        ),
    }
    which, n = rng.integers(4), int(rng.integers(20, 90))
    X, y, beta = rng.normal(size=(n, 2)), rng.integers(2, size=n), rng.uniform(0.5, 1.5, 3)
    loss = ml.logistic_objective(X, y)
    true = loss.gradient(beta)
    numerical = np.array(
        [(loss.value(beta + h) - loss.value(beta - h)) / 2e-4 for h in 1e-4 * np.eye(3)]
    )
    code = [-true, true / n, loss.gradient(beta * [0, 1, 1]), true][which]
    require(abs(true).min() > 1 and (which != 2 or np.ptp(code / true) > 0.5))
    ratios = f"Divide her entries by the numerical ones: {listed((code / numerical).round(3))}. "
    reasons = [
        "Only the sign is wrong.",
        f"Each is $1/{n}$, one over the number of rows.",
        "They have no common factor, so the probabilities themselves are wrong.",
        "The two agree, as they should.",
    ]
    report = pd.DataFrame(
        {"her code": code, "numerical": numerical}, ["intercept", "x1", "x2"]
    ).round(4)
    text = (
        f"A student checks her code for the gradient of the log loss against a numerical one, from "
        f"finite differences, on {n} rows."
    )
    return Variant(
        text + printed(report),
        [
            Choice(
                "What, if anything, is wrong with her code?",
                list(options)[which],
                options,
                [ratios + reasons[which]],
            )
        ],
    )


@question(
    "Reading a simulation",
    kind="output",
    section="how-good-is-the-estimate",
    aims=["Show by simulation"],
)
def simulation(rng: np.random.Generator) -> Variant:
    beta = int(rng.integers(12, 25)) / 10
    sizes = int(rng.integers(20, 35)) * 2 * np.array([1, 4, 16])
    rows = []
    for n in sizes:
        # With one yes-or-no input, the estimate is the difference between two groups' log odds.
        shares = rng.binomial(n // 2, ml.sigmoid(np.array([-beta, beta]) / 2), (4000, 2)) / (n // 2)
        estimates = np.diff(ml.logit(shares[((shares > 0) & (shares < 1)).all(axis=1)]))
        rows.append((n, round(estimates.mean(), 3), round(estimates.std(ddof=1), 3)))
    (small, mean, _), _, (large, _, spread) = rows
    bias, times = 100 * (mean - beta) / beta, int(rng.choice([4, 9, 25]))
    require(bias > 2)
    biased = Number(
        f"With {small} rows, by what percentage is the estimate too large on average?",
        bias,
        places=1,
        unit="percent",
        slips={"That is the mean as a percentage of the truth. Subtract 100.": 100 + bias},
        steps=[
            (
                rf"$({mean} - {beta})/{beta}$ is {bias:.1f}%. The table shows this bias fading as "
                rf"$n$ grows."
            )
        ],
    )
    consistent = Number(
        f"What standard deviation do you expect with {large * times} rows?",
        spread / times**0.5,
        places=3,
        slips={r"The spread falls as $1/\sqrt n$, not as $1/n$.": spread / times},
        steps=[
            r"Four times the rows halve the spread: it falls as $1/\sqrt n$.",
            (
                rf"This is {times} times the last sample, so expect ${spread}/\sqrt{{{times}}} = "
                rf"{spread / times**0.5:.3f}$."
            ),
        ],
    )
    text = (
        f"The true slope is {beta}. For each size, 4,000 samples were simulated, and the slope was "
        f"estimated wherever it existed."
    )
    return Variant(
        text + table(["rows", "mean estimate", "standard deviation"], rows), [biased, consistent]
    )
