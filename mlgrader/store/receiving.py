"""Take a download's submissions into the folder. The newest notebook stays, and none is lost."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from mlgrader.errors import Unreadable
from mlgrader.files import write
from mlgrader.intake.answers import find_work
from mlgrader.intake.modules import own_modules
from mlgrader.intake.owners import Submission
from mlgrader.intake.senders import Sender, own_name, sender_of
from mlgrader.publishing.assignment import Assignment
from mlgrader.store.records import Folder, Record, digest
from mlgrader.store.uploads import keep_files, possible_answers


def receive(
    submissions: Iterable[Submission], downloaded: float, folder: Folder, assignment: Assignment
) -> None:
    """Store what each student sent. Those who are not in this download stay as they are."""
    known = {sign: record.key for record in folder.records() for sign in _signs(record)}
    for submission in submissions:
        record = Record(submission.sender.student, file=submission.file)
        if key := next(filter(None, map(known.get, _signs(record, submission.sender))), None):
            record = folder.record(key)
        keep_files(folder, record.key, submission)
        order = [submission.sender.upload, submission.modified, downloaded]
        if not record.content or _supersedes(submission, order, record, folder, assignment):
            _adopt(submission, order, record, folder)
        else:
            _pass_over(submission, record, folder)
        _take_modules(submission, order, record, assignment)
        await_other_files(record, folder, assignment)
        folder.save(record)


def _signs(record: Record, sender: Sender | None = None) -> list[tuple[str, str]]:
    """What a student is known by, surest first: they may have been renamed since a download."""
    signs = [("key", record.key)]
    if (sender := sender or sender_of(record.file)) and sender.system:
        is_user_id = sender.system in ("canvas", "brightspace") and sender.lms_id
        signs.append(("file", record.file))
        signs.append((sender.system, sender.lms_id if is_user_id else sender.student))
    return signs


def await_other_files(record: Record, folder: Folder, assignment: Assignment) -> None:
    """Count the student's other files as part of each written answer, which any of them may hold.

    So a blank answer goes to the marker after all, and a new file sends a marked one back.
    """
    data = {file.name for file in assignment.files}
    paths = possible_answers(folder, record.key)
    files = {path.name: path for path in paths if own_name(path.name) not in data}
    if new := sorted(set(files).difference(*record.enclosures)):
        # Canvas renames a file with each upload, even if it is the same as the last.
        latest = [
            files[name] for names in record.enclosures[-1:] for name in names if name in files
        ]
        same = {digest(path.read_bytes()) for path in latest}
        if record.answers and any(digest(files[name].read_bytes()) not in same for name in new):
            record.reopenings += 1
        record.enclosures.append(new)
    for answer in record.answers.values():
        if files and not answer["outcome"]:
            answer["auto"] = None
        if record.reopenings and not answer["outcome"]:
            answer["basis"] = f"{answer['basis'].partition('+')[0]}+{record.reopenings}"


def _supersedes(
    new: Submission, order: list[float], record: Record, folder: Folder, assignment: Assignment
) -> bool:
    """Whether a submission is later than the stored notebook, and is fit to take its place."""
    if new.content is None:
        return False
    if digest(new.content) == record.content:
        return order[:1] >= record.order[:1]
    stored = folder.notebook("submitted", record).read_bytes()
    if (touched := _is_touched(new.content, assignment)) != _is_touched(stored, assignment):
        return touched
    # Without an upload's number, dates can mislead: a download may be copied, or made again.
    was_replaced = order[:1] == record.order[:1] and _earlier(new.content, record, folder).exists()
    return order >= record.order and not was_replaced


def _is_touched(content: bytes, assignment: Assignment) -> bool:
    try:
        return find_work(content, assignment).touched
    except Unreadable:
        return False


def _adopt(new: Submission, order: list[float], record: Record, folder: Folder) -> None:
    path, notes = folder.notebook("submitted", record), record.notes if record.content else []
    if new.content is not None and digest(new.content) != record.content:
        notes = []
        if path.exists() and (old := path.read_bytes()) != new.content:
            notes = [_set_aside(old, record.file, record, folder)]
        write(path, new.content)
        record.content, record.order = digest(new.content), order
    if order[:1] > record.order[:1] or not any(record.order[1:]):  # no date was known
        record.order = order
    record.lms_id, record.late, record.file = new.sender.lms_id, new.sender.late, new.file
    record.notes = list(dict.fromkeys(notes + new.notes))


def _take_modules(
    new: Submission, order: list[float], record: Record, assignment: Assignment
) -> None:
    """Add the student's Python files. Those of an older upload or notebook only fill gaps."""
    sent = own_modules(new, assignment)
    modules = sent | record.modules
    is_for_this = new.content is None or digest(new.content) == record.content
    if sent and is_for_this and order >= max(record.order, record.modules_order):
        modules, record.modules_order = record.modules | sent, order
    if modules != record.modules:
        record.modules, record.graded_source = modules, ""


def _pass_over(new: Submission, record: Record, folder: Folder) -> None:
    """Leave the stored notebook and its marks as they are, and say what else has come."""
    notes = [f"in another upload, {note}" for note in new.notes]
    if new.content is not None and digest(new.content) != record.content:
        notes.append(_set_aside(new.content, new.file, record, folder))
    record.notes = list(dict.fromkeys(record.notes + notes))


def _set_aside(content: bytes, file: str, record: Record, folder: Folder) -> str:
    """Keep a notebook that is not the one to grade, and return a note of it."""
    write(path := _earlier(content, record, folder), content)
    return (
        f"another {PurePosixPath(file).name} is kept, ungraded, as {path.relative_to(folder.path)}"
    )


def _earlier(content: bytes, record: Record, folder: Folder) -> Path:
    return folder.path / "earlier" / record.key / f"{digest(content)[:12]}.ipynb"
