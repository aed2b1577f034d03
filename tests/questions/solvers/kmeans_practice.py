import itertools
import re

import numpy as np
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics import silhouette_samples

from tests.questions.reading import numbers


def silhouette(shown, r):
    x = np.array(numbers(shown.text))
    return silhouette_samples(x[:, None], [0, 0, 1, 1, 1, 2, 2])[x == shown.find("point #?")]


def elbow(shown, r):
    bends = np.diff(np.log(numbers(shown.alt)), 2)
    return [f"k = {bends.argmax() + 2}" if bends.max() > 0.15 else "No elbow"]


def cheapest_merge(shown, r):
    clusters = [np.tile(numbers(centroid), (int(n), 1)) for _, n, centroid in shown.table()]
    merged = (np.vstack(pair) for pair in itertools.combinations(clusters, 2))
    return [min(len(C) * C.var(axis=0).sum() for C in merged)]


def cosine(shown, r):
    first, *others = (row[1:] for row in shown.table())
    return [min(distance.cosine(first, other) for other in others)]


def failure(shown, r):
    run, truth = numbers(shown.text)
    return ["bad start" if run > truth else "long" if "stripes" in shown.alt else "wider"]


def responsibility(shown, r):
    terms = [w * r(stats.norm.pdf(shown.find("x = #"), m, s)) for _, w, m, s in shown.table()]
    return [terms[0] / sum(terms)]


def bic(shown, r):
    from sklearn.mixture import GaussianMixture

    k, n, p, fit = map(int, numbers(shown.text))
    mixture = GaussianMixture(k, covariance_type=re.search('"(.*)"', shown.text)[1])
    mixture.means_ = np.zeros((k, p))
    return [-2 * fit + mixture._n_parameters() * r(np.log(n))]


def photograph(shown, r):
    width, height, k = map(int, numbers(shown.text))
    return [len(np.packbits(np.zeros(width * height * (k - 1).bit_length(), bool))) + 3 * k]
