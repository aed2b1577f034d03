"""Deriving principal components."""

from functools import cache

import numpy as np
from question_bank import (
    Choice,
    Number,
    Variant,
    matrix,
    printed,
    question,
    require,
    term,
    vector,
)

import mlcourse as ml

people = cache(ml.datasets.load_bdims)


def covariance(rng: np.random.Generator) -> np.ndarray:
    a, d, b = *rng.integers(2, 14, 2), rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
    require(a * d > b * b + 2)
    return np.array([[a, b], [b, d]])


@question(
    "The variance along a direction",
    minutes=4,
    section="the-variance-along-a-direction",
    aims=["Write the variance"],
)
def along(rng: np.random.Generator) -> Variant:
    S = covariance(rng)
    u, v = [(1, 1), (1, -1), (1, 2), (2, 1), (2, -1), (3, 4), (3, -1)][rng.integers(7)]
    raw, size = [u, v] @ S @ [u, v], u * u + v * v
    part = Number(
        f"What is the variance of the scores along the direction of ${vector([u, v])}$?",
        raw / size,
        places=2,
        tolerance=0.02,
        slips={
            "Scale the direction to length 1 first.": raw,
            "The covariance appears twice, once on each side of the diagonal.": (
                (raw - u * v * S[0, 1]) / size
            ),
            "A variance divides by the *squared* length.": raw / size**0.5,
        },
        steps=[
            rf"The unit vector is $\phi = {vector([u, v])}/\sqrt{{{size}}}$.",
            (
                rf"$\phi^\top S \phi = ({S[0, 0] * u * u} + 2 \times {term(u * v * S[0, 1])} + "
                rf"{S[1, 1] * v * v})/{size} = {raw / size:.2f}$."
            ),
        ],
    )
    return Variant(f"Two columns have the covariance matrix $S = {matrix(S)}$.", [part])


@question("Kept and lost", minutes=6, section="route-3-lose-the-least", aims=["Derive PCA"])
def kept_and_lost(rng: np.random.Generator) -> Variant:
    S, n = covariance(rng), int(rng.integers(5, 14))
    small, large = np.linalg.eigvalsh(S)
    trace, determinant = np.trace(S), S[0, 0] * S[1, 1] - S[0, 1] ** 2
    roots = (
        rf"The eigenvalues solve $\lambda^2 - {trace}\lambda + {determinant} = 0$, so they are "
        rf"${large:.3f}$ and ${small:.3f}$."
    )
    kept = Number(
        "What is the largest variance that the scores along any unit vector can have?",
        large,
        places=2,
        slips={
            (
                "That is the better of the two columns. A mixture of them does better."
            ): S.diagonal().max(),
            "That is the total variance.": trace,
        },
        steps=[roots, f"The leading eigenvector keeps the most variance: ${large:.2f}$."],
    )
    lost = Number(
        (
            "The rows are projected onto the line that lies closest to them. What is the sum of "
            "their squared distances from it?"
        ),
        (n - 1) * small,
        places=1,
        slips={
            "That is a variance. Multiply by $n - 1$ to get a sum of squares.": small,
            "Variances divide by $n - 1$, not by $n$.": n * small,
        },
        steps=[
            (
                rf"Kept plus lost is fixed, so the closest line is the first component, and it "
                rf"loses the second eigenvalue, ${small:.3f}$."
            ),
            rf"As a sum of squares that is ${n - 1} \times {small:.3f} = {(n - 1) * small:.1f}$.",
        ],
    )
    return Variant(
        f"A table of {n} rows has the covariance matrix $S = {matrix(S)}$.", [kept, lost]
    )


@question(
    "Components from the SVD",
    kind="output",
    section="the-singular-value-decomposition",
    aims=["Find the second"],
)
def from_the_svd(rng: np.random.Generator) -> Variant:
    n = int(rng.integers(8, 20))
    X = people().sample(n, random_state=rng)[["chest_girth", "waist_girth", "hip_girth"]].to_numpy()
    X = X - X.mean(axis=0)
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    s, Vt, row = s.round(1), (Vt * np.sign(Vt[:, :1])).round(2), X[0].round()
    variance = Number(
        "What is the variance of the second component?",
        s[1] ** 2 / (n - 1),
        places=1,
        slips={
            "Square the singular value.": s[1] / (n - 1),
            "Variances divide by $n - 1$, not by $n$.": s[1] ** 2 / n,
            "That is its sum of squares. Divide by $n - 1$.": s[1] ** 2,
        },
        steps=[rf"$\lambda_2 = s_2^2/(n - 1) = {s[1]}^2/{n - 1} = {s[1] ** 2 / (n - 1):.1f}$."],
    )
    score = Number(
        f"One centred row is ${vector(row)}$. What is its score on the second component?",
        row @ Vt[1],
        places=1,
        slips={
            "NumPy returns the transpose of $V$, so the loadings are its *rows*.": row @ Vt[:, 1]
        },
        steps=[
            rf"The loadings $\phi_2$ are the second row of `Vt`: ${vector(Vt[1])}$.",
            f"Their dot product with the row is ${row @ Vt[1]:z.1f}$.",
        ],
    )
    output = printed(f"U, s, Vt = np.linalg.svd(X)\ns:  {s}\nVt:\n{Vt + 0}")
    return Variant(
        f"The centred table `X` holds three girths of {n} people." + output, [variance, score]
    )


@question(
    "Which route does scikit-learn take?",
    minutes=3,
    section="the-singular-value-decomposition",
    aims=["Say which"],
)
def solver(rng: np.random.Generator) -> Variant:
    options = {
        "It forms the covariance matrix, and the tiny variance is lost in rounding.": (
            "That needs a tall table, and a variance below about $10^{-16}$ of the largest."
        ),
        "It forms the covariance matrix, and the variance survives.": (
            "That needs a tall table, and a variance well above $10^{-16}$ of the largest."
        ),
        "It takes the SVD of the table, and the variance survives.": (
            "It does that for a small table with fewer than ten rows to each column."
        ),
    }
    which, p = rng.integers(3), int(rng.integers(5, 40))
    n = p * int(rng.integers(2, 7) if which == 2 else rng.integers(20, 200))
    digits = int(rng.choice([[10, 11, 12], [2, 3, 4], [3, 4, 10, 11]][which]))
    route = (
        f"There are {n // p} rows to each column. From ten upwards, scikit-learn forms $S$, which "
        f"is quicker. Below ten, it takes the SVD."
    )
    reasons = [
        (
            f"That squares the ratio to $10^{{-{2 * digits}}}$, beyond the 16 digits that the "
            f"computer keeps. The full SVD would recover it."
        ),
        f"That squares the ratio to $10^{{-{2 * digits}}}$, which 16 digits can still hold.",
        f"The SVD works with the ratio $10^{{-{digits}}}$ itself, which 16 digits can hold.",
    ]
    text = (
        f"`PCA()` is fitted, with its defaults, to {n} rows and {p} columns. One column is nearly "
        f"a copy of another, so that the last component's standard deviation is $10^{{-{digits}}}$ "
        f"of the first's."
    )
    return Variant(
        text,
        [
            Choice(
                "What happens to the last component?",
                list(options)[which],
                options,
                [route, reasons[which]],
            )
        ],
    )
