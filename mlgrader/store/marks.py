"""The marks and comments that people give: one small file for each student, in ``marks/``."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mlgrader.files import write
from mlgrader.store import format1
from mlgrader.store.records import Answer, Folder, Record


@dataclass(frozen=True)
class Mark:
    """A marker's word on one answer. Without a `score`, the automatic one stands.

    `ticks` gives the marks earned for lines of the scheme. `basis` is the answer's when it was
    marked, `by` is an assistant's name, and `at` is the time, in milliseconds.
    """

    score: float | None = None
    comment: str = ""
    ticks: dict[str, float] = field(default_factory=dict)
    basis: str = ""
    by: str = ""
    at: int = 0


def read_marks(folder: Folder, key: str) -> dict[str, Mark]:
    """A student's marks by question, with those of any question that has since been removed."""
    path = _path(folder, key)
    stored = json.loads(path.read_bytes()) if path.exists() else format1.marks(folder.path, key)
    return {name: Mark(**fields) for name, fields in stored.items()}


def save_mark(folder: Folder, key: str, question: str, mark: Mark) -> None:
    marks = read_marks(folder, key) | {question: mark}
    stored = {name: asdict(mark) for name, mark in marks.items()}
    write(_path(folder, key), json.dumps(stored, indent=1).encode())


def score_of(answer: Answer, mark: Mark) -> float | None:
    """The marks that count. None if a person has yet to mark the answer, or to look again."""
    if mark.score is None:
        return answer["auto"]
    return mark.score if mark.basis == answer["basis"] else None


def is_graded(record: Record, folder: Folder) -> bool:
    """Whether the student has answers that can be marked."""
    return bool(record.content) and folder.is_current(record)


def _path(folder: Folder, key: str) -> Path:
    return folder.path / "marks" / f"{key}.json"
