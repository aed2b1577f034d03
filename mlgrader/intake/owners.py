"""Decide whose each file is, and which of a student's files to grade."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from mlgrader.errors import ClassroomError, Unreadable
from mlgrader.intake.answers import Work, find_work
from mlgrader.intake.archive import File
from mlgrader.intake.senders import Sender, is_receipt, read_senders
from mlgrader.publishing.assignment import Assignment

COPY = re.compile(r"(?: ?\((\d+)\)|-(?:Copy)?(\d+))$")
SAME_TIME = 120  # seconds: files that were zipped or uploaded together have dates this close
MAX_CANDIDATES = 20
MAX_WRAPPERS = 10


@dataclass(frozen=True)
class Submission:
    """The file chosen for a student, and the `others`. `content` is None if none can be read."""

    sender: Sender
    file: str
    content: bytes | None
    notes: list[str] = field(default_factory=list)
    others: list[File] = field(default_factory=list)
    modified: float = 0


class _Candidate(NamedTuple):
    """A notebook that is this assignment."""

    sender: Sender
    file: File
    content: bytes
    work: Work


def collect(
    files: list[File], assignment: Assignment, known: Collection[str] = ()
) -> Iterator[Submission]:
    """One submission for each student who has any file. `known` names those graded before."""
    by_student = defaultdict(list)
    for sender, file in identify(files, assignment.name, known):
        by_student[sender.student].append((sender, file))
    return (_choose(sent, assignment) for sent in by_student.values())


def identify(
    files: list[File], name: str, known: Collection[str], depth: int = 0
) -> Iterator[tuple[Sender, File]]:
    """Each entry of the download is one student's, unless it is a folder that wraps a class."""
    entries = defaultdict(list)
    for file in files:
        entries[file.parts[depth]].append(file)
    senders = read_senders(entries)
    if any(sender.system == "brightspace" for sender in senders.values()):
        entries.pop("index.html", None)  # Brightspace's list of the files is nobody's work
    children = {
        entry: {file.parts[depth + 1] for file in inside}
        for entry, inside in entries.items()
        if all(len(file.parts) > depth + 1 for file in inside)
    }
    alone = len(children) == 1 and not any(entry.endswith(".ipynb") for entry in entries)
    for entry, inside in entries.items():
        is_plain_folder = entry in children and not entry.lower().endswith(".zip")
        sender = senders.get(entry, Sender(entry if is_plain_folder else _stem(entry)))
        if entry in children and entry not in senders and depth < MAX_WRAPPERS:
            classmates = {one.student for one in read_senders(children[entry]).values()}
            is_own = any(COPY.sub("", _stem(child)) == name for child in children[entry])
            is_own |= not classmates and not any(map(_is_notebook, inside))
            if len(classmates) > 1 or (alone and not is_own):
                as_class = list(identify(inside, name, known, depth + 1))
                if _is_class(sender.student, as_class, name, known):
                    yield from as_class
                    continue
        yield from ((sender, file) for file in inside)


def _is_class(
    folder: str, as_class: list[tuple[Sender, File]], name: str, known: Collection[str]
) -> bool:
    """Whether a lone folder holds a class, or is one student's. Refuse if it could be either."""
    if any(sender.system for sender, _ in as_class):
        return True
    authors = sorted({sender.student for sender, file in as_class if _is_notebook(file)})
    if authors == [folder]:
        return False
    fits_class = len(authors) > 1 or any(author in known for author in authors)
    if fits_class != (folder in known):
        return fits_class
    raise ClassroomError(
        f"{folder!r} may be a student, or a folder of students such as {authors[0]!r}. For a "
        f"student, put the notebook directly inside it as {name}.ipynb. For a folder of students, "
        "grade that folder itself. Nothing was graded."
    )


def _stem(entry: str) -> str:
    return PurePosixPath(entry).stem


def _is_notebook(file: File) -> bool:
    """Some systems add ".json" or ".txt" to a notebook's name."""
    return ".ipynb" in file.parts[-1].lower()


def _choose(sent: list[tuple[Sender, File]], assignment: Assignment) -> Submission:
    """The latest notebook that is this assignment and has been worked on."""
    sent = sorted(sent, key=_lateness, reverse=True)
    notebooks = [pair for pair in sent if _is_notebook(pair[1]) or pair[1].problem]
    usable, notes = [], []
    for sender, file in notebooks[:MAX_CANDIDATES]:
        try:
            content = file.read()
            work = find_work(content, assignment)
        except Unreadable as error:
            notes.append(f"{file.parts[-1]} {error}")
        else:
            usable.append(_Candidate(sender, file, content, work))
    if usable:
        (sender, chosen, notebook, _), *rivals = _latest(usable)
        if rivals:
            names = " or ".join(rival.file.parts[-1] for rival in rivals)
            notes.append(f"{chosen.parts[-1]} was graded, but no date shows it newer than {names}")
    else:
        (sender, chosen), notebook = (notebooks or sent)[0], None
        notes = notes or ["no notebook was sent"]
    others = [
        file
        for _, file in sent
        if not (usable and file is chosen) and not is_receipt(file.parts[-1])
    ]
    return Submission(sender, "/".join(chosen.parts), notebook, notes, others, chosen.modified)


def _latest(usable: list[_Candidate]) -> list[_Candidate]:
    """The notebook to grade, and then any with other answers that may be as new.

    `usable` has the latest first. Where dates cannot tell, the fullest is taken, and then the
    name decides: a browser's "(2)" is a later file, and Jupyter's "-Copy1" is a backup.
    """
    usable = [one for one in usable if one.work.touched] or usable
    upload, modified = usable[0].sender.upload, usable[0].file.modified
    close = [
        one
        for one in usable
        if one.sender.upload == upload and modified - one.file.modified <= SAME_TIME
    ]

    def promise(one: _Candidate) -> tuple:
        stem = _stem(one.file.parts[-1])
        return len(one.work.answers), "-Copy" not in stem, _copy_number(stem)

    def text(one: _Candidate) -> list[str]:
        return [cell.source for cell in one.work.cells]

    best = max(close, key=promise)
    return [best, *(one for one in close if text(one) != text(best))]


def _lateness(sent: tuple[Sender, File]) -> tuple:
    sender, file = sent
    return sender.upload, file.modified, _copy_number(_stem(file.parts[-1]))


def _copy_number(stem: str) -> int:
    copy = COPY.search(stem)
    return int((copy[1] or copy[2])[:20]) if copy else 0
