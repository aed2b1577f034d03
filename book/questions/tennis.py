"""The lab on tennis matches."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    listed,
    printed,
    question,
    require,
    table,
)

import mlcourse as ml


@question(
    "Checking a PCA done by hand",
    kind="output",
    minutes=4,
    section="pca-by-hand",
    aims=["Compute a PCA"],
)
def checking(rng: np.random.Generator) -> Variant:
    options = {
        (
            "She took the eigenvectors from the rows of the result, not its columns."
        ): "Then the scores would be correlated.",
        (
            "She left the components in the order in which `eigh` gives them."
        ): "Then the variances would rise along the diagonal.",
        "She did not standardise the columns.": (
            "Then the variances would not add up to 3, the number of columns."
        ),
        "Nothing: it passes every check.": (
            "Check the entries off the diagonal, the order of the diagonal, and its sum."
        ),
    }
    which = rng.choice(4, p=[0.5, 0.15, 0.2, 0.15])  # the first is the most often refused
    X = rng.normal(size=(80, 3)) @ rng.uniform(-3, 3, (3, 3))
    X = X if which == 2 else X / X.std(axis=0, ddof=1)
    E = np.linalg.eigh(np.cov(X.T))[1]
    E = E * np.sign(E[0])
    E = [E[:, ::-1].T, E, E[:, ::-1], E[:, ::-1]][which]
    S = np.cov((X @ E).T).round(2) + 0
    off, diagonal = abs(np.triu(S, 1)).max(), S.diagonal()
    require(
        abs(np.diff(diagonal)).min() > 0.05
        and (which != 0 or (off > 0.3 and diagonal[0] > diagonal[2]))
        and (which != 2 or diagonal.sum() > 5)
    )
    findings = [
        f"Here an entry off the diagonal has the size {off:g}, so the scores are correlated.",
        f"Here the variances rise: {listed(diagonal)}.",
        f"Here they add up to {diagonal.sum():.2f}.",
        "All three hold here, to within rounding.",
    ]
    step = (
        f"The entries off the diagonal should be 0, and the variances on it should fall and add up "
        f"to 3. {findings[which]}"
    )
    text = (
        "A student means to compute the PCA of three standardised columns. She prints the "
        "covariance matrix of her scores."
    )
    return Variant(
        text + printed(np.array2string(S, suppress_small=True)),
        [Choice("What, if anything, has she done wrong?", list(options)[which], options, [step])],
    )


@question(
    "A component as a classifier",
    kind="output",
    minutes=4,
    section="classify-by-the-first-component",
    aims=["Turn a component"],
)
def classifier(rng: np.random.Generator) -> Variant:
    men, women = int(rng.integers(250, 400)), int(rng.integers(100, 220))
    a = int(rng.binomial(men, rng.uniform(0.7, 0.9)))
    b = int(rng.binomial(women, rng.uniform(0.1, 0.35)))
    n, right = men + women, a + women - b
    gain = 100 * (right - men) / n
    counts = np.array([[a, men - a], [b, women - b]])[:, :: rng.choice([-1, 1])]
    part = Number(
        (
            "Use the sign of PC1 in whichever direction works better. By how many percentage "
            "points does that beat always naming the commoner draw? Give a negative number if it "
            "does worse."
        ),
        gain,
        places=1,
        tolerance=0.15,
        unit="percent",
        slips={
            "The simple rule scores more than 50%, since one draw is commoner.": (
                100 * right / n - 50
            ),
            "That is the accuracy itself.": 100 * right / n,
        },
        steps=[
            (
                f"A component's sign is arbitrary, so take the better direction, which gets "
                f"{right} of {n} right. Always saying “men” gets {men}."
            ),
            rf"The gain is ${right - men}/{n}$, or ${gain:z.1f}$ points.",
        ],
    )
    return Variant(
        "Some tennis matches are counted by their draw, and by their score on PC1."
        + table(["draw", "PC1 > 0", "PC1 < 0"], [("men", *counts[0]), ("women", *counts[1])]),
        [part],
    )


@question(
    "What does the component measure?",
    kind="output",
    minutes=4,
    section="what-does-the-component-measure",
    aims=["Find out", "Use components"],
)
def meaning(rng: np.random.Generator) -> Variant:
    options = {
        "The length of the match.": (
            "Its correlation with the minutes played is not the strongest, and may come only from "
            "the draw."
        ),
        "How the men's game differs, whatever the length.": (
            "Among matches of equal length, it has little to do with the draw."
        ),
        (
            "A fault in the table: gaps that were filled with zeros."
        ): "It has almost nothing to do with the number of gaps.",
    }
    which = rng.integers(3)
    men = rng.integers(2, size=300)
    known = np.column_stack([rng.normal(1.4 * men), men, rng.poisson(2, 300)])
    cause = known[:, which] / known[:, which].std()
    pc = ml.fit_pca(np.outer(cause, rng.uniform(0.6, 1.4, 6)) + rng.normal(size=(300, 6))).scores[
        "PC1"
    ].to_numpy() * rng.choice([-1, 1])
    r = np.corrcoef(pc, known.T)[0, 1:]
    rest = np.column_stack([pc, men])
    rest = (
        rest
        - np.polynomial.polynomial.polyval(
            known[:, 0], np.polynomial.polynomial.polyfit(known[:, 0], rest, 1)
        ).T
    )
    partial = np.corrcoef(rest.T)[0, 1]
    labels = [
        "minutes played",
        "men's draw",
        "number of gaps in the row",
        "men's draw, at equal length",
    ]
    reasons = [
        (
            "It follows the minutes closely. It goes with the draw only because men play longer: "
            "at equal length that link is gone."
        ),
        (
            "It follows the draw even among matches of equal length, so length is not what it "
            "measures."
        ),
        (
            "It follows the number of gaps. PCA finds the largest variation, even when that comes "
            "from how the table was filled in."
        ),
    ]
    text = "PC1 of some match statistics is compared with facts that were left out of the PCA."
    shown = table(
        ["fact", "correlation with PC1"],
        [(name, f"{value:z.2f}") for name, value in zip(labels, [*r, partial], strict=True)],
    )
    return Variant(
        text + shown,
        [Choice("What does PC1 measure?", list(options)[which], options, [reasons[which]])],
    )
