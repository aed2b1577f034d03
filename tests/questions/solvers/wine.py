import numpy as np
from sklearn.metrics import adjusted_rand_score

from tests.questions.reading import numbers


def units(shown, r):
    first, second, sds = np.array([row[1:] for row in shown.table()])
    return [np.sin(np.arctan2(*map(r, ((first - second) / sds)[::-1]))) ** 2]


def against_a_null(shown, r):
    beaten = sum(shown.find("width of #. ") > highest for _, _, highest in shown.table())
    return [["normal", "Skew", "evidence"][beaten]]


def centroid(shown, r):
    row = shown.printed().splitlines()[-3:][int(shown.find("cluster #?"))]
    return [np.polyval(shown.find("mean # and the standard deviation #. ")[::-1], numbers(row)[-1])]


def rand_index(shown, r):
    counts = [int(n) for row in shown.table() for n in row[1:]]
    return [adjusted_rand_score(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts))]
