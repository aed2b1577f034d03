import numpy as np

from tests.questions.reading import numbers


def tf_idf(shown, r):
    _, violin, gallery = (
        c * r(np.log(shown.find("of # stories") / d)) for _, c, d in shown.table()
    )
    return [np.cos(np.arctan2(gallery, violin))]


def wide(shown, r):
    n, _, _, first = numbers(shown.text)
    rank = round(np.trace(np.eye(int(n)) - 1 / n))
    return rank, first / r(100 / rank)


def subject(shown, r):
    return [min(shown.table(), key=lambda row: row[2] * (1 - row[2]))[0]]
