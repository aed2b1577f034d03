"""The lab on wines."""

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
    term,
)

import mlcourse as ml

wines = cache(ml.datasets.load_wine)


@question(
    "Which column decides?", minutes=4, section="with-and-without-scaling", aims=["Run k-means"]
)
def units(rng: np.random.Generator) -> Variant:
    columns = wines()[["alcohol", "proline"]]
    sds, pair = np.array([0.8, 315]), columns.sample(2, random_state=rng).round(1).to_numpy()
    gaps = abs(pair[0] - pair[1]).round(1)
    require(gaps[0] >= 0.4 and gaps[1] >= 80)
    raw, scaled = gaps**2, (gaps / sds) ** 2
    share = scaled[1] / scaled.sum()
    part = Number(
        (
            "After standardising, what share of the squared distance between the two wines comes "
            "from proline?"
        ),
        share,
        places=2,
        unit="proportion",
        slips={
            "That is the share on the raw table.": raw[1] / raw.sum(),
            "Square the standardised differences.": (gaps / sds)[1] / (gaps / sds).sum(),
        },
        steps=[
            (
                rf"In standard deviations, the differences are ${gaps[0]:g}/0.8 = "
                rf"{gaps[0] / 0.8:.3f}$ and ${gaps[1]:g}/315 = {gaps[1] / 315:.3f}$."
            ),
            (
                f"Proline's share of their squares is {share:.2f}. On the raw table it would be "
                f"over 99%."
            ),
        ],
    )
    rows = [("first wine", *pair[0]), ("second wine", *pair[1]), ("standard deviation", 0.8, 315)]
    return Variant(
        "Two wines are to be compared by k-means." + table(["", "alcohol", "proline"], rows), [part]
    )


@question(
    "Better than no groups?",
    kind="fault",
    minutes=4,
    section="how-many-clusters",
    aims=["Choose $k$"],
)
def against_a_null(rng: np.random.Generator) -> Variant:
    options = {
        "There is evidence of groups.": (
            "The fair comparison is with the cloud that keeps each column's shape, and the table "
            "does not beat it."
        ),
        "Skew alone explains the score.": (
            "That needs a score above the normal clouds', but within the range of those that keep "
            "each column's shape."
        ),
        "Even a normal cloud scores as well.": (
            "The table's score is above the whole range of the normal clouds."
        ),
    }
    which, low = rng.integers(3), int(rng.integers(18, 30))
    normal = low + np.array([0, rng.integers(4, 7)])
    shaped = normal + (rng.integers(0, 2) if which == 2 else rng.integers(10, 25))
    score = [
        shaped[1] + rng.integers(6, 15),
        shaped[0] + rng.integers(1, 4),
        normal[0] + rng.integers(1, 4),
    ][which]
    reasons = [
        (
            "It is above the range even of clouds that keep each column's shape, so skew does not "
            "explain it."
        ),
        (
            "It beats the normal clouds, but single clouds with the same skewed columns score as "
            "well. A long tail is easily cut off as a cluster."
        ),
        "It lies inside the range of both kinds of cloud, neither of which has any groups.",
    ]
    text = (
        f"k-means with $k = 3$ gives a table a mean silhouette width of {score / 100:.2f}. It is "
        f"run in the same way on 20 simulated clouds of each of two kinds, with the same "
        f"correlations and no groups."
    )
    shown = table(
        ["cloud", "lowest", "highest"],
        [
            (name, *(f"{s / 100:.2f}" for s in span))
            for name, span in [("normal", normal), ("keeps each column's shape", shaped)]
        ],
    )
    return Variant(
        text + shown,
        [Choice("What should be concluded?", list(options)[which], options, [reasons[which]])],
    )


@question(
    "A centroid in real units",
    kind="output",
    minutes=3,
    section="what-are-the-clusters",
    aims=["Describe clusters"],
)
def centroid(rng: np.random.Generator) -> Variant:
    rows = wines().sample(120, random_state=rng)[["alcohol", "magnesium", "proline"]]
    centroids = ml.fit_kmeans(ml.standardize(rows), 3, restarts=1).centroids.round(2)
    j, mean, sd = int(rng.integers(3)), round(rows["proline"].mean()), round(rows["proline"].std())
    z = centroids["proline"].iloc[j]
    part = Number(
        (
            f"Proline has the mean {mean} and the standard deviation {sd}. What is the mean "
            f"proline of cluster {j}?"
        ),
        mean + sd * z,
        places=0,
        slips={
            "That is its distance from the overall mean. Add the mean.": sd * z,
            "Multiply the centroid by the standard deviation first.": mean + z,
        },
        steps=[
            (
                rf"The centroid is in standard deviations from the mean: ${mean} + {sd} \times "
                rf"{term(z)} = {mean + sd * z:.0f}$."
            )
        ],
    )
    return Variant(
        "k-means on 120 standardised wines gave these centroids." + printed(centroids + 0), [part]
    )


@question(
    "The adjusted Rand index", minutes=7, section="the-adjusted-rand-index", aims=["Compare two"]
)
def rand_index(rng: np.random.Generator) -> Variant:
    counts = rng.integers([[3, 0], [0, 3]], [[9, 3], [4, 9]])
    require(counts[0, 1] + counts[1, 0] > 0)
    counts = counts[:, :: rng.choice([-1, 1])]
    T, A, B, N = (
        int(np.sum(n * (n - 1) // 2))
        for n in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    )
    chance = A * B / N
    ari = (T - chance) / ((A + B) / 2 - chance)
    part = Number(
        "What is the adjusted Rand index?",
        ari,
        places=2,
        slips={
            "That is the plain Rand index, with no allowance for luck.": (N + 2 * T - A - B) / N,
            "Take what luck would give off the bottom as well as the top.": (
                2 * (T - chance) / (A + B)
            ),
        },
        steps=[
            (
                f"Of the $N = {N}$ pairs, $A = {A}$ share a cultivar, $B = {B}$ share a cluster, "
                f"and $T = {T}$ share both."
            ),
            f"Luck would give $AB/N = {chance:.3f}$.",
            (
                f"So the index is $({T} - {chance:.3f})/({(A + B) / 2:g} - {chance:.3f}) = "
                f"{ari:z.2f}$."
            ),
        ],
    )
    return Variant(
        "A few wines are counted by cultivar and by cluster."
        + table(
            ["", "cluster 0", "cluster 1"], [("cultivar 1", *counts[0]), ("cultivar 2", *counts[1])]
        ),
        [part],
    )
