import numpy as np
from scipy import stats

from tests.questions.reading import numbers


def scaling(shown, r):
    names, sds = zip(*shown.table(), strict=True)
    same_unit = len({name.split("(")[1] for name in names}) == 1
    (asked,) = (sd for name, sd in shown.table() if name in shown.prompts[0])
    verdict = "Yes" if not same_unit else "No:" if max(sds) > 2 * min(sds) else "hardly"
    return (asked / np.linalg.norm(sds)) ** 2, verdict


def scree(shown, r):
    pve = numbers(shown.alt)
    m = np.argmin(-np.diff(np.log(pve[:4]))) + 1
    return next(k for k in range(9) if sum(pve[:k]) >= shown.find("least #%")), f"PC{m} and"


def reconstruction(shown, r):
    z, phi = shown.find("scores are $(#, #)"), shown.find("PC2 are $(#, #)")
    return [
        stats.norm(*shown.find("mean # kg and the standard deviation # kg")).ppf(
            stats.norm.cdf(r(np.dot(z, phi)))
        )
    ]


def regression(shown, r):
    rows = shown.table()
    return min(rows, key=lambda row: row[3])[0], sum(gamma * phi for _, gamma, phi, _ in rows[:2])
