"""Eigenvalues and eigenvectors."""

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


def kind_matrix(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a matrix of small whole numbers, its eigenvalues (the larger first) and vectors."""
    E = np.array([[1, 1], rng.choice([-3, -2, -1, 1, 2, 3], 2, replace=False)])
    values = np.sort(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8], 2, replace=False))[::-1]
    A = (E * values) @ np.linalg.inv(E)
    require(np.allclose(A, A.round()) and abs(A).max() < 13)
    return A.round().astype(int), values, E


@question(
    "Which direction does not turn?",
    minutes=3,
    section="directions-that-do-not-turn",
    aims=["See "],
)
def unturned(rng: np.random.Generator) -> Variant:
    A, values, E = kind_matrix(rng)
    which = rng.integers(2)
    others = rng.choice([s for s in (-3, -2, -1, 1, 2, 3) if s not in E[1]], 3, replace=False)
    x = E[:, which]
    options = {
        f"${vector(v)}$": f"It goes to ${vector(A @ v)}$, which is not a multiple of it."
        for v in ([1, s] for s in [x[1], *others])
    }
    part = Choice(
        "Which of these is an eigenvector?",
        f"${vector(x)}$",
        options,
        [
            (
                f"Multiply each by $A$. Only ${vector(x)}$ comes back as a multiple of itself: "
                f"${vector(A @ x)}$, so its eigenvalue is ${values[which]}$."
            )
        ],
    )
    return Variant(f"Let $A = {matrix(A)}$.", [part])


@question("A 2 × 2 eigenproblem", section="finding-the-eigenvalues", aims=["Find the eigenvalues"])
def by_hand(rng: np.random.Generator) -> Variant:
    A, (large, small), E = kind_matrix(rng)
    (a, b), (c, d) = A
    value = Number(
        "What is the larger eigenvalue?",
        large,
        slips={
            "That is the other one. Compare them as signed numbers.": small,
            "The diagonal gives the eigenvalues only for a triangular matrix.": max(a, d),
        },
        steps=[
            (
                rf"The trace is ${a + d}$ and the determinant is ${a * d - b * c}$, so $\lambda^2 "
                rf"- {term(a + d)}\lambda + {term(a * d - b * c)} = 0$."
            ),
            f"The roots are ${small}$ and ${large}$.",
        ],
    )
    direction = Number(
        "Write the eigenvector of the *smaller* eigenvalue as $(1, v)$. What is $v$?",
        E[1, 1],
        slips={"That eigenvector belongs to the larger eigenvalue.": E[1, 0]},
        steps=[
            (
                rf"With $\lambda = {small}$, the first row of $Ax = \lambda x$ says ${a} + "
                rf"{term(b)}v = {small}$."
            ),
            f"So $v = {E[1, 1]}$.",
        ],
    )
    return Variant(f"Let $A = {matrix(A)}$.", [value, direction])


@question(
    "From eigenvectors back to the matrix", section="symmetric-matrices", aims=["Write a matrix"]
)
def rebuild(rng: np.random.Generator) -> Variant:
    u, v = [(1, 2), (2, 1), (1, 3), (3, 1), (3, 4), (4, 3), (1, -2), (2, -1), (3, -1), (1, -3)][
        rng.integers(10)
    ]
    large, small = int(rng.integers(5, 16)), int(rng.integers(-3, 5))
    size = u * u + v * v
    corner, top = (large - small) * u * v / size, (large**2 * u * u + small**2 * v * v) / size
    off = Number(
        "What is the entry $A_{12}$?",
        corner,
        places=2,
        tolerance=0.02,
        slips={
            r"$A = EDE^\top$ needs eigenvectors of length 1.": corner * size,
            "You left out the second eigenvector.": large * u * v / size,
        },
        steps=[
            (
                rf"The second eigenvector is perpendicular to the first: ${vector([-v, u])}$. Both "
                rf"have the length $\sqrt{{{size}}}$."
            ),
            (
                rf"Multiplied out, $A = EDE^\top = \lambda_1 e_1 e_1^\top + \lambda_2 e_2 "
                rf"e_2^\top$, so $A_{{12}} = ({large} "
                rf"- {term(small)}) \times {term(u * v)}/{size} = {corner:.2f}$."
            ),
        ],
    )
    squared = Number(
        "What is the top left entry of $A^2$?",
        top,
        places=1,
        tolerance=0.3,
        slips={
            "Square the eigenvalues, and not the entries of $A$.": (
                ((large * u * u + small * v * v) / size) ** 2
            )
        },
        steps=[
            (
                rf"Since $E^\top E = I$, we have $A^2 = ED^2E^\top$, so the entry is "
                rf"$({large**2} \times {u * u} + {small**2} "
                rf"\times {v * v})/{size} = {top:.1f}$."
            )
        ],
    )
    return Variant(
        (
            f"A symmetric 2 × 2 matrix $A$ has the eigenvalues ${large}$ and ${small}$. The vector "
            f"${vector([u, v])}$ is an eigenvector of the first."
        ),
        [off, squared],
    )


@question("Can it be diagonalised?", minutes=4, section="where-it-fails", aims=["Say why"])
def resists(rng: np.random.Generator) -> Variant:
    options = {
        "Yes: it has two real eigenvalues that differ.": "That needs a positive discriminant.",
        "No: like a rotation, it turns every direction.": (
            "That needs a negative discriminant, so that no root is real."
        ),
        (
            "No: like a shear, it has only one direction that does not turn."
        ): "That needs a repeated root.",
    }
    which, (a, d), b = (
        rng.choice(3, p=[0.19, 0.23, 0.58]),  # few draws can be given a repeated root
        rng.integers(-3, 8, 2),
        int(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])),
    )
    c = [c for c in range(-9, 10) if np.sign((a - d) ** 2 + 4 * b * c) == [1, -1, 0][which]]
    require(c)
    A = np.array([[a, b], [rng.choice(c), d]])
    trace, determinant = a + d, a * d - b * A[1, 0]
    reasons = [
        "It is positive, so there are two real roots, each with an eigenvector of its own.",
        "It is negative, so there is no real eigenvalue.",
        (
            rf"The only root is $\lambda = {trace / 2:g}$. Since $A - \lambda I$ is not zero, it "
            rf"sends just one direction to zero, and $E$ cannot be filled."
        ),
    ]
    first = (
        rf"The characteristic polynomial has the discriminant $\text{{trace}}^2 - 4\det = "
        rf"{trace**2} - 4 \times {term(determinant)} = {trace**2 - 4 * determinant}$."
    )
    return Variant(
        f"Let $A = {matrix(A)}$.",
        [
            Choice(
                "Can $A$ be written as $EDE^{-1}$ with real numbers?",
                list(options)[which],
                options,
                [first, reasons[which]],
            )
        ],
    )


@question(
    "The speed of power iteration",
    kind="output",
    section="power-iteration",
    aims=["Find the leading"],
)
def power(rng: np.random.Generator) -> Variant:
    large, ratio = int(rng.integers(8, 40)), rng.uniform(0.3, 0.8)
    A, x, errors = np.diag([1, ratio, 0.1 * ratio]), np.array([1, *rng.uniform(2, 5, 2)]), []
    for _ in range(6):
        x = A @ x
        errors.append(round(np.hypot(*x[1:]) / x[0], 5))
    shrink = errors[-1] / errors[-2]
    second = large * shrink
    part = Number(
        "Estimate the second largest eigenvalue.",
        second,
        places=1,
        slips={
            r"That is the ratio $\lambda_2/\lambda_1$. Multiply it by $\lambda_1$.": shrink,
            "That is the gap between the two eigenvalues.": large - second,
        },
        steps=[
            (
                rf"Each step multiplies the error by $\lambda_2/\lambda_1$. Here that is "
                rf"${errors[-1]:.5f}/{errors[-2]:.5f} = {shrink:.3f}$."
            ),
            rf"So $\lambda_2 \approx {large} \times {shrink:.3f} = {second:.1f}$.",
        ],
    )
    text = (
        f"Power iteration is run on a covariance matrix whose largest eigenvalue is {large}. The "
        f"error is the tangent of the angle between the vector and the leading eigenvector."
    )
    return Variant(
        text + printed("\n".join(f"step {t + 1}: error {errors[t]:.5f}" for t in (3, 4, 5))), [part]
    )
