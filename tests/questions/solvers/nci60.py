import re

import numpy as np
from scipy import stats

from tests.questions.reading import numbers


def linkage_matrix(shown, r):
    clusters = [{i} for i in range(7)]
    for a, b, height, _ in np.reshape(numbers(shown.printed()), (6, 4)).astype(int):
        if height < shown.find("height #. "):
            clusters.append(clusters[a] | clusters[b])
    return [max(len(cluster) for cluster in clusters if shown.find("of line #, ") in cluster)]


def second_opinion(shown, r):
    return [min(shown.table(), key=lambda row: stats.entropy(row[1:]))[0]]


def heat_map(shown, r):
    means = np.reshape(numbers(shown.alt), (3, 4))
    row = "ABC".index(re.search(r"of (\w) ", shown.prompts[0])[1])
    return ["WXYZ"[abs(np.delete(means, row, axis=0) - means[row]).min(axis=0).argmax()]]
