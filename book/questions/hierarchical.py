"""Hierarchical clustering."""

from collections.abc import Callable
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
    vector,
)
from scipy.cluster.hierarchy import cophenet, dendrogram, linkage
from scipy.spatial.distance import squareform

import mlcourse as ml

arrests = cache(lambda: ml.standardize(ml.datasets.load_usarrests()))


@question("The next merge", section="updating-the-table", aims=["Build a tree", "Define five"])
def next_merge(rng: np.random.Generator) -> Variant:
    x = rng.integers(0, 25, (5, 2))
    D = np.linalg.norm(x[:, None] - x, axis=2).round().astype(int)
    require(len(np.unique(D)) == 11)
    rules: dict[str, Callable[[np.ndarray], float]] = {
        "single": np.min,
        "complete": np.max,
        "average": np.mean,
    }
    method = str(rng.choice(list(rules)))
    clusters, steps, heights = [[i] for i in range(5)], [], []
    for _ in range(3):
        pairs = [(A, B) for i, A in enumerate(clusters) for B in clusters[i + 1 :]]
        gaps = sorted((rules[method](D[np.ix_(A, B)]), A, B) for A, B in pairs)
        require(gaps[1][0] - gaps[0][0] > 0.2)
        height, A, B = gaps[0]
        clusters = [C for C in clusters if C not in (A, B)] + [sorted(A + B)]
        heights.append(height)
        names = ("".join("ABCDE"[i] for i in C) for C in (A, B))
        between = D[np.ix_(A, B)].ravel()
        how = f", from the distances {listed(between)}" if len(between) > 1 else ""
        steps.append(f"{listed(names)} merge at {height:.1f}{how}.")
    others = {name: linkage(squareform(D), name)[2, 2] for name in rules if name != method}
    require(np.ptp(list(others.values())) > 0.25, "linkages that differ from each other")
    part = Number(
        f"With {method} linkage, at what height is the *third* merge?",
        heights[2],
        places=1,
        slips={
            f"That is the height under {name} linkage.": height for name, height in others.items()
        },
        steps=steps,
    )
    return Variant(
        "These are the distances between five points."
        + table(["", *"ABCDE"], [(name, *row) for name, row in zip("ABCDE", D, strict=True)]),
        [part],
    )


@question("An inversion", minutes=4, section="inversions", aims=["Define five", "Read and cut"])
def inversion(rng: np.random.Generator) -> Variant:
    half = int(rng.integers(5, 41))
    x, y = int(rng.integers(-2, 3)), int(rng.integers(int(1.7 * half), int(2.2 * half) + 2))
    sides = np.hypot([x - half, x + half], y)
    height = float(np.hypot(x, y))
    require(sides.min() > 2 * half + 0.1 and abs(height - 2 * half) > 0.15)
    require(round(100 * height) % 10 != 5)  # or the two decimals shown could round either way
    part = Number(
        (
            "Under centroid linkage, by how much is the second merge higher than the first? Give a "
            "negative number if it is lower."
        ),
        height - 2 * half,
        places=1,
        slips={
            "That is single linkage. Measure from the centroid of the pair.": (
                sides.min() - 2 * half
            ),
            "That is the second height itself.": height,
        },
        steps=[
            f"A and B are the closest pair, and merge at {2 * half}. Their centroid is $(0, 0)$.",
            f"C is {height:.2f} from that, so the difference is ${height - 2 * half:.1f}$. "
            + (
                "The second merge is the lower: an inversion."
                if height < 2 * half
                else "There is no inversion this time."
            ),
        ],
    )
    return Variant(
        (
            f"Three points are A $= {vector([-half, 0])}$, B $= {vector([half, 0])}$ and C $= "
            f"{vector([x, y])}$."
        ),
        [part],
    )


@question(
    "Reading a dendrogram",
    kind="output",
    minutes=4,
    section="reading-a-dendrogram",
    aims=["Read and cut"],
)
def tree(rng: np.random.Generator) -> Variant:
    states = arrests().sample(8, random_state=rng)
    Z, names = linkage(states, "complete"), list(states.index)
    Z[:, 2] = Z[:, 2].round(2)
    clusters = int(rng.integers(2, 6))
    below, above = Z[7 - clusters : 9 - clusters, 2]
    cut, meets = round(below + above) / 2, squareform(cophenet(Z))
    leaves = dendrogram(Z, no_plot=True)["leaves"]
    place = int(rng.integers(1, 7))
    state = leaves[place]
    others = rng.choice([leaf for leaf in leaves if leaf != leaves[place]], 3, replace=False)
    heights = meets[state, others]
    require(below + 0.15 < cut < above - 0.15 and np.sort(heights)[1] - heights.min() > 0.3)
    nearest = others[heights.argmin()]
    require(
        abs(leaves.index(nearest) - place)
        >= min(abs(leaves.index(o) - place) for o in others if o != nearest)
    )

    def draw(ax: Axes) -> None:
        dendrogram(
            Z,
            labels=names,
            orientation="right",
            ax=ax,
            leaf_font_size=10,
            link_color_func=lambda _: ml.plots.COLORS[0],
        )
        ax.set_xlabel("height (complete linkage)")
        ax.grid(False, axis="y")

    count = Number(
        f"How many clusters does a cut at the height {cut:g} give?",
        clusters,
        slips={"That counts the merges above the cut. There is one cluster more.": clusters - 1},
        steps=[f"A line at {cut:g} crosses {clusters} branches."],
    )
    alike = Choice(
        f"Which of these does the tree put closest to {names[state]}?",
        names[nearest],
        {
            names[o]: (
                f"They meet only at {h:.1f}. The order of the leaves means little, since any "
                f"branch can be flipped."
            )
            for o, h in zip(others, heights, strict=True)
        },
        [
            (
                f"Follow two leaves to where they meet. {names[state]} meets {names[nearest]} at "
                f"{heights.min():.1f}, and the other two at "
                f"{listed(np.sort(heights)[1:].round(1))}."
            )
        ],
    )
    groups, merges = list(names), []
    for a, b, height, _ in Z:
        merges.append(f"at {height:.2f}, {groups[int(a)]} with {groups[int(b)]}")
        groups.append(f"the cluster of {groups[int(a)].removeprefix('the cluster of ')}")
    return Variant(
        "Eight states were clustered on their standardised arrest figures.",
        [count, alike],
        Figure(f"A dendrogram. Its merges are: {'; '.join(merges)}.", draw),
    )


@question("Level or pattern?", section="correlation-distance", aims=["Choose between"])
def correlation(rng: np.random.Generator) -> Variant:
    small, large = rng.integers(1, 9, 4), 10 * rng.integers(3, 12, 4)
    u, v = small - small.mean(), large - large.mean()
    require(u.any() and v.any() and small.sum() % 4 == 0 and large.sum() % 40 == 0)
    r = u @ v / np.sqrt((u @ u) * (v @ v))
    part = Number(
        (
            "A chain wants to group its shops by *when* they are busy, whatever their size. What "
            "is the distance between these two, by the measure that suits that aim?"
        ),
        1 - r,
        places=2,
        slips={
            ("Euclidean distance mostly measures size here. Use correlation distance."): float(
                np.linalg.norm(small - large)
            ),
            "That is the correlation. The distance is $1 - r$.": r,
            "That is cosine distance. Centre each row first.": (
                1 - small @ large / np.sqrt((small @ small) * (large @ large))
            ),
        },
        steps=[
            (
                f"Correlation distance ignores level and scale. Centred, the rows are "
                f"${vector(u)}$ and ${vector(v)}$."
            ),
            (
                rf"So $r = {u @ v:zg}/\sqrt{{{u @ u:g} \times {v @ v:g}}} = {r:z.3f}$, and $1 - r "
                rf"= {1 - r:.2f}$."
            ),
        ],
    )
    return Variant(
        "Two shops have these sales in the four seasons."
        + table(["shop", "spring", "summer", "autumn", "winter"], [("A", *small), ("B", *large)]),
        [part],
    )
