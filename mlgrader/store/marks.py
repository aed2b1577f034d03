"""The marks and comments that people give: one small file for each student, in ``marks/``."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from mlgrader.files import write
from mlgrader.store.records import Answer, Folder, Record, digest


@dataclass(frozen=True)
class Mark:
    """A marker's word on one answer. Without a `score`, the automatic one stands.

    `ticks` gives the marks earned for lines of the scheme. `basis` is the answer's when it was
    marked: the score, the ticks and the comment hold for that work alone. `by` is an assistant's
    name, and `at` is the time, in milliseconds.
    """

    score: float | None = None
    comment: str = ""
    ticks: dict[str, float] = field(default_factory=dict)
    basis: str = ""
    by: str = ""
    at: int = 0


class Given(NamedTuple):
    """The assistant who was sent an answer, and the basis that the answer then had."""

    assistant: str
    basis: str


def read_marks(folder: Folder, key: str) -> dict[str, Mark]:
    """A student's marks by question, with those of any question that has since been removed."""
    path = _path(folder, key)
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    return {name: Mark(**fields) for name, fields in stored.items()}


def save_mark(folder: Folder, key: str, question: str, mark: Mark) -> None:
    save_marks(folder, key, read_marks(folder, key) | {question: mark})


def save_marks(folder: Folder, key: str, marks: dict[str, Mark]) -> None:
    stored = {name: asdict(mark) for name, mark in marks.items()}
    write(_path(folder, key), json.dumps(stored, indent=1).encode())


def standing(answer: Answer, mark: Mark) -> Mark:
    """The mark, or a blank one if it was given to work that has since changed."""
    return mark if mark.basis == answer["basis"] else Mark()


def score_of(answer: Answer, mark: Mark) -> float | None:
    """The marks that count. None if a person has yet to mark the answer, or to look again."""
    if mark.score is None:
        return answer["auto"]
    return mark.score if mark.basis == answer["basis"] else None


def is_graded(record: Record, folder: Folder) -> bool:
    """Whether the student has answers that can be marked."""
    return bool(record.content) and folder.is_current(record)


def class_id(folder: Folder) -> str:
    """A random word that ties assistants' files to this folder. It is drawn on first use."""
    if not (stamp := folder.path / "marks" / "class.id").exists():
        write(stamp, secrets.token_hex(8).encode())
    return stamp.read_text()


def script_code(folder: Folder, key: str) -> str:
    """What a marker sees in place of a student's name."""
    return digest([class_id(folder), key])[:16]


def read_given(folder: Folder) -> dict[tuple[str, str], Given]:
    """The answers that were sent to assistants and have not come back, by script and question."""
    path = folder.path / "marks" / "shared.list"
    rows = json.loads(path.read_bytes()) if path.exists() else []
    return {(script, question): Given(*rest) for script, question, *rest in rows}


def save_given(folder: Folder, given: dict[tuple[str, str], Given]) -> None:
    rows = [(*answer, *to) for answer, to in given.items()]
    write(folder.path / "marks" / "shared.list", json.dumps(rows).encode())


def _path(folder: Folder, key: str) -> Path:
    return folder.path / "marks" / f"{key}.json"
