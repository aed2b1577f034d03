"""Judging a classifier."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from question_bank import (
    Choice,
    Figure,
    Number,
    Variant,
    listed,
    question,
    require,
    table,
)

import mlcourse as ml


@cache
def card_holders() -> tuple[np.ndarray, np.ndarray]:
    """Who defaults, and with what probability by a model fitted to the other half of the table."""
    cards = ml.datasets.load_default()
    train, test = cards[:5000], cards[5000:]
    fit = ml.fit_logistic(train[["balance"]], train["default"])
    return (test["default"] == "Yes").to_numpy(), np.asarray(fit.predict_proba(test[["balance"]]))


@question(
    "A confusion matrix",
    kind="output",
    minutes=4,
    section="from-probabilities-to-decisions",
    aims=["Read a confusion"],
)
def confusion(rng: np.random.Generator) -> Variant:
    rows = rng.random(5000) < 0.5
    y, p = (values[rows] for values in card_holders())
    flagged = p >= rng.uniform(0.05, 0.6)
    (tn, fp), (fn, tp) = ([int(np.sum((y == i) & (flagged == j))) for j in (0, 1)] for i in (0, 1))
    n, cost = len(y), int(rng.integers(3, 25))
    require(abs(tp / (tp + fp) - fn / (tp + fn)) > 0.025, "slips that differ from each other")
    sensitivity = Number(
        "What is the sensitivity?",
        tp / (tp + fn),
        places=2,
        unit="proportion",
        slips={
            "That is the precision. Divide by all who defaulted.": tp / (tp + fp),
            "That is the accuracy.": (tp + tn) / n,
            "That is the share of defaulters who were missed.": fn / (tp + fn),
        },
        steps=[
            (
                rf"Of the {tp + fn} who defaulted, {tp} were flagged: ${tp / (tp + fn):.2f}$. "
                rf"Accuracy says little here, since flagging nobody scores {(tn + fp) / n:.1%}."
            )
        ],
    )
    threshold = Number(
        (
            f"A missed default costs as much as {cost} false alarms. If the probabilities are "
            f"calibrated, from what probability should the bank flag?"
        ),
        1 / (1 + cost),
        places=3,
        unit="proportion",
        slips={
            "That is the threshold for the odds. Turn it into a probability.": 1 / cost,
            "The dearer a miss, the *lower* the threshold.": cost / (1 + cost),
        },
        steps=[
            rf"Flagging costs $1 - \pi$ on average, and not flagging costs ${cost}\pi$.",
            rf"Flagging is cheaper from $\pi = 1/(1 + {cost}) = {1 / (1 + cost):.3f}$.",
        ],
    )
    shown = table(["", "not flagged", "flagged"], [["paid", tn, fp], ["defaulted", fn, tp]])
    return Variant(
        f"A model flags card holders who may default. It was tested on {n} held-out rows." + shown,
        [sensitivity, threshold],
    )


@question(
    "The cheapest point on an ROC curve",
    kind="output",
    minutes=6,
    section="let-the-costs-choose-the-threshold",
    aims=["Read a confusion", "Draw an ROC"],
)
def roc_costs(rng: np.random.Generator) -> Variant:
    y = np.arange(600) < 300
    score = rng.normal(rng.uniform(1.1, 1.7) * y)
    cuts = np.quantile(score[~y], [0.98, 0.88, 0.65, 0.3])
    fpr, tpr = ((score[rows] > cuts[:, None]).mean(axis=1).round(2) for rows in (~y, y))
    ill, cost = 50 * int(rng.integers(1, 7)), int(rng.choice([1, 2, 3, 5, 10, 20, 40]))
    totals = cost * ill * (1 - tpr) + (1000 - ill) * fpr
    best = int(totals.argmin())
    require(np.sort(totals)[1] > 1.08 * totals.min() and rng.random() < [1, 1, 1, 0.55][best])
    points = [f"{name} ({f:.2f}, {t:.2f})" for name, f, t in zip("ABCD", fpr, tpr, strict=True)]

    def draw(ax: Axes) -> None:
        ranked = y[np.argsort(-score)]
        ax.plot(np.cumsum(~ranked) / 300, np.cumsum(ranked) / 300, lw=1.4)
        ax.plot(fpr, tpr, "o", color=ml.plots.INK)
        for label, f, t in zip(points, fpr, tpr, strict=True):
            ax.annotate(label, (f, t), (5, -13), textcoords="offset points")
        ax.set(xlabel="false positive rate", ylabel="true positive rate", xlim=(-0.02, 1.05))

    sums = [f"{name} costs {total:.0f}" for name, total in zip("ABCD", totals, strict=True)]
    part = Choice(
        "At which point is the expected cost lowest?",
        "ABCD"[best],
        {
            name: (
                f"There the expected numbers of misses and false alarms are {ill * (1 - t):.3g} "
                f"and {(1000 - ill) * f:.3g}. Another point costs less."
            )
            for name, f, t in zip("ABCD", fpr, tpr, strict=True)
        },
        [
            (
                rf"In units of a false alarm, the cost is ${cost} \times {ill} \times (1 - "
                rf"\text{{TPR}}) + {1000 - ill} \times \text{{FPR}}$."
            ),
            f"{listed(sums)}.",
        ],
        ordered=True,
    )
    text = (
        f"Of 1,000 people to be screened, {ill} are ill. A false alarm costs £10, and a miss costs "
        f"£{10 * cost}. Four thresholds are marked on the test's ROC curve."
    )
    return Variant(
        text,
        [part],
        Figure(
            (
                f"An ROC curve. With their false and true positive rates, its marked points are "
                f"{listed(points)}."
            ),
            draw,
        ),
    )


@question(
    "The area, by counting pairs",
    minutes=4,
    section="the-roc-curve",
    aims=["Draw an ROC"],
)
def area(rng: np.random.Generator) -> Variant:
    scores = rng.choice(np.arange(1, 20), int(rng.integers(7, 10)), replace=False) / 20
    positives = int(rng.integers(3, 5))
    yes, no = np.sort(scores[:positives]), np.sort(scores[positives:])
    wins = (yes[:, None] > no).sum(axis=1)
    auc = wins.sum() / (len(yes) * len(no))
    require(0.55 < auc < 1)
    part = Number(
        "What is the area under the ROC curve?",
        auc,
        places=2,
        unit="proportion",
        slips={
            "You counted the pairs in which the negative scores higher.": 1 - auc,
            "That is the accuracy at a threshold of 0.5. The area uses no threshold.": (
                (np.sum(yes >= 0.5) + np.sum(no < 0.5)) / len(scores)
            ),
        },
        steps=[
            (
                f"The area is the share of pairs in which the positive outscores the negative. In "
                f"turn, the positives beat {listed(wins)} of the negatives."
            ),
            rf"So it is ${wins.sum()}/({len(yes)} \times {len(no)}) = {auc:.2f}$.",
        ],
    )
    return Variant(
        (
            f"A classifier gives its positive rows the scores {listed(yes)}. It gives its negative "
            f"rows {listed(no)}."
        ),
        [part],
    )


@question(
    "A calibration plot", kind="output", minutes=3, section="calibration", aims=["Check that"]
)
def calibration(rng: np.random.Generator) -> Variant:
    options = {
        "They can be taken at face value.": "Then the points would lie along the diagonal.",
        "They are too extreme, at both ends.": (
            "Then the points would lie above the diagonal on the left, and below it on the right."
        ),
        "They are too close to ½, at both ends.": (
            "Then the points would lie below the diagonal on the left, and above it on the right."
        ),
        "They are too high throughout.": "Then every point would lie below the diagonal.",
    }
    which = rng.integers(4)
    p = rng.uniform(0.02, 0.98, 4000)
    y = rng.random(4000) < ml.sigmoid([1, 0.4, 2.5, 1][which] * ml.logit(p) - (which == 3) * 1.1)
    bins = (5 * p).astype(int)
    said, seen = ((np.bincount(bins, values) / np.bincount(bins)).round(2) for values in (p, y))
    require(which or abs(said - seen).max() < 0.035)

    def draw(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], "--", color=ml.plots.MUTED, lw=1)
        ax.plot(said, seen, "o-")
        ax.set(xlabel="mean predicted probability", ylabel="share that were positive")

    reading = (
        f"Where the model says {said[0]}, the share of positives is {seen[0]:.2f}. Where it says "
        f"{said[-1]}, the share is {seen[-1]:.2f}."
    )
    part = Choice(
        "What does the plot say about the model's probabilities?",
        list(options)[which],
        options,
        [f"{reading} {list(options)[which].replace('They', 'So its probabilities')}"],
    )
    alt = (
        f"A calibration plot. The mean predictions are {listed(said)}. The shares that were "
        f"positive are {listed(seen)}."
    )
    return Variant(
        "A model's predictions for 4,000 held-out rows were put into five bins.",
        [part],
        Figure(alt, draw),
    )


@question(
    "How far can a score be trusted?", minutes=4, section="cross-validation", aims=["Score a model"]
)
def spread(rng: np.random.Generator) -> Variant:
    ill, n = 5 * int(rng.integers(4, 25)), 500 * int(rng.integers(2, 12))
    caught = int(ill * rng.uniform(0.55, 0.85))
    p = caught / ill
    reach = 1.96 * (p * (1 - p) / ill) ** 0.5
    part = Number(
        (
            r"A share $s$ of $m$ rows has the standard error $\sqrt{s(1 - s)/m}$. How far does a "
            r"95% interval for the sensitivity reach on each side?"
        ),
        reach,
        places=3,
        tolerance=0.002,
        unit="proportion",
        slips={
            (
                "Only the fraudulent rows bear on the sensitivity, however many others there are."
            ): reach * (ill / n) ** 0.5,
            "That is one standard error. The interval reaches 1.96 of them.": reach / 1.96,
        },
        steps=[
            rf"The sensitivity is ${caught}/{ill} = {p:.3f}$, and it rests on just {ill} rows.",
            (
                rf"So the interval reaches $1.96\sqrt{{{p:.3f} \times {1 - p:.3f}/{ill}}} = "
                rf"{reach:.3f}$ on each side."
            ),
        ],
    )
    return Variant(
        (
            f"A held-out set has {n} payments, of which {ill} are fraudulent. A model catches "
            f"{caught} of those."
        ),
        [part],
    )
