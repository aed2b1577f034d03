"""Checks for the assignment on eigenvectors, power iteration and reconstruction."""

import tracemalloc

import numpy as np

from mlcourse.classroom.probing import Answer, call, close, expect, numbers, pair, require
from mlcourse.classroom.verdicts import self_check

A = np.array([[7.0, 2.0, 0.0], [2.0, 6.0, 2.0], [0.0, 2.0, 5.0]])
S = np.array([[4.0, 1.0, 0.0], [1.0, 3.0, 1.0], [0.0, 1.0, 1.0]])
MEAN = np.array([10.0, 20.0, 30.0, 40.0])
LOADINGS = np.array([[1.0, 4.0], [2.0, 2.0], [2.0, -2.0], [4.0, -1.0]]) / 5
ON_A_LINE = MEAN + np.outer([5, -10], LOADINGS[:, 0])


@self_check("pca.eigenvalues")
def eigenvalues(answer: object) -> None:
    values = numbers(answer, (3,), "the eigenvalues")
    require(
        close(values.sum(), np.trace(A)),
        f"Your eigenvalues add up to {values.sum():g}, but they must add up to the trace, 18.",
    )
    require(not close(values, np.diag(A)), "These are the diagonal entries, but A is not diagonal.")
    require(
        close(np.poly(values), np.poly(A)),
        "The sum is right, but these are not the roots of det(A − λI). Check your polynomial.",
    )
    require(np.all(np.diff(values) < 0), "The values are right. Put the largest first.")


@self_check("pca.eigenvectors")
def eigenvectors(answer: object) -> None:
    E = numbers(answer, (3, 3), "the matrix of eigenvectors")
    lengths = np.linalg.norm(E, axis=0)
    require(lengths.all(), "A column is zero, and the zero vector is not an eigenvector.")
    turned = _turned(E)
    require(not turned.any() or _turned(E.T).any(), "Your eigenvectors are in rows. Use columns.")
    require(not turned.any(), f"A times column {turned.argmax() + 1} is no multiple of it.")
    require(
        np.allclose(lengths, 1, atol=2e-3), "Divide each column by its length, to three decimals."
    )
    require(
        np.all(np.diff(np.diag(E.T @ A @ E)) < -1),
        "Give one column for each eigenvalue, that of the largest first.",
    )


def _turned(E: np.ndarray) -> np.ndarray:
    """Tell which columns A turns off their own line, allowing for short decimals."""
    return np.linalg.norm(np.cross(E.T, (A @ E).T), axis=1) > 0.05 * (E**2).sum(axis=0)


@self_check("pca.within_covariance")
def within_covariance(answer: Answer) -> None:
    X = np.array(
        [[1.0, 2.0], [9.0, 5.0], [2.0, 1.0], [7.0, 9.0], [6.0, 6.0], [8.0, 7.0], [4.0, 1.0]]
    )
    expected = np.array([[3.35, 1.5], [1.5, 5.0]])
    unweighted = [[2.958333, 0.9166667], [0.9166667, 4.833333]]
    slips = {
        "You divided by n. Each group's mean uses up one row: divide by n − K.": expected * 5 / 7,
        "You divided by n − 1. With K means to estimate, divide by n − K.": expected * 5 / 6,
        "This is the sum of the products. Divide it by n − K.": expected * 5,
        "The rows are not centred.": X.T @ X / 5,
        "You centred on the overall mean. Centre each row on its own group's.": np.cov(X.T) * 6 / 5,
        "This is the ordinary covariance, which ignores the groups.": np.cov(X.T),
        "You gave the groups equal weight, although their sizes differ.": unweighted,
    }
    groups = np.array([0, 1, 0, 1, 0, 1, 0])
    expect(call(answer, X, groups), expected, "the covariance", slips)
    wider = call(answer, np.c_[X, groups], groups)
    expect(wider, np.pad(expected, (0, 1)), "that of three columns")
    three_groups = call(answer, X, np.array([5, 2, 5, 2, 9, 9, 5]))
    pooled = [[2.166667, -1.083333], [-1.083333, 2.291667]]
    expect(three_groups, pooled, "the covariance of three groups labelled 2, 5 and 9")


@self_check("pca.power_method")
def power_method(answer: Answer) -> None:
    start = np.array([1.0, 2.0, 2.0])
    value, vector = pair(call(answer, lambda v: S @ v, start, 3), "the value, then the vector")
    vector = numbers(vector, (3,), "the vector (the second thing returned)")
    require(close(vector @ vector, 1), "The vector must have length 1.")
    expected, exact = [0.7160117, 0.6651706, 0.2118378], [0.8097123, 0.5664975, 0.1531228]
    slips = {
        "You took one step too few.": [0.6438488, 0.7218911, 0.2536374],
        "You took one step too many.": [0.7563862, 0.6265384, 0.1879615],
        "This is the exact eigenvector. Return the estimate after `steps` steps.": exact,
    }
    expect(vector * np.sign(vector[0]), expected, "the vector after three steps", slips)
    value_slips = {
        "The value is the length of Sv. The task asks for vᵀSv.": 4.665893,
        "The value belongs to the vector before the last. Compute it at the end.": 4.581652,
    }
    expect(value, 4.657279, "the value", value_slips)
    for p, steps in [(3, 300), (2000, 2)]:
        _long_run(answer, np.linspace(1e6, 3e6, p), steps)


def _long_run(answer: Answer, diagonal: np.ndarray, steps: int) -> None:
    products: list[None] = []

    def multiply(v: np.ndarray) -> np.ndarray:
        products.append(None)
        require(np.shape(v) == diagonal.shape, "Give `multiply` one vector, of shape (p,).")
        require(
            len(products) < 2000, "So many products would rebuild the matrix. A step needs one."
        )
        return diagonal * np.asarray(v)

    result = call(answer, multiply, np.ones(len(diagonal)), steps)
    require(
        close(np.linalg.norm(pair(result, "the value, then the vector")[1]), 1),
        "A long run overflows. Rescale the vector at every step, not only at the end.",
    )
    require(len(products) >= steps, "Take exactly `steps` steps, even if v has settled.")


@self_check("pca.deflate")
def deflate(answer: Answer) -> None:
    B = np.array([[5.0, 2.0], [2.0, 2.0]])
    value, vector = 6.0, np.array([2.0, 1.0]) / np.sqrt(5)
    deflated = call(answer, lambda v: B @ v, value, vector)
    require(callable(deflated), "Return a function of v, like `multiply` itself.")
    slips = {
        "The eigenvalue is missing from the part that you subtract.": [9.0, 7.0],
        "You added the component. Subtract it.": [23.0, 14.0],
        "φᵀv is a dot product, but you multiplied entry by entry.": [6.2, 4.4],
        "Nothing has been removed.": [11.0, 8.0],
    }
    expect(call(deflated, np.array([1.0, 3.0])), [-1.0, 2.0], "the deflated product", slips)
    twice = call(answer, deflated, 1.0, np.array([-1.0, 2.0]) / np.sqrt(5))
    expect(call(twice, np.array([1.0, 3.0])), [0, 0], "the product after a second deflation")

    p = 1500
    tracemalloc.stop()
    tracemalloc.start()
    try:
        call(call(answer, lambda v: 2 * v, 2.0, np.ones(p) / p**0.5), np.ones(p))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    require(peak < p * p, "You form a p × p matrix. Work out φᵀv first: it is a single number.")


@self_check("pca.reconstruct")
def reconstruct(answer: Answer) -> None:
    X = np.array([[11.0, 23.0, 28.0, 44.0], [8.0, 21.0, 33.0, 39.0], [13.0, 20.0, 31.0, 42.0]])
    expected = np.array(
        [[12.36, 22.32, 30.72, 42.64], [8.32, 19.28, 31.04, 40.76], [11.8, 21.68, 30.4, 41.76]]
    )
    got = numbers(call(answer, X, MEAN, LOADINGS), X.shape, "the reconstruction")
    require(not close(got + MEAN, expected), "Add the mean back at the end.")
    uncentred = np.array([9.96, 22.32, 23.92, 46.64])
    own_mean = [12.2, 22.56, 30.66667, 42.58667]
    slips = {
        "The rows are not centred: subtract the mean before you project.": uncentred,
        "The rows are not centred, although you add the mean at the end.": uncentred + MEAN,
        "You centred on these rows' own mean. Use the mean that is given.": own_mean,
    }
    expect(got[0], expected[0], "the first row", slips)
    expect(got, expected, "the reconstruction")
    expect(call(answer, ON_A_LINE, MEAN, LOADINGS[:, :1]), ON_A_LINE, "that from one component")


@self_check("pca.fill_in")
def fill_in(answer: Answer) -> None:
    x = np.array([13.0, np.nan, 29.0, 45.0])
    got = numbers(call(answer, x, MEAN, LOADINGS), (4,), "the completed row")
    expected = 23.52941
    slips = {
        "Add the mean back at the end.": expected - MEAN[1],
        "The gap holds the mean, so the measured entries have not been used.": MEAN[1],
        "The measured entries are not centred.": 43.52941,
        "You projected, which treats the gap as exactly average. With a row removed, the columns "
        "of Φ are not orthonormal: solve by least squares.": 22.4,
    }
    expect(got[1], expected, "the missing entry", slips)
    require(close(np.delete(got, 1), np.delete(x, 1)), "Keep the measured entries as they were.")
    gaps = np.where([True, False, True, False], np.nan, ON_A_LINE[0])
    expect(call(answer, gaps, MEAN, LOADINGS[:, :1]), ON_A_LINE[0], "a row with two gaps")
