"""The output folder: what is stored about each student, so that a rerun can carry on."""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from filelock import FileLock, Timeout

from mlgrader.errors import ClassroomError
from mlgrader.files import write
from mlgrader.intake.notebooks import Output
from mlgrader.runner.protocol import CRASHED

FORMAT = 3


class Part(TypedDict):
    """A cell of a student's, or a check's output. It holds nothing of a hidden test."""

    is_code: bool
    source: str
    output: Output
    elsewhere: NotRequired[bool]  # it is not under the question, but may answer it


class Answer(TypedDict):
    """What a student gave for one question."""

    auto: float | None  # the marks, unless a person must give them
    outcome: str  # of the test, if there is one
    parts: list[Part]
    detail: str  # the hidden test's output, for the marker alone
    basis: str  # a person's mark holds for as long as this stays the same
    asked: NotRequired[str]  # the question in their copy, if it has since been replaced
    caution: NotRequired[str]  # for the marker: the answer calls what its task does not allow


@dataclass
class Record:
    """A student's file, and what came of it when it was last graded.

    `enclosures` has one list of names for each download that brought any, the latest last.
    """

    student: str
    lms_id: str = ""
    late: bool | None = None
    file: str = ""
    content: str = ""  # a digest of the notebook; empty if none could be read
    notes: list[str] = field(default_factory=list)
    order: list[float] = field(default_factory=list)  # the greater, the later it was sent
    modules: dict[str, str] = field(default_factory=dict)  # their own .py files, by path
    modules_order: list[float] = field(default_factory=list)  # as `order`, for the latest of them
    enclosures: list[list[str]] = field(default_factory=list)  # files that may hold answers
    reopenings: int = 0  # how often new enclosures have come since the student was first graded

    graded_content: str = ""
    graded_source: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # on the run, for the instructor
    limits_hit: list[float] = field(default_factory=list)  # the limits, if a cell met one
    lacked: list[str] = field(default_factory=list)  # libraries that it needed, and did not find
    unread_by: str = ""  # the version of Python that could not read a line which it needed
    timed_out: bool = False
    judged: dict[str, dict[str, Any]] = field(default_factory=dict)  # what each mark rests on

    @property
    def key(self) -> str:
        """A file name that is this student's alone, even where case is ignored."""
        safe = re.sub(r"[^\w-]+", "_", self.student)[:48]
        return safe if safe == self.student.lower() else f"{safe}-{digest(self.student)[:8]}"


@dataclass(frozen=True)
class Folder:
    """An output folder. `source` is a digest of the assignment that its grades are held to."""

    path: Path
    assignment: str
    source: str
    points: dict[str, float]
    wordings: list[str] = field(default_factory=list)  # of every version that it was graded with

    def records(self) -> Iterator[Record]:
        """In alphabetical order, and one at a time, since each holds a student's figures."""
        keys = (path.stem for path in (self.path / "records").glob("*.json"))
        return map(self.record, sorted(keys, key=str.casefold))

    def record(self, key: str) -> Record:
        return Record(**json.loads((self.path / "records" / f"{key}.json").read_bytes()))

    def save(self, record: Record) -> None:
        write(self.path / "records" / f"{record.key}.json", json.dumps(asdict(record)).encode())

    def is_current(self, record: Record) -> bool:
        return (record.graded_content, record.graded_source) == (record.content, self.source)

    def notebook(self, step: str, record: Record) -> Path:
        """Where the "submitted" notebook is kept."""
        return self.path / step / record.key / self.assignment / f"{self.assignment}.ipynb"

    def feedback(self, record: Record) -> Path:
        return self.path / "feedback" / f"{record.key}.html"

    def save_header(self) -> None:
        header = {"assignment": self.assignment, "source": self.source, "points": self.points}
        stored = {"format": FORMAT, **header, "wordings": self.wordings}
        write(self.path / "grading.json", json.dumps(stored).encode())


def crash_remarks(outcomes: dict[str, str]) -> list[str]:
    crashed = [name for name, outcome in outcomes.items() if outcome == CRASHED]
    return [f"Python ended, or met a limit, in {', '.join(crashed)}"] if crashed else []


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other commands out of the folder, and a new folder's marks out of git."""
    path.mkdir(parents=True, exist_ok=True)
    if not any(path.iterdir()):
        (path / ".gitignore").write_text("*\n")
    try:
        lock = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout:
        message = f"another `mlcourse grade` or `mlcourse mark` is using {path}. Stop it first."
        raise ClassroomError(message) from None
    with lock:
        yield


def digest(value: Any) -> str:
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()
