"""Beyond PCA."""

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    listed,
    matrix,
    question,
    require,
    term,
    vector,
)


@question(
    "A step of sparse PCA", section="power-iteration-with-a-threshold", aims=["Derive sparse"]
)
def sparse_step(rng: np.random.Generator) -> Variant:
    S = np.triu(rng.integers(-4, 5, (4, 4)), 1)
    S = S + S.T + np.diag(rng.integers(4, 10, 4))
    start = int(rng.integers(4))
    v = S[start]
    order = np.argsort(-abs(v))
    require(
        np.linalg.eigvalsh(S)[0] > 0.5
        and order[0] == start
        and abs(v[order[1]]) > abs(v[order[2]]) > 0
    )
    kept = np.where(abs(v) >= abs(v[order[1]]), v, 0)
    variance = kept @ S @ kept / (kept @ kept)
    part = Number(
        "What is the variance along the new direction?",
        variance,
        places=2,
        tolerance=0.03,
        slips={
            "Scale the new direction to length 1.": kept @ S @ kept,
            "That is a plain power step. Keep only the two entries that are largest in size.": (
                v @ S @ v / (v @ v)
            ),
        },
        steps=[
            (
                rf"$S\phi = {vector(v)}$. Keeping its two entries that are largest in size gives "
                rf"$\psi = {vector(kept)}/\sqrt{{{kept @ kept}}}$."
            ),
            (
                rf"$\psi^\top S \psi = {kept @ S @ kept}/{kept @ kept} = {variance:.2f}$, up from "
                rf"${S[start, start]}$ at the start."
            ),
        ],
    )
    return Variant(
        (
            rf"Sparse PCA allows $k = 2$ columns in a component. Its thresholded power iteration "
            rf"takes one step from $\phi = "
            rf"{vector(np.eye(4)[start])}$, with the covariance matrix"
        )
        + f"\n\n$$S = {matrix(S)}.$$",
        [part],
    )


@question("Centring a kernel", minutes=6, section="centring-the-kernel", aims=["Derive kernel"])
def kernel(rng: np.random.Generator) -> Variant:
    X = rng.integers(-2, 3, (3, 2))
    require(len(np.unique(X, axis=0)) == 3)
    K = (1 + X @ X.T) ** 2
    rows, whole = K.mean(axis=1), K.mean()
    entry = K[0, 1] - rows[0] - rows[1] + whole
    part = Number(
        r"What is the entry $\tilde K_{12}$ of the centred kernel matrix $CKC$?",
        entry,
        places=1,
        slips={
            "That entry has not been centred.": K[0, 1],
            "The overall mean has been taken off twice. Add it back once.": entry - whole,
            "That centres on one side only.": K[0, 1] - rows[0],
        },
        steps=[
            f"The kernel matrix is $K = {matrix(K)}$.",
            (
                f"Its first two rows have the means ${rows[0]:.3f}$ and ${rows[1]:.3f}$, and the "
                f"whole has the mean ${whole:.3f}$."
            ),
            (
                rf"$\tilde K_{{12}} = {K[0, 1]} - {rows[0]:.3f} - {rows[1]:.3f} + {whole:.3f} = "
                rf"{entry:z.1f}$. The features themselves were never computed."
            ),
        ],
    )
    return Variant(
        (
            rf"Three points are {listed(f'${vector(x)}$' for x in X)}, in that order. The kernel "
            rf"is $k(x, y) = (1 + x^\top y)^2$."
        ),
        [part],
    )


@question(
    "Whitening, and a mixture's shape",
    section="mixtures-look-more-gaussian",
    aims=["Derive whitening"],
)
def mixtures(rng: np.random.Generator) -> Variant:
    variance, score = int(rng.integers(2, 13)), int(rng.integers(2, 9))
    share = int(rng.integers(2, 9)) / 10
    first, second = rng.choice([-1.5, -1.2, 2, 3, 6], 2, replace=False)
    kurtosis = share**2 * first + (1 - share) ** 2 * second
    white = Number(
        (
            f"In the mixed signals, PC1 has the variance {variance}. A row scores {score} on it. "
            f"What is that score after whitening?"
        ),
        score / variance**0.5,
        places=2,
        slips={"Divide by the standard deviation, not by the variance.": score / variance},
        steps=[
            (
                rf"Whitening gives each component the variance 1: ${score}/\sqrt{{{variance}}} = "
                rf"{score / variance**0.5:.2f}$."
            )
        ],
    )
    shape = Number(
        (
            rf"One whitened direction picks up $y = \sqrt{{{share}}}\, s_1 + "
            rf"\sqrt{{{1 - share:.1f}}}\, s_2$. What is the excess kurtosis of $y$?"
        ),
        kurtosis,
        places=2,
        slips={
            "Kurtosis goes with the *fourth* power of a weight.": (
                share * first + (1 - share) * second
            )
        },
        steps=[
            (
                r"For independent sources, $as_1 + bs_2$ has $a^4$ of the first's excess kurtosis, "
                r"and $b^4$ of the second's."
            ),
            (
                rf"That is ${share}^2 \times {term(first)} + {1 - share:.1f}^2 \times "
                rf"{term(second)} = {kurtosis:z.2f}$. FastICA turns the direction away from such "
                rf"mixtures, towards a single source."
            ),
        ],
    )
    return Variant(
        (
            f"Two independent sources, $s_1$ and $s_2$, have mean 0 and variance 1. Their excess "
            f"kurtoses are ${first:g}$ and ${second:g}$."
        ),
        [white, shape],
    )


@question(
    "Will the method work?",
    kind="fault",
    minutes=3,
    section="summary",
    aims=["Say where"],
)
def limits(rng: np.random.Generator) -> Variant:
    options = {
        "It will run out of memory.": (
            "Only kernel PCA stores $n^2$ numbers, and that matters only with very many rows."
        ),
        (
            "The data cannot tell it the answer, however many rows there are."
        ): "That is ICA's trouble when two sources are Gaussian.",
        (
            "It may stop at a local maximum, so one start is not enough."
        ): "That is a risk of a search that runs from a single start.",
        "None of these.": "Think again about this method's own limit.",
    }
    which, p = rng.integers(4), int(rng.integers(3, 40))
    n = int(rng.integers(10, 40)) * (10000 if which == 0 else 50)
    kernel_plan = (
        f"To unroll a curved cloud, an analyst runs kernel PCA on {n} rows of {p} columns, on a "
        f"laptop with 16 GB."
    )
    plans = [
        kernel_plan,
        (
            f"An analyst runs ICA to separate {p} independent sources, from a table of {p} "
            f"recordings and {n} rows. Of the sources, {int(rng.integers(2, p + 1))} are "
            f"Gaussian."
        ),
        (
            f"An analyst wants the best component that uses only 2 of {p + 5} columns. She runs "
            f"sparse PCA once, from a random start, on {n} rows."
        ),
        kernel_plan,
    ]
    memory = f"{8 * n * n / 1e9:.0f} GB" if which == 0 else f"{8 * n * n / 1e6:.0f} MB"
    size = f"The kernel matrix holds ${n}^2$ numbers of 8 bytes, which is {memory}."
    reasons = [
        size,
        (
            "Any rotation of two whitened Gaussian sources has the same distribution, so nothing "
            "marks the true pair."
        ),
        "Each step can only raise the variance, so the search stays on the hill where it starts.",
        f"{size} That is little, and a curved cloud is what the method is for.",
    ]
    return Variant(
        plans[which],
        [
            Choice(
                "Which of these stands in the way?", list(options)[which], options, [reasons[which]]
            )
        ],
    )
