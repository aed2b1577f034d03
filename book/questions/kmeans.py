"""k-means."""

import numpy as np
from question_bank import (
    Number,
    Variant,
    listed,
    printed,
    question,
    require,
    vector,
)

import mlcourse as ml


@question(
    "The sum of squared errors", minutes=4, section="the-sum-of-squared-errors", aims=["Turn "]
)
def sse(rng: np.random.Generator) -> Variant:
    A, B = rng.integers(0, 7, (3, 2)), rng.integers(6, 12, (2, 2))
    require(not (A.sum(axis=0) % 3).any() and len(np.unique([*A, *B], axis=0)) == 5)
    squares = np.concatenate([((C - C.mean(axis=0)) ** 2).sum(axis=1) for C in (A, B)])
    part = Number(
        "What is the lowest SSE that these two clusters can have?",
        squares.sum(),
        places=1,
        slips={
            "You added distances. The SSE adds their squares.": np.sqrt(squares).sum(),
            "That is the mean of the squared distances. The SSE is their sum.": squares.mean(),
        },
        steps=[
            (
                f"The best centroids are the means, ${vector(A.mean(axis=0))}$ and "
                f"${vector(B.mean(axis=0))}$."
            ),
            (
                f"The squared distances to them are {listed(squares)}, which add up to "
                f"{squares.sum():.1f}."
            ),
        ],
    )
    first, second = (listed(f"${vector(x)}$" for x in C) for C in (A, B))
    return Variant(f"One cluster holds the points {first}. The other holds {second}.", [part])


@question("A round of Lloyd's algorithm", section="lloyds-algorithm", aims=["Derive and write"])
def one_round(rng: np.random.Generator) -> Variant:
    x = np.sort(rng.choice(30, int(rng.integers(6, 10)), replace=False))
    start = np.sort(rng.choice(x, 2, replace=False))
    right = x > start.mean()
    require(start.mean() not in x and 2 <= right.sum() <= len(x) - 2)
    means = np.array([x[~right].mean(), x[right].mean()])
    require(abs(x - means.mean()).min() > 0.1)
    after = x > means.mean()
    require((after != right).any() or rng.random() < 0.25)
    centroid = Number(
        "Where is the right-hand centroid after one assignment and one update?",
        means[1],
        places=2,
        slips={
            "That is the median of its points. The update takes their mean.": np.median(x[right]),
            "The old centroid is not counted as one more point.": (
                (x[right].sum() + start[1]) / (right.sum() + 1)
            ),
        },
        steps=[
            (
                f"The boundary is midway between the centroids, at {start.mean():g}, so the "
                f"right-hand one takes {listed(x[right])}."
            ),
            f"Their mean is {means[1]:.2f}.",
        ],
    )
    stale = "That was the first assignment. The update has moved the boundary."
    size = Number(
        "How many points does the right-hand centroid take at the *second* assignment?",
        after.sum(),
        slips={} if (after == right).all() else {stale: right.sum()},
        steps=[
            (
                f"The first update moves the centroids to {means[0]:.2f} and {means[1]:.2f}, so "
                f"the boundary is now at {means.mean():.2f}."
            ),
            f"Count the points to its right: {after.sum()}. "
            + (
                "No label has changed, so the run is over."
                if (after == right).all()
                else "A label has changed, so the run goes on."
            ),
        ],
    )
    return Variant(
        f"k-means is run on the points {listed(x)}, from centroids at {listed(start)}.",
        [centroid, size],
    )


@question(
    "What will the big run cost?", minutes=3, section="what-a-run-costs", aims=["Say what a run"]
)
def cost(rng: np.random.Generator) -> Variant:
    seconds = int(rng.integers(2, 10))
    rows = int(rng.choice([10, 20, 50]))
    clusters = int(rng.integers(2, 5))
    n = 10000 * int(rng.integers(1, 6))
    k = int(rng.integers(3, 9))
    p = 20 * int(rng.integers(2, 6))
    starts = int(rng.choice([5, 10]))
    minutes = seconds * rows * clusters * starts / 4 / 60
    part = Number(
        "If each run takes as many iterations as the trial did, how many minutes will that take?",
        minutes,
        places=1,
        slips={
            (
                "k-means compares rows with centroids, not with each other. Its cost is linear in "
                "$n$."
            ): minutes * rows,
            "Each start is a whole run.": minutes / starts,
            "That is in seconds.": 60 * minutes,
        },
        steps=[
            r"A run costs $O(nkpI)$, so the factors multiply.",
            (
                rf"${seconds} \times {rows} \times {clusters} \times \tfrac14 \times {starts} = "
                rf"{60 * minutes:g}$ seconds, or {minutes:.1f} minutes."
            ),
        ],
    )
    text = (
        f"One trial run of k-means, on {n} rows and {p} columns with $k = {k}$, took {seconds} "
        f"seconds. The real job has {n * rows} rows, reduced by PCA to {p // 4} columns. It needs "
        f"$k = {k * clusters}$, and {starts} starts, one after another."
    )
    return Variant(text, [part])


@question(
    "The next start of k-means++", minutes=4, section="local-minima", aims=["Recognise a local"]
)
def plus_plus(rng: np.random.Generator) -> Variant:
    x = np.sort(rng.choice(16, 6, replace=False))
    *chosen, asked = rng.choice(6, 3, replace=False)
    gaps = abs(x[:, None] - x[chosen])
    D = gaps.min(axis=1)
    p = D[asked] ** 2 / (D @ D)
    require(p > 0.03)
    part = Number(
        f"What is the chance that its next draw is the point {x[asked]}?",
        p,
        places=2,
        unit="proportion",
        slips={
            "The chances go with the *squared* distances.": D[asked] / D.sum(),
            "Measure each point from its *nearest* centroid.": (
                gaps[asked, 0] ** 2 / np.sum(gaps[:, 0] ** 2)
            ),
        },
        steps=[
            f"The squared distances to the nearest centroid are {listed(D**2)}.",
            f"So the chance is ${D[asked] ** 2}/{D @ D} = {p:.2f}$.",
        ],
    )
    return Variant(
        (
            f"The points are {listed(x)}. Plain k-means++, which draws one candidate at a time, "
            f"has so far put centroids on {listed(x[chosen])}."
        ),
        [part],
    )


@question(
    "How many restarts?", kind="output", minutes=4, section="restarts", aims=["Recognise a local"]
)
def restarts(rng: np.random.Generator) -> Variant:
    X = np.repeat([[0, 0], [6, 0], [0, 7], [7, 8], [13, 3]], 12, axis=0) + rng.normal(
        0, 0.7, (60, 2)
    )
    ends = np.array(
        [
            round(list(ml.kmeans_steps(X, X[rng.choice(60, 5, replace=False)]))[-1].sse)
            for _ in range(12)
        ]
    )
    wins, starts = int(np.sum(ends == ends.min())), int(rng.integers(2, 7))
    require(2 <= wins <= 6 and ends[ends > ends.min()].min() > 1.5 * ends.min())
    chance = 1 - (1 - wins / 12) ** starts
    part = Number(
        (
            f"Going by these runs, what is the chance that the best of {starts} new starts reaches "
            f"the lowest SSE shown?"
        ),
        chance,
        places=2,
        unit="proportion",
        slips={
            "That is the chance that they all miss it.": 1 - chance,
            (
                "Chances of overlapping events do not add. Find the chance that all of them miss."
            ): starts * wins / 12,
        },
        steps=[
            (
                f"{wins} of the 12 runs reached {ends.min()}. The rest converged too, but to local "
                f"minima."
            ),
            f"The starts are independent, so all miss with the chance $({12 - wins}/12)^{starts}$.",
            f"That leaves ${chance:.2f}$.",
        ],
    )
    shown = printed("\n".join(" ".join(f"{end:5}" for end in row) for row in ends.reshape(2, 6)))
    return Variant(
        "k-means was run to the end from 12 random starts on one table. These are the final SSEs."
        + shown,
        [part],
    )
