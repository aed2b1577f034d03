"""Checks for the assignment on the New York Times music stories. They use made-up stories."""

import numpy as np

from mlcourse.classroom.probing import Answer, call, close, expect, numbers, pair, require
from mlcourse.classroom.verdicts import self_check

X = np.array(
    [
        [3.0, 0.0, 1.0, 0.0, 2.0],
        [0.0, 4.0, 0.0, 1.0, 1.0],
        [1.0, 1.0, 5.0, 0.0, 0.0],
        [2.0, 0.0, 0.0, 3.0, 1.0],
    ]
)
SCORES = np.array(
    [
        [-0.09445901, -1.898456, 1.565069],
        [-1.780416, 2.963459, 0.3324582],
        [3.742428, 0.5539976, -0.4998205],
        [-1.867552, -1.619001, -1.397707],
    ]
)


@self_check("nyt.select")
def select(answer: Answer) -> None:
    import pandas as pd  # here, so that the other checks load where there is only NumPy

    words = pd.DataFrame(
        {"viola": [0, 0.6, 0, 0], "the": 0.0, "oil": [1, 0, 0.6, 0], "hall": [0, 0.8, 0.8, 1]},
        index=[11, 12, 13, 14],
    )
    labels = pd.Series(["art", "music", "art", "music"], index=words.index, dtype="category")
    for label, rows, columns in [
        ("music", [12, 14], ["viola", "hall"]),
        ("art", [11, 13], ["oil", "hall"]),
    ]:
        got = call(answer, words, labels, label)
        require(isinstance(got, pd.DataFrame), "Return a DataFrame, so the words keep their names.")
        require(list(got.index) == rows, "Keep the rows with the label given, and their index.")
        require(
            got.shape[1] <= len(columns),
            "A word that none of the chosen stories uses is left. Choose the rows first.",
        )
        require(set(got.columns) == set(columns), "Keep every word that a chosen story uses.")
        expect(got[columns], words.loc[rows, columns], "the table of weights")


@self_check("nyt.variances")
def variances(answer: Answer) -> None:
    got, _ = pair(call(answer, X @ X.T), "the variances, then the scores")
    got = numbers(got, None, "the variances")
    require(got.shape != (4,), "Centred, n rows have only n − 1 components. Drop the last.")
    expected = np.array([6.890774, 5.104767, 1.587792])
    uncentred = np.array([11.43861, 6.202274, 5.104695])
    slips = {
        "You divided by n. Variances divide by n − 1.": expected * 3 / 4,
        "These are the eigenvalues themselves. Divide them by n − 1.": expected * 3,
        "G is not centred.": uncentred,
        "Put the largest first: np.linalg.eigh gives the smallest first.": expected[::-1],
        "You kept the smallest eigenvalues: np.linalg.eigh puts them first.": [0, *expected[:0:-1]],
    }
    expect(got, expected, "the variances", slips)


@self_check("nyt.scores")
def scores(answer: Answer) -> None:
    _, got = pair(call(answer, X @ X.T), "the variances, then the scores")
    got = numbers(got, SCORES.shape, "the scores")
    lengths = np.linalg.norm(SCORES, axis=0)
    slips = {
        "These are unit eigenvectors. Scale each by the root of its eigenvalue.": SCORES / lengths,
        "Scale each eigenvector by the square root of its eigenvalue.": SCORES * lengths,
        "Scale by the root of the eigenvalue, not of the variance.": SCORES / np.sqrt(3),
    }
    expect(_signed_like(got, SCORES), SCORES, "the scores (up to each column's sign)", slips)


def _signed_like(columns: np.ndarray, model: np.ndarray) -> np.ndarray:
    return columns * np.where((columns * model).sum(axis=0) < 0, -1, 1)


@self_check("nyt.word_loadings")
def word_loadings(answer: Answer) -> None:
    scores = SCORES[:, :2] * [1, -1]
    loadings = numbers(call(answer, X, scores), (5, 2), "the loadings")
    require(close((loadings**2).sum(axis=0), 1), "Each column of loadings must have length 1.")
    projected = (X - X.mean(axis=0)) @ loadings
    require(
        np.allclose(_signed_like(projected, scores), scores, atol=1e-4),
        "Projecting the centred stories on your loadings does not give the scores back.",
    )
    require(
        np.allclose(projected, scores, atol=1e-4),
        "A column's sign does not match the scores given, so its arrows would point backwards.",
    )
    numbers(call(answer, X, SCORES), (5, 3), "the loadings of three components")


@self_check("nyt.longest_arrows")
def longest_arrows(answer: Answer) -> None:
    loadings = np.array([[0.1, 0.0], [0.4, 0.4], [-0.7, 0.1], [0.0, -0.6], [0.5, 0.0], [0.3, 0.25]])
    slips = {
        "Put the longest first.": [1, 3, 2],
        "These are the shortest arrows.": [0, 5, 4],
        "You ranked by the first component alone.": [2, 4, 1],
        "You ranked by |a| + |b|. An arrow's length is √(a² + b²).": [1, 2, 3],
        "You ranked by signed values, but a negative loading counts as much.": [1, 5, 4],
    }
    expect(call(answer, loadings, 3), [2, 3, 1], "the row positions", slips)
    expect(call(answer, loadings, 1), [2], "the list of one position")


@self_check("nyt.components_needed")
def components_needed(answer: Answer) -> None:
    variances = np.array([8.0, 4.0, 2.0, 1.0, 1.0])
    slips = {
        "That is a position, counted from 0. The task asks for a count.": 2,
        "Divide by the total variance before you compare with the fraction.": 1,
    }
    expect(call(answer, variances, 0.8), 3, "the count", slips)
    slips = {"Reaching the fraction exactly is enough: use ≥, not >.": 3}
    expect(call(answer, variances, 0.75), 2, "the count", slips)
    for fraction, count in [(0.3, 1), (0.99, 5)]:
        expect(call(answer, variances, fraction), count, f"the count for a fraction of {fraction}")


@self_check("nyt.shuffle_words")
def shuffle_words(answer: Answer) -> None:
    # Rescaling a row keeps its ratios, and no two ratios of primes are equal.
    table = np.array([[2.0, 3, 5], [7, 11, 13], [17, 19, 23], [29, 31, 37], [41, 43, 47]])
    first, again, other = (
        numbers(call(answer, table, np.random.default_rng(seed)), table.shape, "the table")
        for seed in (1, 1, 2)
    )
    require(close((first**2).sum(axis=1), 1), "Rescale each row to length 1, after the shuffle.")
    triples = np.stack(np.meshgrid(*table.T, indexing="ij"), axis=-1).reshape(-1, 3)
    gaps = np.linalg.norm(np.cross(first[:, None], triples), axis=2)
    sources = np.array(np.unravel_index(gaps.argmin(axis=1), (5, 5, 5)))  # column × new row
    require(
        close(gaps.min(axis=1), 0) and (np.sort(sources) == np.arange(5)).all(),
        "Each column must keep its own values, each used once. Shuffle within columns.",
    )
    require(
        (sources != sources[0]).any(),
        "Every story still has its own words. Shuffle each column in a different order.",
    )
    require(
        close(first, again) and not close(first, other),
        "Draw your random numbers from the `rng` that is given.",
    )
