import re

import numpy as np
from scipy import stats

from tests.questions.reading import numbers


def one_row(shown, r):
    hers = [(numbers(date)[0], pounds) for _, who, date, pounds in shown.table() if who == 17]
    return sum(pounds for _, pounds in hers), 30 - max(day for day, pounds in hers if pounds > 0)


def category(shown, r):
    sd, a, b = shown.find("deviation is #. "), *shown.find("£# and £#. ")
    return (
        (r(np.log(b)) - r(np.log(a))) / sd,
        1 / r(stats.bernoulli(shown.find("the #% of") / 100).std()),
    )


def three_questions(shown, r):
    width, null, agreement, auc, rule = (row[1] for row in shown.table())
    holds = {"natural": width > null + 0.05, "stable": agreement > 0.8, "useful": auc > rule}
    return [claim for claim, held in holds.items() if not held]


def newcomer(shown, r):
    from scipy.cluster.vq import vq

    mean, sd, *centroids = np.array([row[1:] for row in shown.table()])
    z = (np.log(shown.find("bought # days ago, and has spent £#. ")) - mean) / sd
    j = "ABC".index(re.search(r"centroid of (\w)", shown.prompts[1])[1])
    return "ABC"[vq(z[None], np.array(centroids))[0][0]], np.exp(r((mean + sd * centroids[j])[1]))
