import numpy as np
from scipy import special, stats
from scipy.stats.contingency import odds_ratio as sample_ratio

from tests.questions.reading import numbers


def from_the_hessian(shown, r):
    return [r(np.linalg.inv(np.reshape(numbers(shown.text), (2, 2)))[1, 1]) ** 0.5]


def odds_ratio(shown, r):
    counts = np.array([row[1:] for row in shown.table()], int)
    ratio = sample_ratio(counts, kind="sample").statistic
    drug, placebo = map(r, counts[:, 0] / counts[:, 1])
    return drug / placebo, np.exp(r(np.log(ratio)) - r(1.96 * r(r((1 / counts).sum()) ** 0.5)))


def summary(shown, r):
    slope, se, *_ = numbers(shown.printed().splitlines()[-1])
    more, claim = shown.find("that # mm more multiply the odds by #. ")
    z = (slope - np.log(claim) / more) / se
    return (
        np.exp(more * r(slope + 1.96 * se)),
        "compatible" if abs(z) < 1.96 else "larger" if z > 0 else "smaller",
    )


def likelihood_ratio(shown, r):
    statistic, q = 2 * np.diff(numbers(shown.printed()))[0], shown.find("with # levels") - 1
    return (
        statistic,
        (
            f"On {q:g} degrees of freedom, region is "
            f"{'not ' * int(stats.chi2.sf(statistic, q) > 0.05)}sig"
        ),
    )


def profile(shown, r):
    lowest = min(d for _, d in shown.table())
    return [max(b for b, d in shown.table() if stats.chi2.sf(d - lowest, 1) > 0.05)]


def risk_interval(shown, r):
    return [special.expit(r(stats.norm(*numbers(shown.text)).ppf(0.975)))]


def two_reasons(shown, r):
    size, recovered = np.transpose([row[2:] for row in shown.table()]).reshape(2, 2, 2)
    treated, untreated = (r(special.logit(p)) for p in recovered.sum(axis=0) / size.sum(axis=0))
    if np.allclose(*(recovered / size), atol=0.01):
        return np.exp(treated - untreated), "Nothing"
    return (
        np.exp(treated - untreated),
        "no confounder" if np.linalg.matrix_rank(size) == 1 else "is a confounder",
    )
