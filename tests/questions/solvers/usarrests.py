import numpy as np

from tests.questions.reading import numbers


def biplot(shown, r):
    u, v = shown.find(" are (#, #)")
    return [
        max("ABCD", key=lambda name: (complex(*shown.find(f"{name} (#, #)")) / complex(u, v)).real)
    ]


def naming(shown, r):
    rows = [numbers(line) for line in shown.printed().splitlines()[1:]]
    algebra, physics, french, _ = np.array(rows)[:, int(shown.find("for PC#?")) - 1] > 0
    z = shown.find("(#, #, #, #)")
    name = "Algebra" if algebra != physics else "Sciences" if algebra != french else "Overall"
    return name, r(np.linalg.norm(z[:2]) / np.linalg.norm(z)) ** 2


def one_error(shown, r):
    rows = np.array([numbers(line) for line in shown.printed().splitlines()[-4:]])
    return [
        "Nothing" if all(abs(rows[:, m] @ rows[:, m + 2]) > 0.97 for m in (0, 1)) else "artefact"
    ]
