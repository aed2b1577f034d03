"""The lab on cancer cell lines."""

import numpy as np
from matplotlib.axes import Axes
from question_bank import (
    Choice,
    Figure,
    Number,
    Variant,
    listed,
    printed,
    question,
    require,
    table,
)
from scipy.cluster.hierarchy import cut_tree, linkage


@question(
    "Reading SciPy's linkage matrix",
    kind="output",
    section="distances-among-thousands-of-genes",
    aims=["Build, cut"],
)
def linkage_matrix(rng: np.random.Generator) -> Variant:
    X = rng.normal(size=(7, 3)) @ rng.normal(size=(3, 700))
    Z = linkage(X, "ward").round()
    k, row = int(rng.integers(2, 5)), int(rng.integers(7))
    require(np.diff(Z[:, 2]).min() > 2)
    labels, cut = cut_tree(Z, k).ravel(), round(Z[6 - k : 8 - k, 2].mean())
    members = np.flatnonzero(labels == labels[row])
    require(rng.random() < len(members) / 3)
    part = Number(
        (
            f"The tree is cut at the height {cut}. How many cell lines are in the cluster of line "
            f"{row}, counting itself?"
        ),
        len(members),
        slips={"That is the number of clusters.": k},
        steps=[
            (
                f"Lines are numbered 0 to 6, and each row of `Z` makes the next cluster: 7, 8, and "
                f"so on. Only the first {7 - k} merges lie below the cut."
            ),
            (
                f"They leave line {row} in the cluster made of {listed(members)}, whose size is "
                f"{len(members)}."
            ),
        ],
    )
    return Variant(
        'For seven cell lines and 700 genes, `Z = linkage(X, "ward")` is' + printed(Z.astype(int)),
        [part],
    )


@question(
    "Which group deserves trust?",
    kind="output",
    section="a-second-opinion-from-k-means",
    aims=["Check a clustering", "Say which groups"],
)
def second_opinion(rng: np.random.Generator) -> Variant:
    sizes, firm = rng.integers(10, 22, 3), int(rng.integers(3))
    counts = np.array(
        [
            rng.multinomial(n, [0.94, 0.03, 0.03] if i == firm else [0.06, 0.47, 0.47])
            for i, n in enumerate(sizes)
        ]
    )[:, rng.permutation(3)]
    overlap = (counts / (sizes[:, None] + counts.sum(axis=0) - counts)).max(axis=1)
    purity = counts.max(axis=1) / sizes
    require(np.sort(purity)[-2] < 0.65 and overlap[firm] > 0.75 and np.sort(overlap)[-2] < 0.5)
    part = Choice(
        "Which of the tree's clusters does k-means confirm?",
        "ABC"[firm],
        {
            name: (
                f"k-means splits it into {listed(row[row > 0])}. The methods number their clusters "
                f"independently, so the diagonal means nothing."
            )
            for name, row in zip("ABC", counts, strict=True)
        },
        [
            (
                f"{counts[firm].max()} of the {sizes[firm]} lines in {'ABC'[firm]} fall into one "
                f"k-means cluster, which holds little else. The methods divide the other two "
                f"clusters differently, so that boundary should not be trusted."
            )
        ],
        ordered=True,
    )
    return Variant(
        (
            "Some cell lines are counted by their cluster in a Ward tree, and by their cluster "
            "under k-means."
        )
        + table(
            ["tree", "k-means 0", "k-means 1", "k-means 2"],
            [(name, *row) for name, row in zip("ABC", counts, strict=True)],
        ),
        [part],
    )


@question(
    "Reading a heat map",
    kind="output",
    minutes=3,
    section="groups-of-genes",
    aims=["Cluster the columns"],
)
def heat_map(rng: np.random.Generator) -> Variant:
    marker, asked = int(rng.integers(4)), int(rng.integers(3))
    means = rng.uniform(-0.3, 0.3, (3, 4))
    means[asked, marker] += 1.2
    means[:, (marker + 1) % 4] += 1.8
    means[(asked + 1) % 3, (marker + 2) % 4] += 1.2
    means = means.round(1)

    def draw(ax: Axes) -> None:
        ax.imshow(means, cmap="Reds", vmin=-0.4, vmax=4.5, aspect="auto")
        for (i, j), value in np.ndenumerate(means):
            ax.text(j, i, f"{value:z.1f}".replace("-", "−"), ha="center", va="center")
        ax.set_xticks(range(4), list("WXYZ"))
        ax.set_yticks(range(3), list("ABC"))
        ax.set(xlabel="cluster of genes", ylabel="cluster of lines")
        ax.grid(False)

    part = Choice(
        f"Which cluster of genes best sets the lines of {'ABC'[asked]} apart from the others?",
        "WXYZ"[marker],
        dict.fromkeys(
            "WXYZ",
            (
                "Compare down the column. These genes are at about the same level in at least one "
                "other cluster of lines."
            ),
        ),
        [
            (
                f"Genes set a cluster apart if they differ from *both* the others. "
                f"{'WXYZ'[marker]} does. {'WXYZ'[(marker + 1) % 4]} is higher, but it is high "
                f"everywhere."
            )
        ],
        ordered=True,
    )
    alt = (
        f"A heat map with the columns W, X, Y and Z. Its rows A, B and C hold: "
        f"{'; '.join(listed(row) for row in means)}."
    )
    return Variant(
        (
            "Both the rows and the columns of a table of gene expression were clustered. Each "
            "block shows its mean."
        ),
        [part],
        Figure(alt, draw, (4, 2.3)),
    )
