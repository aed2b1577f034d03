"""Checks and pictures for the exercises of Part II, on principal components."""

import numpy as np

from ...core import Matrix
from ...core.pca import covariance, principal_components
from ...widgets.scene import Frames, Mark, Panel, Scene, equal_axes, pairs
from ...widgets.scenes.yours import Picture
from ..probing import Answer, Mistake, call, close, expect, numbers, pair, require

MATRICES = np.reshape([[1.0, 2, 3, 2], [5, 2, 2, 2], [-1, -4, -1, 2], [3, 1, 0, 2]], (-1, 2, 2))
DDOF = "Divide by n − 1, not by n. NumPy's var and std divide by n unless given ddof=1."
CORRELATIONS = "You used the correlations, as np.corrcoef gives. Use the covariances: np.cov."


def _table(n: int, p: int) -> Matrix:
    """Return correlated columns, of unequal spread, away from the origin."""
    rng = np.random.default_rng(p)
    return rng.normal(size=(n, p)) @ (np.tri(p) + np.diag(rng.random(p))) + np.arange(3, 3 + p)


TABLES = [_table(9, 3), _table(14, 5)]
CLOUD = np.random.default_rng(0).normal(size=(80, 2)) @ [[2, 1.2], [0, 0.6]] + 3


def _values_and_vectors(answer: Answer, A: Matrix, names: tuple[str, str]) -> tuple[Matrix, Matrix]:
    values, E = pair(call(answer, A), " and ".join(names))
    p = A.shape[1]
    return numbers(values, (p,), names[0]), numbers(E, (p, p), names[1])


def _are_eigenpairs(A: Matrix, values: Matrix, E: Matrix) -> bool:
    return close(A @ E, E * values)


def eigenpairs(answer: Answer) -> None:
    for A in MATRICES:
        values, E = _values_and_vectors(answer, A, ("the eigenvalues", "E"))
        roots = np.sort(np.linalg.eigvals(A).real)
        slips = {
            "The quadratic formula divides by 2.": 2 * roots,
            "The polynomial has −(a + d)λ, so its roots add up to +(a + d).": -roots[::-1],
            "eigh is for symmetric matrices, and reads half of A. Use eig.": np.linalg.eigvalsh(A),
        }
        expect(np.sort(values), roots, "the eigenvalues", slips)
        sizes = np.abs(E).max(axis=0)
        require(
            sizes.min() > 1e-12 * sizes.max(),
            "An eigenvector may not be zero. (λ − d, c) can be when c = 0, but (b, λ − a) cannot.",
        )
        E = E / sizes.max()
        if not _are_eigenpairs(A, values, E):
            require(not _are_eigenpairs(A, values, E.T), "Put the eigenvectors in the columns.")
            require(not _are_eigenpairs(A, values[::-1], E), "Keep E in the order of the values.")
            require(not _are_eigenpairs(A.T, values, E), "These belong to Aᵀ: b and c are swapped.")
            raise Mistake("The eigenvalues are right, but Ax ≠ λx. Solve (a − λ)u + bv = 0.")


def _stretches(answer: Answer) -> Picture:
    A = MATRICES[0]
    values, E = _values_and_vectors(answer, A, ("the eigenvalues", "E"))
    xs = numbers(E / np.linalg.norm(E, axis=0), (2, 2), "the unit eigenvectors").T
    claimed = values[:, None] * xs
    marks = [
        Mark("arrows", [[[0, 0], A @ x] for x in xs], 1, 2.5, legend="Ax"),
        Mark("arrows", [[[0, 0], x] for x in xs], "ink", 2.5, legend="your x, at length 1"),
        Mark("points", claimed, 0, 6, style="hollow", legend="your λx"),
    ]
    axes = equal_axes(
        np.vstack([xs, xs @ A.T, claimed]), ("first entry", "second entry"), aspect=0.55
    )
    panel = Panel("A has rows (1, 2) and (3, 2)", *axes, marks, equal=True)
    scene = Scene([panel], ["If Ax = λx, each orange arrow ends in a blue ring."], [E])
    return Picture(scene, _are_eigenpairs(A, values, xs.T))


def pca(answer: Answer) -> None:
    for X in TABLES:
        variances, Phi = _values_and_vectors(answer, X, ("the variances", "Phi"))
        n, S, right = len(X), covariance(X), principal_components(X).variance
        of_correlations = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]
        slips = {
            "eigh lists the eigenvalues in rising order. Reverse them.": right[::-1],
            DDOF: right * (n - 1) / n,
            CORRELATIONS: of_correlations,
            "Centre the columns, but do not standardise them.": of_correlations * n / (n - 1),
            "Divide XᵀX by n − 1.": right * (n - 1),
            "Centre each column first.": np.linalg.eigvalsh(X.T @ X)[::-1] / (n - 1),
            "Subtract each column's own mean, with axis=0.": (
                np.linalg.svd(X - X.mean(), compute_uv=False) ** 2 / (n - 1)
            ),
            "These are standard deviations. Return their squares.": np.sqrt(right),
        }
        expect(variances, right, "the variances", slips)
        if not _are_eigenpairs(S, right, Phi):
            require(not _are_eigenpairs(S, right, Phi.T), "Put the loadings in the columns.")
            raise Mistake("Column m of Phi must go with variance m. Reverse with E[:, ::-1].")
        require(close(np.linalg.norm(Phi, axis=0), 1), "Each column of Phi must have length 1.")


def _turned(answer: Answer) -> Picture:
    _, Phi = _values_and_vectors(answer, CLOUD, ("the variances", "Phi"))
    right = np.diag(principal_components(CLOUD).variance)
    return _before_and_after((CLOUD - CLOUD.mean(axis=0)) @ Phi, "Your scores", right)


def _before_and_after(Z: Matrix, title: str, right: Matrix) -> Picture:
    """Draw the cloud beside what the reader made of it, whose covariance should be `right`."""

    def panel(name: str, table: Matrix, labels: tuple[str, str]) -> Panel:
        axes = equal_axes(np.vstack([X, Z]), labels, aspect=1)
        return Panel(name, *axes, [Mark("points", table, 0, 3, 0.7)], equal=True)

    X = CLOUD - CLOUD.mean(axis=0)
    (a, b), (_, d) = covariance(Z)
    caption = f"Your columns have variances {a:.2f} and {d:.2f}, and covariance {b:z.2f}. "
    caption += f"They should be {right[0, 0]:.2f}, {right[1, 1]:.2f} and 0."
    panels = [panel("The centred data", X, ("x₁", "x₂")), panel(title, Z, ("z₁", "z₂"))]
    looks_right = close(covariance(Z), right, 0.005) and close(Z.mean(axis=0), 0)
    return Picture(Scene(panels, [caption], [Z]), looks_right)


def _regression(X: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Return the centred table, a centred outcome and the loadings."""
    X, Phi = X - X.mean(axis=0), principal_components(X).loadings
    y = X @ Phi @ np.linspace(1, 3, len(Phi)) + np.cos(np.arange(len(X)))
    return X, y - y.mean(), Phi


def pcr(answer: Answer) -> None:
    for table, M in zip([*TABLES, TABLES[1]], (2, 3, 1), strict=True):
        X, y, Phi = _regression(table)
        Phi = Phi[:, :M]
        Z, got = X @ Phi, call(answer, X, y, Phi)
        require(np.shape(got) != (M,), "This is γ, one for each component. Return β = Φγ.")
        beta = Phi @ np.linalg.lstsq(Z, y)[0]
        slips = {
            "Divide each γ by its score's sum of squares, (n − 1)λ.": Phi @ Z.T @ y,
            "You divide by λ. Divide by (n − 1)λ.": beta * (len(X) - 1),
            "You divide by var, which is (n − 1)λ / n. Divide by (n − 1)λ.": beta * len(X),
            DDOF: beta * len(X) / (len(X) - 1),
            "Each γ has its own sum of squares: use axis=0.": Phi @ Z.T @ y / np.sum(Z**2),
            "This is least squares on X. Regress on the scores.": np.linalg.lstsq(X, y)[0],
        }
        expect(got, beta, "β", slips)


def _predictions(answer: Answer) -> Picture:
    X, y, Phi = _regression(_table(40, 4))
    fitted = [X @ numbers(call(answer, X, y, Phi[:, :M]), (4,), "β") for M in range(1, 5)]
    clouds = [pairs(guess, y) for guess in fitted]
    marks = [
        Mark("lines", [pairs(np.sort(y), np.sort(y))], "muted", 1, legend="no error"),
        Mark("points", Frames(clouds), 0, 3.5),
    ]
    axes = equal_axes(np.vstack(clouds), ("your prediction, Xβ", "y"), aspect=1)
    right = [X @ Phi[:, :M] @ np.linalg.lstsq(X @ Phi[:, :M], y)[0] for M in range(1, 5)]
    errors = np.sqrt(np.mean((y - np.array([fitted, right])) ** 2, axis=2))
    captions = [
        f"With M = {M}, your training error is {yours:.2f}, and the book's {books:.2f}."
        for M, (yours, books) in enumerate(errors.T, 1)
    ]
    scene = Scene([Panel("One more component at each step", *axes, marks, 0.55)], captions, fitted)
    return Picture(scene, close(errors[0], errors[1], 0.005))


def whiten(answer: Answer) -> None:
    for X in TABLES:
        (n, p), centred = X.shape, X - X.mean(axis=0)
        Z = numbers(call(answer, X), X.shape, "Z")
        require(close(Z.mean(axis=0), 0), "Centre each column first.")
        D, R, over = np.diag(principal_components(X).variance), np.corrcoef(X.T), n / (n - 1)
        values, E = np.linalg.eigh(R)
        slips = {  # the covariances of Z that each slip may give
            "These are the scores. Divide each by its standard deviation.": [D],
            "Divide by √λ, not by λ.": [np.linalg.inv(D), np.linalg.inv(D) * over**2],
            DDOF: [np.eye(p) * over],
            "Standardising leaves the correlations. Turn the axes first.": [R, R * over],
            CORRELATIONS: [covariance(centred @ E / np.sqrt(values))],
        }
        sizes = np.sort(abs(covariance(Z)), axis=None)  # the same for any order or sign of columns
        for diagnosis, symptoms in slips.items():
            require(not any(close(sizes, np.sort(abs(S), axis=None)) for S in symptoms), diagnosis)
        expect(covariance(Z), np.eye(p), "the covariance of Z")
        mixed = centred @ np.linalg.lstsq(centred, Z)[0]
        require(close(mixed, Z), "Each column of Z must be a weighted sum of the columns of X.")


def _whitened(answer: Answer) -> Picture:
    Z = numbers(call(answer, CLOUD), CLOUD.shape, "Z")
    return _before_and_after(Z, "Your Z", np.eye(2))


EXERCISES = {eigenpairs: _stretches, pca: _turned, pcr: _predictions, whiten: _whitened}
