"""The lab on topics in the news."""

import numpy as np
from question_bank import (
    Number,
    Variant,
    question,
    table,
)


@question(
    "Why keep the table sparse?", minutes=4, section="principal-components", aims=["Run tf-idf"]
)
def sparse(rng: np.random.Generator) -> Variant:
    n = 10000 * int(rng.integers(2, 20))
    p = 1000 * int(rng.integers(5, 40))
    words = 20 * int(rng.integers(4, 16))
    times = 8 * p / (12 * words)
    part = Number(
        (
            "A dense table takes 8 bytes for every entry, and a sparse one 12 bytes for each entry "
            "that is not zero. How many times as much memory would the table take if its columns "
            "were centred?"
        ),
        times,
        places=0,
        slips={
            "Centring turns every zero into minus its column's mean, so nothing stays sparse.": 1,
            "A sparse entry takes 12 bytes, since its place is stored too.": p / words,
        },
        steps=[
            (
                "Centring turns every zero into minus its column's mean, so the table must be "
                "stored dense."
            ),
            (
                rf"For each story that is $8 \times {p}$ bytes against $12 \times {words}$: "
                rf"{times:.0f} times as much. So a sparse PCA solver subtracts the means as it "
                rf"multiplies, and never forms the centred table."
            ),
        ],
    )
    return Variant(
        (
            f"A sparse tf-idf table has {n} stories and {p} words. On average a story uses {words} "
            f"different words."
        ),
        [part],
    )


@question(
    "Does the topic come back?",
    minutes=3,
    section="would-another-start-find-the-same-topics",
    aims=["Read a cluster"],
)
def comes_back(rng: np.random.Generator) -> Variant:
    first, second = (int(n) for n in rng.integers(300, 900, 2))
    both = int(min(first, second) * rng.uniform(0.45, 0.98))
    overlap = both / (first + second - both)
    part = Number(
        "Of the stories that are in either cluster, what share are in both?",
        overlap,
        places=2,
        unit="proportion",
        slips={
            "That ignores the stories which only the second cluster holds.": both / first,
            "The stories in both have been counted twice below the line.": both / (first + second),
        },
        steps=[
            (
                f"${first} + {second} - {both} = {first + second - both}$ stories are in either, "
                f"so the share is ${overlap:.2f}$. The same top words do not make the same cluster."
            )
        ],
    )
    return Variant(
        (
            f"k-means finds a cluster of {first} stories whose top words are “game”, “team” and "
            f"“season”. From a new start, the cluster with those top words has {second} stories. "
            f"The two have {both} in common."
        ),
        [part],
    )


@question(
    "Work saved, and results missed",
    section="a-search-that-skips-most-of-the-archive",
    aims=["Build a search", "Measure the work"],
)
def search(rng: np.random.Generator) -> Variant:
    n, k = 1000 * int(rng.integers(4, 10)), 10 * int(rng.integers(5, 13))
    sizes = rng.integers(40, 220, 6)
    found = rng.multinomial(10, [0.34, 0.24, 0.16, 0.1, 0.08, 0.08])
    target = int(rng.choice([70, 80, 90]))
    opened = int(np.argmax(10 * found.cumsum() >= target)) + 1
    stories = sizes[:opened].sum()
    components = 10 * int(rng.integers(3, 9))
    products = components + k + stories
    work = 100 * products / n
    part = Number(
        (
            f"Clusters are opened in this order until the recall is at least {target}%. What is "
            f"the work, as a percentage of comparing the query with every story?"
        ),
        work,
        places=1,
        unit="percent",
        slips={
            "The scores and the centroids take work too.": 100 * stories / n,
            "Each of the query's scores takes a dot product too.": 100 * (k + stories) / n,
            "That is the share of the clusters, which differ in size.": 100 * opened / k,
        },
        steps=[
            (
                f"Opening as far as cluster {opened} finds {found[:opened].sum()} of the ten "
                f"best matches, among {stories} stories."
            ),
            (
                f"With the scores and the centroids, that is $({components} + {k} + "
                f"{stories})/{n}$ of the dot products, or {work:.1f}%."
            ),
        ],
    )
    text = (
        f"An archive of {n} stories is in {k} clusters. A search works out a query's scores on "
        f"{components} components, compares them with every centroid, and then compares the query "
        f"with every story in the nearest clusters. Each score or comparison is one dot product. "
        f"These are the six nearest clusters."
    )
    return Variant(
        text
        + table(
            ["cluster", "stories", "of the ten best matches"],
            zip(range(1, 7), sizes, found, strict=True),
        ),
        [part],
    )
