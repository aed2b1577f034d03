import itertools

import numpy as np

from tests.questions.reading import numbers


def sparse_step(shown, r):
    S = np.reshape(numbers(shown.text)[-16:], (4, 4))
    v = S @ shown.find("(#, #, #, #)")
    pair = list(max(itertools.combinations(range(4), 2), key=lambda J: np.linalg.norm(v[list(J)])))
    psi = np.array([r(x) for x in v[pair] / np.linalg.norm(v[pair])])
    return [psi @ S[np.ix_(pair, pair)] @ psi]


def kernel(shown, r):
    a, b = np.reshape(numbers(shown.text)[:6], (3, 2)).T
    F = np.column_stack([a * a, b * b, 2**0.5 * a * b, 2**0.5 * a, 2**0.5 * b])
    F = F - F.mean(axis=0)
    return [F[0] @ F[1]]


def mixtures(shown, r):
    variance, score = shown.find("variance #. A row scores # on")
    (k1, k2), a2 = shown.find("are $#$ and $#$"), shown.find(r"y = \sqrt{#}")
    return (
        score / r(variance**0.5),
        a2**2 * (k1 + 3) + 6 * a2 * (1 - a2) + (1 - a2) ** 2 * (k2 + 3) - 3,
    )


def limits(shown, r):
    if "kernel" in shown.text:
        return ["memory" if 8 * shown.find("on # rows") ** 2 > 16e9 else "None"]
    return ["cannot tell" if "ICA" in shown.text else "local"]
