import numpy as np
from sklearn.cluster import DBSCAN

from tests.questions.reading import numbers


def kinds(shown, r):
    *x, eps, m = numbers(shown.text)
    fit = DBSCAN(eps, min_samples=int(m)).fit(np.array(x)[:, None])
    return len(fit.core_sample_indices_), np.sum(fit.labels_ < 0)


def radius(shown, r):
    knee = shown.find("about #, ")
    return [min(shown.table(), key=lambda row: abs(np.log(row[1] / knee)))[0] + ":"]


def cost(shown, r):
    seconds, n, _ = numbers(shown.text)
    return [seconds / 60 * (shown.find("on # such") / n) ** 2]


def which_method(shown, r):
    needs = {
        "squared distances": "k-means",
        "how sure": "mixture",
        "subfamilies": "Hier",
        "strays": "DBSCAN",
    }
    return [method for need, method in needs.items() if need in shown.text]
