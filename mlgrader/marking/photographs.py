"""Make small copies of students' photographs, in the sandbox, since a decoder can be attacked.

The files as they came will not do: most browsers cannot show an iPhone's HEIC, a class's
photographs would make an assistant's page gigabytes long, and they say where they were taken.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mlgrader.files import write
from mlgrader.intake.senders import Sender, sender_of
from mlgrader.running.sandbox import Sandbox
from mlgrader.store.records import Folder, Record
from mlgrader.store.uploads import kept_files

FIRST = {
    ".pdf",
    ".jpg",
    ".jpeg",
    ".png",
    ".heic",
    ".heif",
    ".webp",
    ".gif",
    ".bmp",
    ".tif",
    ".tiff",
}
NO_PICTURES = {".ipynb", ".py", ".pdf"}
MAX_SHOWN = 30
SECONDS = 60


def shown_files(folder: Folder, record: Record) -> dict[Path, tuple[int, ...]]:
    """The files that a marker sees, with when each came: the newest first, and code last."""
    came: dict[str, tuple[int, ...]] = {}
    for download, names in enumerate(record.enclosures):
        senders = {name: sender_of(name) or Sender("") for name in names}
        last = max(sender.upload for sender in senders.values())
        # An upload's number is the surer guide, since downloads may be graded in any order.
        # Canvas numbers each file, but one download holds only one attempt.
        for name, sender in senders.items():
            came[name] = last if sender.system == "canvas" else sender.upload, download
    when = {path: came.get(path.name, ()) for path in kept_files(folder, record.key)}
    paths = sorted(when, key=lambda path: (when[path], path.suffix.lower() in FIRST), reverse=True)
    return {path: when[path] for path in paths[:MAX_SHOWN]}


def smaller_copy(path: Path) -> Path:
    """Where a kept file's JPEG is. It is empty if the file is no picture."""
    return path.parent / ".pictures" / path.name


def unseen_files(folder: Folder) -> Iterator[Path]:
    """The files that may be pictures, and have not been tried."""
    for record in folder.records():
        for path in shown_files(folder, record):
            if path.suffix.lower() not in NO_PICTURES and not smaller_copy(path).exists():
                yield path


def shrink(path: Path, sandbox: Sandbox) -> None:
    """Store a file's smaller copy. If that fails, it is offered as a download, and tried again."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        sandbox.start("picture", scratch) as process,
    ):
        try:
            jpeg, _ = process.communicate(path.read_bytes(), SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
        if process.wait() == 0:
            write(smaller_copy(path), jpeg)
