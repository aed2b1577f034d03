"""Make small copies of students' photographs, in the sandbox, since a decoder can be attacked.

The files as they came will not do: most browsers cannot show an iPhone's HEIC, a class's
photographs would make an assistant's page gigabytes long, and they say where they were taken.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mlgrader.files import write
from mlgrader.running.sandbox import Sandbox
from mlgrader.store.records import Folder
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


def shown_files(folder: Folder, key: str) -> list[Path]:
    """Those of a student's files that a marker sees. Pictures and PDFs come first."""
    paths = sorted(kept_files(folder, key), key=lambda path: path.suffix.lower() not in FIRST)
    return paths[:MAX_SHOWN]


def smaller_copy(path: Path) -> Path:
    """Where a kept file's JPEG is. It is empty if the file is no picture."""
    return path.parent / ".pictures" / path.name


def unseen_files(folder: Folder) -> Iterator[Path]:
    """The files that may be pictures, and have not been tried."""
    for home in (folder.path / "files").glob("*/"):
        for path in shown_files(folder, home.name):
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
