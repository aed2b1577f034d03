"""Checks and pictures for the exercises of Part II, on principal components."""

import numpy as np

from ...core import Matrix
from ...core.pca import covariance, principal_components
from ...widgets.scene import Frames, Mark, Panel, Scene, equal_axes, pairs
from ..probing import Answer, Mistake, call, close, expect, numbers, pair, require

MATRICES = [np.array(A, float) for A in ([[1, 2], [3, 2]], [[5, 2], [2, 2]], [[-1, -4], [-1, 2]])]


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
        }
        expect(np.sort(values), roots, "the eigenvalues", slips)
        require(E.any(axis=0).all(), "An eigenvector may not be zero.")
        E = E / np.abs(E).max()
        if not _are_eigenpairs(A, values, E):
            require(not _are_eigenpairs(A, values, E.T), "Put the eigenvectors in the columns.")
            require(not _are_eigenpairs(A, values[::-1], E), "Keep E in the order of the values.")
            require(not _are_eigenpairs(A.T, values, E), "These belong to Aᵀ: b and c are swapped.")
            raise Mistake("The eigenvalues are right, but Ax ≠ λx. Solve (a − λ)u + bv = 0.")


def _stretches(answer: Answer) -> Scene:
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
    return Scene([panel], ["If Ax = λx, each orange arrow ends in a blue ring."], [E])


def pca(answer: Answer) -> None:
    for X in TABLES:
        variances, Phi = _values_and_vectors(answer, X, ("the variances", "Phi"))
        n, S, right = len(X), covariance(X), principal_components(X).variance
        slips = {
            "eigh lists the eigenvalues in rising order. Reverse them.": right[::-1],
            "Divide by n − 1, not by n.": right * (n - 1) / n,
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


def _turned(answer: Answer) -> Scene:
    _, Phi = _values_and_vectors(answer, CLOUD, ("the variances", "Phi"))
    return _before_and_after((CLOUD - CLOUD.mean(axis=0)) @ Phi, "Your scores")


def _before_and_after(Z: Matrix, title: str) -> Scene:
    def panel(name: str, table: Matrix, labels: tuple[str, str]) -> Panel:
        axes = equal_axes(np.vstack([X, Z]), labels, aspect=1)
        return Panel(name, *axes, [Mark("points", table, 0, 3, 0.7)], equal=True)

    X = CLOUD - CLOUD.mean(axis=0)
    (a, b), (_, d) = covariance(Z)
    caption = f"Your columns have variances {a:.2f} and {d:.2f}, and covariance {b:z.2f}."
    panels = [panel("The centred data", X, ("x₁", "x₂")), panel(title, Z, ("z₁", "z₂"))]
    return Scene(panels, [caption], [Z])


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
            "Each γ has its own sum of squares: use axis=0.": Phi @ Z.T @ y / np.sum(Z**2),
            "This is least squares on X. Regress on the scores.": np.linalg.lstsq(X, y)[0],
        }
        expect(got, beta, "β", slips)


def _predictions(answer: Answer) -> Scene:
    X, y, Phi = _regression(_table(40, 4))
    fitted = [X @ numbers(call(answer, X, y, Phi[:, :M]), (4,), "β") for M in range(1, 5)]
    clouds = [pairs(guess, y) for guess in fitted]
    marks = [
        Mark("lines", [pairs(np.sort(y), np.sort(y))], "muted", 1, legend="no error"),
        Mark("points", Frames(clouds), 0, 3.5),
    ]
    axes = equal_axes(np.vstack(clouds), ("your prediction, Xβ", "y"), aspect=1)
    errors = [np.sqrt(np.mean((y - guess) ** 2)) for guess in fitted]
    captions = [f"With M = {M}, the training error is {e:.2f}." for M, e in enumerate(errors, 1)]
    return Scene([Panel("One more component at each step", *axes, marks, 0.55)], captions, fitted)


def whiten(answer: Answer) -> None:
    for X in TABLES:
        (n, p), centred = X.shape, X - X.mean(axis=0)
        Z = numbers(call(answer, X), X.shape, "Z")
        require(close(Z.mean(axis=0), 0), "Centre each column first.")
        D = np.diag(principal_components(X).variance)
        slips = {
            "These are the scores. Divide each by its standard deviation.": (D, D[::-1, ::-1]),
            "Divide by √λ, not by λ.": (np.linalg.inv(D), np.linalg.inv(D)[::-1, ::-1]),
            "Variances divide by n − 1, not by n.": (np.eye(p) * n / (n - 1),),
            "Standardising leaves the correlations. Turn the axes first.": (np.corrcoef(X.T),),
        }
        for diagnosis, symptoms in slips.items():
            require(not any(close(covariance(Z), S) for S in symptoms), diagnosis)
        expect(covariance(Z), np.eye(p), "the covariance of Z")
        mixed = centred @ np.linalg.lstsq(centred, Z)[0]
        require(close(mixed, Z), "Each column of Z must be a weighted sum of the columns of X.")


def _whitened(answer: Answer) -> Scene:
    return _before_and_after(numbers(call(answer, CLOUD), CLOUD.shape, "Z"), "Your white data")


EXERCISES = {eigenpairs: _stretches, pca: _turned, pcr: _predictions, whiten: _whitened}
