import numpy as np

from tests.questions.reading import numbers


def square(shown):
    return np.reshape(numbers(shown.text), (2, 2))


def unturned(shown, r):
    offered = [(option, np.array(numbers(option))) for option in shown.options[0]]
    return [option for option, x in offered if np.linalg.matrix_rank([x, square(shown) @ x]) == 1]


def by_hand(shown, r):
    values, vectors = np.linalg.eig(square(shown))
    return values.real.max(), np.divide(*vectors.real[::-1, values.argmin()])


def rebuild(shown, r):
    *values, u, v = numbers(shown.text)[2:]
    u, v = (r(entry / np.hypot(u, v)) for entry in (u, v))
    E = np.array([[u, v], [v, -u]])
    A, squared = (E @ np.diag(np.power(values, k)) @ E.T for k in (1, 2))
    return A[0, 1], squared[0, 0]


def resists(shown, r):
    a, b = np.linalg.eigvals(square(shown))
    return ["shear" if abs(a - b) < 1e-4 else "rotation" if a.imag else "Yes"]


def power(shown, r):
    *_, before, last = numbers(shown.printed())[1::2]
    return [shown.find("eigenvalue is #. ") * r(last / before)]
