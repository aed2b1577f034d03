import re

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial import distance

from tests.questions.reading import numbers


def next_merge(shown, r):
    D = distance.squareform(np.array([row[1:] for row in shown.table()]))
    return [linkage(D, shown.prompts[0].split()[1])[2, 2]]


def inversion(shown, r):
    return np.diff(linkage(np.reshape(numbers(shown.text), (3, 2)), "centroid")[:, 2])


def tree(shown, r):
    merges = re.findall(
        r"at ([\d.]+), ([\w ]+) with ([\w ]+)", shown.alt.replace("the cluster of ", "")
    )
    state = re.search(r"closest to (.*)\?", shown.prompts[1])[1]
    clusters, met = {}, []
    for _, a, b in merges:
        clusters[a] = clusters.get(a, {a}) | clusters.pop(b, {b})
        met += [name for name in shown.options[1] if {state, name} <= clusters[a]]
    return 1 + sum(float(height) > shown.find("height # give") for height, *_ in merges), met[0]


def correlation(shown, r):
    return [distance.correlation(*(row[1:] for row in shown.table()))]
