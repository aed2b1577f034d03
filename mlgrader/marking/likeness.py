"""Find written answers that are nearly the same."""

import re
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mlgrader.returning.rendering import MATHEMATICS

ALIKE = 0.8
MIN_WORDS = 15
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")  # Chinese and Japanese have no spaces


def alike(answers: dict[str, str], question: str) -> list[tuple[float, list[str]]]:
    """Sets of students whose answers share most of their phrases, with the highest share in each.

    A phrase is two words in a row. Those of the question do not count. Nor does an answer with
    few words outside its mathematics and code, since right ones are bound to be alike.
    """
    asked = phrases(question)
    own = {student: phrases(text) - asked for student, text in answers.items()}
    prose = {student: phrases(MATHEMATICS.sub(" ", text)) for student, text in answers.items()}
    students = [student for student in answers if len(prose[student] - asked) >= MIN_WORDS - 1]
    if len(students) < 2:
        return []
    numbers: dict[tuple[str, str], int] = {}
    used = [
        (row, numbers.setdefault(phrase, len(numbers)))
        for row, student in enumerate(students)
        for phrase in own[student]
    ]
    uses = csr_array((np.ones(len(used)), np.transpose(used)))
    common = (uses @ uses.T).toarray()
    shares = 2 * common / np.add.outer(common.diagonal(), common.diagonal())  # Dice's coefficient
    np.fill_diagonal(shares, 0)
    _, labels = connected_components(shares >= ALIKE)
    sets = (np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1))
    return sorted(((shares[s].max(), [students[row] for row in s]) for s in sets), reverse=True)


def phrases(text: str) -> set[tuple[str, str]]:
    return set(pairwise(WORD.findall(text.casefold())))
