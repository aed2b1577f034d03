import numpy as np

from tests.questions.reading import numbers


def table_with(shown, n):
    """Rows whose covariance matrix is exactly the one shown."""
    Z = np.random.default_rng(0).normal(size=(n, 2))
    Q = np.linalg.qr(Z - Z.mean(axis=0))[0]
    return (n - 1) ** 0.5 * Q @ np.linalg.cholesky(np.reshape(numbers(shown.text)[-4:], (2, 2))).T


def along(shown, r):
    direction = np.array(shown.find("of $(#, #)"))
    unit = [r(entry) for entry in direction / np.hypot(*direction)]
    return [np.var(table_with(shown, 9) @ unit, ddof=1)]


def kept_and_lost(shown, r):
    X = table_with(shown, int(shown.find("of # rows")))
    first, second = np.linalg.svd(X)[2]
    return np.var(X @ first, ddof=1), (len(X) - 1) * r(np.var(X @ second, ddof=1))


def from_the_svd(shown, r):
    s, *Vt = np.reshape(numbers(shown.printed().split("s:")[1]), (4, 3))
    return (
        r(s[1] / (shown.find("of # people") - 1)) * s[1],
        (np.array(Vt) @ shown.find("(#, #, #)"))[1],
    )


def solver(shown, r):
    from sklearn.decomposition import PCA

    n, p = map(int, shown.find("to # rows and # columns"))
    pca = PCA().fit(np.eye(n, p))
    squared = 10.0 ** (2 * shown.find("10^{#}"))
    return [
        "SVD"
        if pca._fit_svd_solver == "full"
        else "lost"
        if 1 + squared == 1
        else "matrix, and the variance"
    ]
