import numpy as np
from scipy import stats
from scipy.cluster.vq import kmeans2, vq
from scipy.spatial.distance import pdist

from tests.questions.reading import numbers


def sse(shown, r):
    clusters = (np.reshape(numbers(half), (-1, 2)) for half in shown.text.split("other"))
    return [sum(pdist(C, "sqeuclidean").sum() / len(C) for C in clusters)]


def one_round(shown, r):
    x, start = (np.array(numbers(half)) for half in shown.text.split("from"))
    centroids, _ = kmeans2(x, start, iter=1, minit="matrix")
    return centroids[1], vq(x, np.array([r(c) for c in centroids]))[0].sum()


def cost(shown, r):
    n, p, k, seconds, *job = numbers(shown.text)
    return [seconds * np.prod(job) / (n * p * k) / 60]


def plus_plus(shown, r):
    x, centroids = (np.array(numbers(half)) for half in shown.text.split("Plain"))
    weights = vq(x, centroids)[1] ** 2
    return weights[x == shown.find("point #?")] / weights.sum()


def restarts(shown, r):
    ends = numbers(shown.printed())
    return [stats.binom.sf(0, shown.find("best of # new"), r(ends.count(min(ends)) / len(ends)))]
