"""The output folder: what is stored about each student, so that a rerun can carry on."""

import contextlib
import fcntl
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mlgrader.assignment import Assignment
from mlgrader.errors import ClassroomError

FORMAT = 1
OURS = ("grades.csv", "gradebook.db", "feedback", "records", "submitted", "autograded")


@dataclass
class Record:
    """A student's file, and what came of it when it was last graded."""

    student: str
    lms_id: str = ""
    late: bool | None = None
    file: str = ""
    content: str = ""  # a digest of the notebook; empty if none could be read
    notes: list[str] = field(default_factory=list)

    graded_content: str = ""
    graded_source: str = ""
    outcomes: dict[str, str] = field(default_factory=dict)  # by test
    limits_hit: list[float] = field(default_factory=list)  # the limits, if a cell met one
    timed_out: bool = False
    judged: dict[str, dict[str, Any]] = field(default_factory=dict)  # what each mark rests on
    shown: list[dict[str, Any]] = field(default_factory=list)  # the cells of the feedback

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
        """Where nbgrader looks for a "submitted" or an "autograded" notebook."""
        return self.path / step / record.key / self.assignment / f"{self.assignment}.ipynb"

    def feedback(self, record: Record) -> Path:
        return self.path / "feedback" / f"{record.key}.html"

    def save_header(self) -> None:
        header = {"assignment": self.assignment, "source": self.source, "points": self.points}
        write(self.path / "grading.json", json.dumps({"format": FORMAT} | header).encode())


def read_folder(path: Path) -> Folder:
    """A folder that ``mlcourse grade`` has written."""
    if not (path / "grading.json").is_file():
        raise ClassroomError(f"{path} holds no grades. Give the --out folder of `mlcourse grade`.")
    header = json.loads((path / "grading.json").read_bytes())
    if (found := header.pop("format", None)) != FORMAT:
        raise ClassroomError(
            f"{path} is in format {found}, and this mlcourse reads format {FORMAT}. "
            "Use the version that wrote it, or another --out."
        )
    return Folder(path, **header)


def folder_for(path: Path, assignment: Assignment) -> Folder:
    """The folder to grade into, unless that would overwrite something else."""
    if (path / "grading.json").exists():
        if (other := read_folder(path).assignment) != assignment.name:
            raise ClassroomError(f"{path} holds the grades of {other!r}. Choose another --out.")
    elif taken := [name for name in OURS if (path / name).exists()]:
        raise ClassroomError(f"{path / taken[0]} would be overwritten. Choose another --out.")
    cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in assignment.source.cells]
    data = [(str(f), digest((assignment.folder / f).read_bytes())) for f in assignment.files]
    return Folder(path, assignment.name, digest([cells, data]), assignment.points)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other commands out of the folder, and a new folder's marks out of git."""
    path.mkdir(parents=True, exist_ok=True)
    if not any(path.iterdir()):
        (path / ".gitignore").write_text("*\n")
    with open(path / ".lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"another `mlcourse grade` or `mlcourse mark` is using {path}. Stop it first."
            raise ClassroomError(message) from None
        yield


def write(path: Path, content: bytes) -> None:
    """Replace a file in one move, so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def digest(value: Any) -> str:
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()
