"""Find the questions in a folder that has one file to a chapter."""

import runpy
from functools import cache
from pathlib import Path

from .model import Question

FOLDER = "book/questions"


def files(folder: Path) -> dict[str, Path]:
    """Return each chapter's file, by the chapter's name: kmeans_practice.py is kmeans-practice."""
    return {path.stem.replace("_", "-"): path for path in sorted(folder.glob("[!_.]*.py"))}


@cache
def questions_in(path: Path) -> list[Question]:
    """Return a file's questions, in the order in which they are written."""
    return [value for value in runpy.run_path(str(path)).values() if isinstance(value, Question)]


def all_questions(folder: Path) -> list[Question]:
    return [question for path in files(folder).values() for question in questions_in(path)]
