"""Interpreting a fit."""

from functools import cache

import numpy as np
import pandas as pd
import statsmodels.api as sm
from question_bank import (
    Choice,
    Number,
    Variant,
    matrix,
    printed,
    question,
    require,
    table,
)

import mlcourse as ml

penguins = cache(lambda: ml.datasets.load_penguins().dropna())


@question(
    "A standard error from the Hessian",
    minutes=4,
    section="standard-errors-from-the-hessian",
    aims=["Get standard errors"],
)
def from_the_hessian(rng: np.random.Generator) -> Variant:
    a, b, d = (int(n) for n in rng.integers([4, 3, 6], [20, 16, 30]))
    determinant = a * d - b * b
    require(determinant > 5)
    se = (a / determinant) ** 0.5
    part = Number(
        "What is the standard error of the slope?",
        se,
        places=2,
        slips={
            "You inverted one entry. Invert the whole matrix first.": d**-0.5,
            "That is the variance. Take its square root.": se**2,
            "That is the intercept's. Inverting a 2 × 2 matrix swaps its diagonal.": (
                (d / determinant) ** 0.5
            ),
        },
        steps=[
            (
                rf"The covariance is $H^{{-1}}$. The determinant is ${a} \times {d} - {b}^2 = "
                rf"{determinant}$, so the slope's variance is ${a}/{determinant}$."
            ),
            rf"Its square root is ${se:.2f}$.",
        ],
    )
    return Variant(
        (
            f"At the estimate, the Hessian of the log loss is $H = {matrix([[a, b], [b, d]])}$. "
            f"The intercept comes first, and then the slope."
        ),
        [part],
    )


@question(
    "An odds ratio and its interval",
    minutes=6,
    section="odds-ratios-and-risks",
    aims=["Put intervals"],
)
def odds_ratio(rng: np.random.Generator) -> Variant:
    a, b, c, d = (5 * int(n) for n in rng.integers([4, 2, 2, 4], [13, 9, 9, 13]))
    ratio, se = a * d / (b * c), (1 / a + 1 / b + 1 / c + 1 / d) ** 0.5
    lower = ratio * np.exp(-1.96 * se)
    require(1.5 < ratio < 9)
    estimate = Number(
        "What is the odds ratio for recovery, with the drug against the placebo?",
        ratio,
        places=2,
        tolerance=0.03,
        slips={
            "That is the ratio of the risks. Odds divide by those who did not recover.": (
                a / (a + b) * (c + d) / c
            ),
            "That is the placebo against the drug.": 1 / ratio,
        },
        steps=[rf"The odds are ${a}/{b}$ and ${c}/{d}$, and their ratio is ${ratio:.2f}$."],
    )
    interval = Number(
        "What is the lower end of that ratio's 95% Wald interval?",
        lower,
        places=2,
        tolerance=0.02,
        slips={
            "Build the interval for the log odds ratio, and then exponentiate its ends.": (
                ratio - 1.96 * se
            ),
            "That is on the scale of log odds. Exponentiate it.": np.log(lower),
            "A 95% interval reaches 1.96 standard errors.": ratio * np.exp(-se),
        },
        steps=[
            (
                rf"The log odds ratio is ${np.log(ratio):.3f}$, with standard error $\sqrt{{1/{a} "
                rf"+ 1/{b} + 1/{c} + 1/{d}}} = {se:.3f}$."
            ),
            rf"The lower end is $\exp({np.log(ratio):.3f} - 1.96 \times {se:.3f}) = {lower:.2f}$.",
        ],
    )
    text = (
        "In a table of four counts, the variance of the log odds ratio is the sum of their "
        "reciprocals. A trial gave these."
    )
    return Variant(
        text + table(["", "recovered", "did not"], [["drug", a, b], ["placebo", c, d]]),
        [estimate, interval],
    )


@question(
    "A statsmodels summary",
    kind="output",
    section="the-wald-interval-and-test",
    aims=["Get standard errors", "Put intervals"],
)
def summary(rng: np.random.Generator) -> Variant:
    rows = penguins().sample(int(rng.integers(60, 200)), random_state=rng)
    name = str(rng.choice(["bill_length_mm", "flipper_length_mm"]))
    fit = sm.Logit(rows["sex"] == "male", sm.add_constant(rows[[name]])).fit(disp=False)
    shown = pd.DataFrame(
        {"coef": fit.params, "std err": fit.bse, "z": fit.tvalues, "P>|z|": fit.pvalues}
    ).round({"coef": 4, "std err": 4, "z": 2, "P>|z|": 3})
    slope, se, more = shown.loc[name, "coef"], shown.loc[name, "std err"], int(rng.integers(3, 9))
    low, high = np.exp(more * (slope + np.array([-1.96, 1.96]) * se))
    claim = round(rng.choice([low * 0.8, (low * high) ** 0.5, high * 1.25]), 1)
    require(min(abs(claim - low), abs(claim - high)) > 0.06 and high < 6 and slope > 0)
    upper = Number(
        f"What is the upper end of the 95% Wald interval for the odds ratio of {more} mm more?",
        high,
        places=2,
        tolerance=0.03,
        slips={
            "That is the interval for 1 mm.": high ** (1 / more),
            f"The standard error is multiplied by {more} too.": np.exp(more * slope + 1.96 * se),
            "That is on the scale of log odds. Exponentiate it.": np.log(high),
        },
        steps=[
            (
                rf"For 1 mm the upper end of the log odds ratio is ${slope} + 1.96 \times {se} = "
                rf"{slope + 1.96 * se:.4f}$."
            ),
            rf"For {more} mm it is $\exp({more} \times {slope + 1.96 * se:.4f}) = {high:.2f}$.",
        ],
    )
    options = {
        "They reject it: the true ratio seems larger.": (
            "That would need the whole interval to lie above the claim."
        ),
        "They are compatible with it.": "The claim lies outside the 95% interval.",
        "They reject it: the true ratio seems smaller.": (
            "That would need the whole interval to lie below the claim."
        ),
    }
    place = int(claim > low) + int(claim > high)
    verdict = Choice(
        (
            f"An older study says that {more} mm more multiply the odds by {claim}. What do these "
            f"data say of that, at the 5% level?"
        ),
        list(options)[place],
        options,
        [
            (
                f"The interval runs from {low:.2f} to {high:.2f}, and {claim} lies "
                f"{['below', 'inside', 'above'][place]} it. The printed p-value tests only a ratio "
                f"of 1."
            )
        ],
        ordered=True,
    )
    text = f"statsmodels fitted the log odds that a penguin is male, on {len(rows)} birds."
    return Variant(
        text + printed(shown.to_string(formatters={"P>|z|": " {:.3f}".format})), [upper, verdict]
    )


@question(
    "A likelihood-ratio test",
    kind="output",
    section="the-likelihood-ratio-test",
    aims=["Test a coefficient"],
)
def likelihood_ratio(rng: np.random.Generator) -> Variant:
    n, levels = int(rng.integers(150, 400)), int(rng.integers(3, 7))
    age, region = rng.normal(size=n), rng.integers(levels, size=n)
    y = rng.random(n) < ml.sigmoid(age + rng.uniform(0, 0.7) * rng.normal(size=levels)[region])
    wider = np.column_stack([age, np.eye(levels)[region, 1:]])
    small, large = (round(-ml.fit_logistic(X, y).deviance / 2, 2) for X in (age, wider))
    statistic, critical = 2 * (large - small), [3.84, 5.99, 7.81, 9.49, 11.07, 12.59]
    require(abs(statistic - critical[levels - 2]) > 0.3)
    value = Number(
        "What is the likelihood-ratio statistic for region?",
        statistic,
        places=2,
        slips={"A deviance is minus *twice* the log-likelihood.": statistic / 2},
        steps=[rf"The deviance falls by $2 \times ({-small} - {-large}) = {statistic:.2f}$."],
    )
    options = {
        f"On {q} degrees of freedom, region is {verdict}significant.": (
            "Compare the statistic with the critical value again."
            if q == levels - 1
            else "One region is the baseline, and gets no coefficient."
        )
        for q in (levels - 1, levels)
        for verdict in ("", "not ")
    }
    passes = statistic > critical[levels - 2]
    test = Choice(
        "What does the test say, at the 5% level?",
        list(options)[not passes],
        options,
        [
            (
                f"{levels} regions add {levels - 1} coefficients, so the critical value is "
                f"{critical[levels - 2]}."
            ),
            f"The statistic, {statistic:.2f}, is {'above' if passes else 'below'} it.",
        ],
    )
    text = (
        f"Two logistic regressions were fitted to the same {n} rows. Region is a category with "
        f"{levels} levels."
    )
    text += printed(
        f"age            Log-Likelihood: {small:.2f}\nage + region   Log-Likelihood: {large:.2f}"
    )
    text += table(["degrees of freedom", *range(1, 7)], [[r"5% point of $\chi^2$", *critical]])
    return Variant(text, [value, test])


@question(
    "A profile interval",
    kind="output",
    minutes=4,
    section="the-profile-interval",
    aims=["Test a coefficient"],
)
def profile(rng: np.random.Generator) -> Variant:
    n, noes = int(rng.integers(10, 60)), int(rng.integers(1, 5))
    grid = np.round(ml.logit(1 - noes / n), 1) + np.arange(-3, 7) * 0.5
    deviance = (2 * (n * np.logaddexp(0, grid) - (n - noes) * grid) + rng.uniform(5, 40)).round(2)
    rise = deviance - deviance.min()
    require(abs(rise - 3.84).min() > 0.15 and rise[-1] > 3.84 and grid[0] > -5)
    last = grid[rise < 3.84].max()
    part = Number(
        "What is the largest value in the table that lies inside the 95% profile interval?",
        last,
        places=1,
        tolerance=0.05,
        slips={
            "The deviance may rise by $1.96^2 = 3.84$, not by 1.96.": grid[rise < 1.96].max(),
            "That is the first value that the test rejects.": last + 0.5,
        },
        steps=[
            (
                f"The lowest deviance is {deviance.min():.2f}. The test rejects a value whose "
                f"deviance is more than 3.84 above that: over {deviance.min() + 3.84:.2f}."
            ),
            f"The largest value that stays under it is {last:.1f}.",
        ],
    )
    text = (
        "A coefficient was held at each of these values, and the rest of the model was refitted. "
        "The lowest deviance shown is the minimum."
    )
    return Variant(
        text
        + table(
            ["coefficient", "deviance"],
            [(f"{b:z.1f}", f"{d:.2f}") for b, d in zip(grid, deviance, strict=True)],
        ),
        [part],
    )


@question(
    "An interval for a risk", minutes=3, section="odds-ratios-and-risks", aims=["Put intervals"]
)
def risk_interval(rng: np.random.Generator) -> Variant:
    eta, se = int(rng.integers(-35, -5)) / 10, int(rng.integers(6, 20)) / 20
    lower, p, upper = ml.sigmoid(eta + 1.96 * se * np.array([-1, 0, 1]))
    part = Number(
        "What is the upper end of the 95% Wald interval for her risk?",
        upper,
        places=2,
        unit="proportion",
        slips={
            "The standard error belongs to the log odds. Add it before you apply the sigmoid.": (
                p + 1.96 * se
            ),
            "Those are odds. Turn them into a probability.": upper / (1 - upper),
            "A 95% interval reaches 1.96 standard errors.": float(ml.sigmoid(eta + se)),
        },
        steps=[
            (
                rf"On the scale of log odds the upper end is ${eta} + 1.96 \times {se} = "
                rf"{eta + 1.96 * se:z.3f}$."
            ),
            (
                rf"The sigmoid turns that into ${upper:.2f}$. Her estimated risk is ${p:.3f}$ "
                rf"and the lower end is ${lower:.3f}$, so the interval reaches further up than "
                rf"down."
            ),
        ],
    )
    return Variant(
        (
            f"A fit to a large sample puts a patient's log odds of relapse at ${eta}$, with a "
            f"standard error of ${se}$."
        ),
        [part],
    )


@question(
    "Why did the coefficient move?",
    minutes=6,
    section="a-coefficient-can-change-without-confounding",
    aims=["Give two reasons"],
)
def two_reasons(rng: np.random.Generator) -> Variant:
    options = {
        "Age is a confounder: it goes with both the treatment and the outcome.": (
            "Check whether the treated are older than the untreated, and whether age changes the "
            "outcome."
        ),
        "Age is no confounder, but it predicts the outcome, so pooling dilutes the ratio.": (
            "That needs the same mix of ages in both arms, and an outcome that depends on age."
        ),
        "Nothing moves: age has no bearing on the outcome.": (
            "Within each arm, the young and the old recover at different rates."
        ),
    }
    which, ratio = rng.choice(3, p=[0.52, 0.13, 0.35]), int(rng.choice([2, 3, 4]))
    base = np.array([1, 1.0] if which == 2 else [rng.choice([2, 3]), rng.choice([1 / 6, 1 / 4])])
    odds = np.outer(base, [ratio, 1])  # young and old, by treated and untreated
    lots = (
        rng.integers(1, 5, (2, 2))
        if which != 1
        else np.outer(rng.integers(1, 5, 2), rng.integers(1, 4, 2))
    )
    require(which == 1 or abs(np.log(lots[0, 0] * lots[1, 1] / (lots[0, 1] * lots[1, 0]))) > 1)
    size = 60 * lots
    recovered = np.rint(size * odds / (1 + odds)).astype(int)
    yes, no = recovered.sum(axis=0), (size - recovered).sum(axis=0)
    crude = yes[0] * no[1] / (no[0] * yes[1])
    require(which == 2 or abs(crude - ratio) > 0.25)
    pooled = Number(
        "What is the odds ratio for treatment if age is left out of the model?",
        crude,
        places=2,
        tolerance=0.03,
        slips={
            "That is a ratio of risks. Odds divide by those who did not recover.": (
                yes[0] / size[:, 0].sum() * size[:, 1].sum() / yes[1]
            )
        },
        steps=[
            (
                f"Pool the ages. Of the treated, {yes[0]} recovered and {no[0]} did not. Of the "
                f"untreated, {yes[1]} did and {no[1]} did not."
            ),
            rf"The ratio is $({yes[0]}/{no[0]})/({yes[1]}/{no[1]}) = {crude:.2f}$.",
        ],
    )
    shares = size[1] / size.sum(axis=0)
    reasons = [
        "The arms differ in age, and the old recover less often: that is confounding.",
        (
            "The arms have the same mix of ages, so there is no confounding. Yet averaging unlike "
            "risks pulls an odds ratio towards 1."
        ),
        (
            "In each arm the two ages recover equally often, so it does not matter that the arms "
            "differ in age."
        ),
    ]
    why = Choice(
        "How does leaving out age affect the odds ratio, and why?",
        list(options)[which],
        options,
        [
            f"The old are {shares[0]:.0%} of the treated, and {shares[1]:.0%} of the untreated.",
            reasons[which],
        ],
    )
    rows = [
        (age, arm, size[i, j], recovered[i, j])
        for i, age in enumerate(["young", "old"])
        for j, arm in enumerate(["yes", "no"])
    ]
    text = f"Within each age group, treatment multiplies the odds of recovery by about {ratio}."
    return Variant(text + table(["age", "treated", "patients", "recovered"], rows), [pooled, why])
