import numpy as np
from scipy import special

from tests.questions.reading import numbers


def columns(shown, r):
    from sklearn.preprocessing import SplineTransformer

    spline = SplineTransformer(int(shown.find("n_knots=#"))).fit([[0], [1]])
    before, after = shown.find("from €# to €#?")
    change = shown.find("coefficient is #. ") * (r(np.log(after)) - r(np.log(before)))
    return (
        sum(shown.find("has # levels, `education` has #, ")) + spline.n_features_out_ + 1,
        np.exp(change),
    )


def monday(shown, r):
    if "occupation" not in shown.text:
        return ["An input"]
    return [
        "same people"
        if "eight" in shown.text
        else "future"
        if "random" in shown.text
        else "Nothing"
    ]


def budget(shown, r):
    wins, _, _, low, high = numbers(shown.printed())
    verdict = "cannot" if low < 0 < high else "The model" if low > 0 else "rule"
    return 100 * r(wins / shown.find("afford #")) / shown.find("clients, #%"), verdict


def as_a_risk(shown, r):
    ratio, percent = numbers(shown.text)
    return [100 * special.expit(r(special.logit(percent / 100)) + r(np.log(ratio))) - percent]
