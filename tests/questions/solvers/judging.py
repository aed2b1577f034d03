import numpy as np
from scipy import optimize, stats
from sklearn.metrics import recall_score, roc_auc_score

from tests.questions.reading import numbers


def confusion(shown, r):
    counts, cost = [n for row in shown.table() for n in row[1:]], shown.find("as # false")
    return (
        recall_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=counts),
        optimize.brentq(lambda p: cost * p - (1 - p), 0, 1),
    )


def roc_costs(shown, r):
    ill, (alarm, miss) = (
        shown.find("screened, # are"),
        shown.find("costs £#, and a miss costs £#. "),
    )
    costs = {}
    for name in "ABCD":
        f, t = shown.find(name + " (#, #)")
        costs[name] = alarm * f * (1000 - ill) + miss * (ill - t * ill)
    return [min(costs, key=costs.get)]


def area(shown, r):
    yes, no = map(numbers, shown.text.split("negative"))
    return [roc_auc_score([1] * len(yes) + [0] * len(no), yes + no)]


def calibration(shown, r):
    gap = np.diff(np.reshape(numbers(shown.alt), (2, 5)), axis=0)[0]
    if abs(gap).max() < 0.05:
        return ["face value"]
    return ["too high" if gap.max() < 0 else "extreme" if gap[1] > 0 else "close to"]


def spread(shown, r):
    _, ill, caught = numbers(shown.text)
    return [1.96 * r(stats.binom(ill, r(caught / ill)).std() / ill)]
