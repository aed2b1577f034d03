"""k-means in practice."""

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
    vector,
)

import mlcourse as ml


@question("One silhouette width", minutes=4, section="the-silhouette", aims=["Choose $k$"])
def silhouette(rng: np.random.Generator) -> Variant:
    x = np.sort(rng.choice(26, 7, replace=False))
    left, own, right = x[:2], x[2:5], x[5:]
    point = rng.choice(own)
    a, means = abs(own - point).sum() / 2, [abs(other - point).mean() for other in (left, right)]
    b = min(means)
    width = (b - a) / max(a, b)
    part = Number(
        f"What is the silhouette width of the point {point}?",
        width,
        places=2,
        slips={
            "Leave the point itself out of the mean for its own cluster.": (
                (b - 2 * a / 3) / max(2 * a / 3, b)
            ),
            "Use only the nearest other cluster.": (
                (np.mean(means) - a) / max(a, float(np.mean(means)))
            ),
        },
        steps=[
            (
                f"Its mean distance to the rest of its own cluster is $a = {a:g}$. To the other "
                f"two it is {listed(means)}, so $b = {b:g}$."
            ),
            rf"The width is $(b - a)/\max(a, b) = {width:z.2f}$.",
        ],
    )
    clusters = ("{" + ", ".join(map(str, C)) + "}" for C in (left, own, right))
    return Variant(f"Points on a line are in three clusters: {listed(clusters)}.", [part])


@question("An elbow, or none", kind="output", minutes=3, section="the-elbow", aims=["Choose $k$"])
def elbow(rng: np.random.Generator) -> Variant:
    groups = int(rng.choice([1, 3, 4, 5], p=[0.4, 0.2, 0.2, 0.2]))
    X = rng.normal(size=(120, 6)) + rng.uniform(4, 6) * np.eye(6)[np.arange(120) % groups]
    sse = np.array([ml.fit_kmeans(X, k, restarts=1, seed=1).sse for k in range(1, 8)]).round()
    falls = -np.diff(sse)
    bends = falls[:-1] / np.maximum(falls[1:], 1)
    require(
        falls.min() > 0
        and (bends.max() < 2 if groups == 1 else bends[groups - 2] == bends.max() > 5)
    )

    def draw(ax: Axes) -> None:
        ax.plot(range(1, 8), sse, "o-")
        ax.set(xlabel="k", ylabel="lowest SSE", ylim=(0, None))

    options = {
        f"An elbow at $k = {k}$": "At an elbow, the fall before it is many times the fall after it."
        for k in (3, 4, 5)
    }
    options["No elbow: nothing here suggests groups"] = (
        "The curve falls steeply and then turns flat all at once."
    )
    reason = (
        (
            "None is many times the next, which is how one cloud behaves. The SSE falls with $k$ "
            "in any table."
        )
        if groups == 1
        else f"They collapse after $k = {groups}$: further clusters only cut real groups in two."
    )
    part = Choice(
        "What does the plot suggest?",
        list(options)[groups - 3 if groups > 1 else 3],
        options,
        [f"The successive falls are {listed(falls)}. {reason}"],
        ordered=True,
    )
    return Variant(
        "k-means was run on one table for each $k$ from 1 to 7.",
        [part],
        Figure(f"The lowest SSEs are, in order, {listed(sse)}.", draw),
    )


@question("The cheapest merge", section="splitting-and-merging", aims=["Work out what"])
def cheapest_merge(rng: np.random.Generator) -> Variant:
    sizes = rng.choice([2, 3, 4, 6, 12, 20, 30, 60], 3, replace=False)
    centres = rng.integers(0, 7, (3, 2))
    pairs = [(0, 1), (0, 2), (1, 2)]
    squares = np.array([np.sum((centres[i] - centres[j]) ** 2) for i, j in pairs])
    rises = squares * [sizes[i] * sizes[j] / (sizes[i] + sizes[j]) for i, j in pairs]
    require(squares.min() > 0 and len(set(squares)) == 3)
    part = Number(
        "Two clusters must be merged. What is the smallest rise in the SSE that this can cause?",
        rises.min(),
        places=1,
        slips={
            "Those two are the closest, but the sizes count too.": rises[squares.argmin()],
            r"Multiply the squared distance by $n_A n_B/(n_A + n_B)$.": squares[rises.argmin()],
        },
        steps=[
            (
                rf"A merge adds $\frac{{n_A n_B}}{{n_A + n_B}} \lVert \mu_A - \mu_B \rVert^2$. For "
                rf"AB, AC and BC, the squared distances are {listed(squares)}."
            ),
            (
                f"The rises are {listed(f'{rise:.1f}' for rise in rises)}, so the least is "
                f"{rises.min():.1f}."
            ),
        ],
    )
    return Variant(
        "A run of k-means has ended with three clusters."
        + table(
            ["cluster", "size", "centroid"],
            zip("ABC", sizes, (f"${vector(c)}$" for c in centres), strict=True),
        ),
        [part],
    )


@question("Near in direction", minutes=4, section="cosine-distance", aims=["Cluster by"])
def cosine(rng: np.random.Generator) -> Variant:
    short, other = rng.integers(0, 5, (2, 3))
    long = 2 * short + rng.integers(0, 13, 3)
    require(short.sum() > 2 and other.sum() > 2)
    cosines = np.array([short @ y / np.sqrt((short @ short) * (y @ y)) for y in (long, other)])
    require(
        cosines[0] > cosines[1] + 0.05
        and 0.5 < cosines[0] < rng.uniform(0.7, 0.97)
        and np.linalg.norm(short - other) < np.linalg.norm(short - long)
    )
    order = rng.permutation(2)
    part = Number(
        "What is the cosine distance from A to whichever of B and C is nearer by that distance?",
        1 - cosines[0],
        places=2,
        slips={
            "That is the cosine. The distance is 1 minus it.": cosines[0],
            "That note is nearer by Euclidean distance, only because it is short too.": (
                1 - cosines[1]
            ),
        },
        steps=[
            (
                f"Divide each dot product by the two lengths. A's cosines with B and C are "
                f"{listed(f'{c:.3f}' for c in cosines[order])}."
            ),
            f"The nearer is {'BC'[order[0]]}, at $1 - {cosines[0]:.3f} = {1 - cosines[0]:.2f}$.",
        ],
    )
    rows = [
        (name, *counts)
        for name, counts in zip("ABC", [short, *np.array([long, other])[order]], strict=True)
    ]
    return Variant(
        "Three notes use three words this many times."
        + table(["note", "goal", "vote", "bank"], rows),
        [part],
    )


@question(
    "Why did k-means go wrong?",
    kind="fault",
    minutes=3,
    section="where-k-means-fails",
    aims=["Recognise the shapes"],
)
def failure(rng: np.random.Generator) -> Variant:
    options = {
        "A bad start: more restarts would find the true groups.": (
            "The run's SSE is already lower than that of the true groups, so restarts would not "
            "move towards them."
        ),
        "The groups are long and thin, and the SSE favours round ones.": (
            "Look at the groups' spreads along each axis, and at which labelling has the lower SSE."
        ),
        "One group is far wider than another, so cutting it saves more.": (
            "Look at the groups' spreads, and at which labelling has the lower SSE."
        ),
    }
    which = rng.integers(3)
    centres = np.array(
        [[[0, 0], [5, 0], [14, 0]], [[0, 0], [0, 2], [0, 4]], [[0, 0], [7, 1], [7, -1]]][which]
    )
    spreads = np.array([[[0.7, 0.7]] * 3, [[4, 0.2]] * 3, [[2, 2], [0.2, 0.2], [0.2, 0.2]]][which])
    truth = np.arange(90) % 3
    X = (centres[truth] + spreads[truth] * rng.normal(size=(90, 2))) * rng.uniform(1, 3)
    end = list(ml.kmeans_steps(X, X[[[0, 2, 5], [0, 1, 2], [0, 3, 1]][which]]))[-1]
    labels = ((X[:, None] - end.centroids) ** 2).sum(axis=2).argmin(axis=1)
    true_sse = sum(np.sum((X[truth == j] - X[truth == j].mean(axis=0)) ** 2) for j in range(3))
    require(end.sse > 1.5 * true_sse if which == 0 else end.sse < 0.85 * true_sse)

    def draw(ax: Axes) -> None:
        for j in range(3):
            ax.scatter(X[labels == j, 0], X[labels == j, 1], s=16, marker=ml.plots.MARKERS[j])
        ax.set(xlabel="x1", ylabel="x2")
        ax.set_aspect("equal", adjustable="datalim")

    looks = [
        "three round clouds of one size. Two share a cluster, and the third is cut in two",
        "three long, parallel stripes. The clusters cut across them",
        (
            "one wide cloud and two tight ones. The wide one is cut in two, and the tight ones "
            "share a cluster"
        ),
    ]
    reasons = [
        (
            "The true groups have the lower SSE, so the objective is right and the search has "
            "stopped in a local minimum."
        ),
        (
            "The run's SSE is the lower, so the objective itself is wrong here. A Gaussian mixture "
            "with full covariances can follow the stripes."
        ),
        (
            "The run's SSE is the lower, so the objective itself is wrong here. It gains more by "
            "splitting the wide cloud than it loses by joining the tight ones."
        ),
    ]
    text = (
        f"These points come from three groups. The markers show the clusters of one run of "
        f"k-means, whose SSE is {end.sse:.0f}. The true groups have an SSE of {true_sse:.0f}."
    )
    return Variant(
        text,
        [
            Choice(
                "Why did the run miss the groups?", list(options)[which], options, [reasons[which]]
            )
        ],
        Figure(f"The points form {looks[which]}.", draw),
    )


@question("A responsibility", section="responsibilities", aims=["Work out a Gaussian"])
def responsibility(rng: np.random.Generator) -> Variant:
    weight = int(rng.choice([2, 3, 4, 6, 7, 8])) / 10
    sds = rng.choice([1, 2, 4, 5], 2, replace=False)
    x, z = int(rng.integers(20, 40)), rng.choice([0.5, 1, 1.5, 2], 2)
    weights = np.array([weight, round(1 - weight, 1)])
    means = x + z * sds * [-1, 1]
    bells = np.exp(-(z**2) / 2)
    terms = weights / sds * bells
    r = terms[0] / terms.sum()
    part = Number(
        f"What is cluster 1's responsibility for a row with $x = {x}$?",
        r,
        places=2,
        unit="proportion",
        slips={
            "You left out the weights.": (bells / sds)[0] / (bells / sds).sum(),
            r"Each density has a factor $1/\sigma$: a wider bell is lower.": (
                (weights * bells)[0] / (weights @ bells)
            ),
        },
        steps=[
            f"The row is {z[0]:g} and {z[1]:g} standard deviations from the two means.",
            (
                rf"Up to a common factor, each weighted density is $(\pi_j/\sigma_j)\, "
                rf"e^{{-z^2/2}}$: {terms[0]:.4f} and {terms[1]:.4f}."
            ),
            f"Cluster 1's share of their sum is {r:.2f}.",
        ],
    )
    return Variant(
        "A mixture has two normal clusters."
        + table(
            ["cluster", "weight", "mean", "standard deviation"],
            zip([1, 2], weights, means, sds, strict=True),
        ),
        [part],
    )


@question(
    "A mixture's BIC", minutes=4, section="choosing-the-shape-and-k", aims=["Work out a Gaussian"]
)
def bic(rng: np.random.Generator) -> Variant:
    n = 50 * int(rng.integers(3, 12))
    p = int(rng.integers(2, 6))
    k = int(rng.integers(2, 5))
    shape = str(rng.choice(["full", "diag"]))
    fit = -int(n * p * rng.uniform(1, 1.4))
    each = p * (p + 1) // 2 if shape == "full" else p
    d = k - 1 + k * p + k * each
    score = -2 * fit + d * np.log(n)
    part = Number(
        r"What is its BIC, $-2\ell + d \ln n$?",
        score,
        places=0,
        slips={
            "The weights add up to 1, so one of them is not free.": score + np.log(n),
            "A covariance matrix is symmetric, and a diagonal one has only $p$ entries.": (
                score + k * (p * p - each) * np.log(n)
            ),
            "The means are parameters too.": score - k * p * np.log(n),
        },
        steps=[
            (
                f"The free parameters are {k - 1} for the weights, {k * p} for the means and "
                f"{k * each} for the covariances, so $d = {d}$."
            ),
            (
                rf"The BIC is ${-2 * fit} + {d} \ln {n} = {score:.0f}$. Among mixtures for these "
                rf"rows, lower is better."
            ),
        ],
    )
    return Variant(
        (
            rf'A Gaussian mixture of {k} clusters, with `covariance_type="{shape}"`, is fitted to '
            rf"{n} rows of {p} columns. Its log-likelihood is $\ell = {fit}$."
        ),
        [part],
    )


@question(
    "The size of a compressed picture",
    minutes=3,
    section="compressing-a-photograph",
    aims=["Compress"],
)
def photograph(rng: np.random.Generator) -> Variant:
    width = 40 * int(rng.integers(3, 21))
    height = 20 * int(rng.integers(5, 21))
    bits = int(rng.integers(2, 8))
    k, labels = 2**bits, width * height * bits // 8
    part = Number(
        "How many bytes hold the labels and the list of colours together?",
        labels + 3 * k,
        slips={
            "The list of colours must be stored too.": labels,
            "There are eight bits in a byte.": 8 * labels + 24 * k,
            r"A label takes $\log_2 k$ bits, not $k$.": width * height * k // 8 + 3 * k,
        },
        steps=[
            (
                rf"A label takes $\log_2 {k} = {bits}$ bits, so the labels take ${width} \times "
                rf"{height} \times {bits}/8 = {labels}$ bytes."
            ),
            f"The {k} centroids add {3 * k}, which makes {labels + 3 * k}.",
        ],
    )
    return Variant(
        (
            f"A photograph has {width} × {height} pixels, and a colour takes three bytes. k-means "
            f"reduces it to {k} colours. Each pixel's label is stored in as few bits as possible."
        ),
        [part],
    )
