"""Decide whose each file is, and which of a student's files to grade."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mlgrader.answers import find_work
from mlgrader.archive import File
from mlgrader.assignment import Assignment
from mlgrader.errors import Unreadable

# "Full Name_1234_assignsubmission_file", then "_" or a folder's or file's name.
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
# "surnamefirst_LATE_1234_56789_file", where 56789 numbers the upload; or "…_1234_text.html".
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_|late_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d{0,19})_.|(?:text|link)\.html$)"
)
COPY = re.compile(r"(?: ?\((\d+)\)|-(?:Copy)?(\d+))$")
MAX_CANDIDATES = 20
MAX_WRAPPERS = 10


@dataclass(frozen=True)
class Sender:
    """What a file's name says. `student` is unique in the class."""

    student: str
    lms_id: str = ""
    late: bool | None = None
    upload: int = 0


@dataclass(frozen=True)
class Submission:
    """The file chosen for a student. There is no `content` if none could be read."""

    sender: Sender
    file: str
    content: bytes | None
    notes: list[str] = field(default_factory=list)


def collect(files: list[File], assignment: Assignment) -> Iterator[Submission]:
    """One submission for each student who has any file in the download."""
    by_student = defaultdict(list)
    for sender, file in identify(files, assignment.name):
        by_student[sender.student].append((sender, file))
    for sent in by_student.values():
        yield _choose(sent, assignment)


def identify(files: list[File], name: str, depth: int = 0) -> Iterator[tuple[Sender, File]]:
    """Each entry of the download is one student's, unless it is a folder that wraps a class."""
    entries = defaultdict(list)
    for file in files:
        entries[file.parts[depth]].append(file)
    senders = _senders(entries)
    children = {
        entry: {file.parts[depth + 1] for file in inside}
        for entry, inside in entries.items()
        if all(len(file.parts) > depth + 1 for file in inside)
    }
    alone = len(children) == 1 and not any(entry.endswith(".ipynb") for entry in entries)
    for entry, inside in entries.items():
        if entry in children and entry not in senders and depth < MAX_WRAPPERS:
            classmates = {sender.lms_id for sender in _senders(children[entry]).values()}
            is_own = any(COPY.sub("", _stem(child)) == name for child in children[entry])
            if len(classmates) > 1 or (alone and not is_own):
                yield from identify(inside, name, depth + 1)
                continue
        is_plain_folder = entry in children and not entry.lower().endswith(".zip")
        sender = senders.get(entry, Sender(entry if is_plain_folder else _stem(entry)))
        yield from ((sender, file) for file in inside)


def _senders(entries: Collection[str]) -> dict[str, Sender]:
    """The entries that an LMS named. Uploads never share a number, as dated files would."""
    senders = {entry: sender for entry in entries if (sender := _from_lms(entry))}
    uses = Counter(sender for sender, _ in {(s, _stem(entry)) for entry, s in senders.items()})
    return {entry: s for entry, s in senders.items() if not s.upload or uses[s] == 1}


def _stem(entry: str) -> str:
    return PurePosixPath(entry).stem


def _from_lms(entry: str) -> Sender | None:
    if match := MOODLE.match(entry):
        return Sender("_".join(filter(None, match.group("name", "id"))), match["id"] or "")
    if match := CANVAS.match(entry):
        student = "_".join(filter(None, match.group("name", "id")))
        return Sender(student, match["id"], bool(match["late"]), int(match["upload"] or 0))
    return None


def _choose(sent: list[tuple[Sender, File]], assignment: Assignment) -> Submission:
    """The latest notebook that is this assignment and has been worked on."""
    sent = sorted(sent, key=lambda pair: _lateness(*pair), reverse=True)
    # Some systems add ".json" or ".txt" to a notebook's name.
    notebooks = [p for p in sent if ".ipynb" in p[1].parts[-1].lower() or p[1].problem]
    usable, notes = [], []
    for sender, file in notebooks[:MAX_CANDIDATES]:
        try:
            content = file.read()
            work = find_work(content, assignment)
        except Unreadable as error:
            notes.append(f"{file.parts[-1]} {error}")
        else:
            usable.append((bool(work.answers or work.added), sender, file, content))
    if not usable:
        sender, file = (notebooks or sent)[0]
        return Submission(sender, "/".join(file.parts), None, notes or ["no notebook was sent"])
    _, sender, file, content = max(usable, key=lambda found: found[0])
    notes += [f"also sent {other.parts[-1]}" for _, _, other, _ in usable if other is not file]
    return Submission(sender, "/".join(file.parts), content, notes)


def _lateness(sender: Sender, file: File) -> tuple:
    copy = COPY.search(_stem(file.parts[-1]))
    return sender.upload, int((copy[1] or copy[2])[:20]) if copy else 0, file.modified
