import numpy as np

from tests.questions.reading import numbers


def checking(shown, r):
    S = np.reshape(numbers(shown.printed()), (3, 3))
    if np.count_nonzero(np.triu(S, 1)):
        return ["rows"]
    return [
        "standardise" if abs(np.trace(S) - 3) > 0.1 else "order" if S[0, 0] < S[2, 2] else "Nothing"
    ]


def classifier(shown, r):
    counts = np.array([row[1:] for row in shown.table()])
    accuracy = r(np.trace(counts) / counts.sum())
    return [100 * (max(accuracy, 1 - accuracy) - r(counts.sum(axis=1).max() / counts.sum()))]


def meaning(shown, r):
    _, _, gaps, partial = (abs(row[1]) for row in shown.table())
    return ["fault" if gaps > 0.5 else "differs" if partial > 0.5 else "The length"]
