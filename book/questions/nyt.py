"""The lab on art and music stories."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    listed,
    question,
    require,
    table,
)

import mlcourse as ml


@question("A tf-idf weight", section="from-text-to-numbers", aims=["Turn documents"])
def tf_idf(rng: np.random.Generator) -> Variant:
    n = int(rng.choice([60, 100, 120, 200]))
    counts = np.array([rng.integers(6, 15), *rng.integers(1, 6, 2)])
    spread = np.array([n, *(n // rng.choice([2, 4, 5, 10, 20], 2, replace=False))])
    weights = counts * np.log(n / spread)
    value = weights[1] / np.linalg.norm(weights)
    part = Number(
        "What is the weight of “violin”, once the story's row has been scaled to length 1?",
        value,
        places=2,
        slips={
            "Now divide by the length of the row.": weights[1],
            "The length is the root of the sum of squares, not the sum.": (
                weights[1] / weights.sum()
            ),
            r"Multiply each count by $\ln(n/d)$ first.": counts[1] / np.linalg.norm(counts),
        },
        steps=[
            (
                rf"A count is multiplied by $\ln({n}/d)$, where $d$ stories use the word. That "
                rf"gives {listed(weights.round(3))}."
            ),
            f"The row's length is {np.linalg.norm(weights):.3f}, so the weight is {value:.2f}.",
        ],
    )
    shown = table(
        ["word", "times in this story", "stories that use it"],
        zip(["the", "violin", "gallery"], counts, spread, strict=True),
    )
    return Variant(f"One of {n} stories uses just three different words." + shown, [part])


@question(
    "More columns than rows",
    minutes=4,
    section="variance-explained",
    aims=["Run PCA", "Say what can"],
)
def wide(rng: np.random.Generator) -> Variant:
    n, p = int(rng.integers(30, 160)), int(rng.integers(2000, 9000))
    first = round(100 / (n - 1) * rng.uniform(1.5, 4), 1)
    count = Number(
        "How many components can have a variance above zero?",
        n - 1,
        slips={
            "Centring uses up one dimension.": n,
            "So few rows cannot span so many dimensions.": p,
        },
        steps=[f"The {n} centred rows add up to zero, so they span at most {n - 1} dimensions."],
    )
    times = first * (n - 1) / 100
    require(abs(times - first) > 0.3)  # copying the percentage must not pass
    ratio = Number(
        "PC1's variance is how many times the mean variance of those components?",
        times,
        places=1,
        slips={
            "Share the variance among the components that exist, not among the columns.": (
                first * p / 100
            )
        },
        steps=[
            (
                rf"The average one explains $100/{n - 1} = {100 / (n - 1):.3f}$ per cent, so PC1 "
                rf"has {times:.1f} times as much. A small PVE must be read against that."
            )
        ],
    )
    return Variant(
        f"PCA is run on {n} stories and {p} words. PC1 explains {first}% of the variance.",
        [count, ratio],
    )


@question(
    "Which component knows the subject?",
    kind="output",
    minutes=3,
    section="which-component-knows-the-subject",
    aims=["Classify with"],
)
def subject(rng: np.random.Generator) -> Variant:
    best, y = int(rng.integers(4)), np.arange(120) % 2 == 0
    X = rng.normal(size=(120, 12))
    X[:, best] = 0.8 * np.where(y, 1, -1) + 0.6 * X[:, best]
    pca = ml.fit_pca(X * [4, 3, 2.3, 1.7, *[1] * 8])
    scores = pca.scores.to_numpy()[:, :4] * rng.choice([-1, 1], 4)
    auc = (scores[y][:, None] > scores[~y]).mean(axis=(0, 1)).round(2)
    require(abs(auc[best] - 0.5) > np.sort(abs(auc - 0.5))[-2] + 0.1)
    part = Choice(
        "Which single component would make the best classifier?",
        f"PC{best + 1}",
        {
            f"PC{m + 1}": (
                f"In its better direction its AUC is only {max(a, 1 - a):.2f}. Variance explained "
                f"says nothing about the subject."
            )
            for m, a in enumerate(auc)
        },
        [
            (
                f"A component's sign is arbitrary, so what counts is how far its AUC is from ½. "
                f"PC{best + 1} reaches {max(auc[best], 1 - auc[best]):.2f} in its better direction."
            )
        ],
        ordered=True,
    )
    rows = [(f"PC{m + 1}", f"{pca.pve.iloc[m]:.1%}", f"{auc[m]:.2f}") for m in range(4)]
    return Variant(
        (
            "PCA is run on 120 documents. Each component is then tried as a score for telling "
            "their two subjects apart."
        )
        + table(["", "variance explained", "AUC"], rows),
        [part],
    )
