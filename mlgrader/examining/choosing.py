"""Which questions a lecturer's names mean, and which of them fill a paper of a given length."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from question_bank.catalogue import FOLDER, files, questions_in
from question_bank.model import Question

from mlgrader.errors import ClassroomError

PRIVATE = "assignments/questions"
SPARE_MINUTES = 5  # a paper may fall this far short of its length


def of_chapter(chapter: str, root: Path) -> list[Question]:
    """The book's questions on a chapter, and then the lecturer's own."""
    folders = [files(root / folder) for folder in (FOLDER, PRIVATE)]
    found = [q for folder in folders if chapter in folder for q in questions_in(folder[chapter])]
    if not found:
        known = ", ".join(sorted({name for folder in folders for name in folder} - {chapter}))
        raise ClassroomError(f"there are no questions on {chapter!r}. The chapters are: {known}.")
    for name, count in Counter(question.id for question in found).items():
        if count > 1:
            raise ClassroomError(f"the book has a question {name} too. Rename yours in {PRIVATE}.")
    return found


def named(names: Sequence[str], root: Path) -> list[Question]:
    """The questions of these chapters (newton), or with these IDs (newton/one_step), once each."""
    chosen: dict[str, Question] = {}
    for name in names:
        questions = of_chapter(name.partition("/")[0], root)
        matches = [question for question in questions if name in (question.chapter, question.id)]
        if not matches:
            raise ClassroomError(f"there is no question {name}. The choices are:{menu(questions)}")
        chosen |= {question.id: question for question in matches}
    return list(chosen.values())


def menu(questions: Sequence[Question]) -> str:
    return "".join(f"\n  {q.id} ({q.minutes} min): {q.title}" for q in questions)


def filling(names: Sequence[str], minutes: int, seed: int, root: Path) -> list[Question]:
    """Take the questions named by ID, then one from each chapter in turn while time allows."""
    pool = named(names, root)
    chosen = [question for question in pool if question.id in names]
    left = minutes - sum(question.minutes for question in chosen)
    if left < 0:
        raise ClassroomError(f"what you named takes {-left} minutes more than --minutes allows.")
    rng = random.Random(seed)
    chapters: dict[str, list[Question]] = {}
    for question in rng.sample(pool, len(pool)):
        if question not in chosen:
            chapters.setdefault(question.chapter, []).append(question)
    for turn in zip_longest(*chapters.values()):
        for question in filter(None, turn):
            if question.minutes <= left:
                chosen.append(question)
                left -= question.minutes
    if not chosen or (left > SPARE_MINUTES and len(chosen) == len(pool)):
        known = ", ".join(sorted({*files(root / FOLDER), *files(root / PRIVATE)}))
        raise ClassroomError(
            f"these questions cannot fill {minutes} minutes:{menu(pool)}\n"
            f"Change --minutes, or add --problems, or name more of the chapters: {known}."
        )
    return [question for question in pool if question in chosen]
