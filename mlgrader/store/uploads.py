"""Keep the files that a student sent beside their notebook."""

import re
from pathlib import Path, PurePosixPath

from mlgrader.errors import Unreadable
from mlgrader.files import write
from mlgrader.intake.archive import MAX_INNER_ZIP
from mlgrader.intake.owners import Submission
from mlgrader.store.records import Folder, digest


def keep_files(folder: Folder, key: str, submission: Submission) -> None:
    """Add a submission's other files to the student's. None replaces one that was sent before."""
    for file in submission.others:
        name = PurePosixPath(re.sub(r'[\x00-\x1f\\:*?"<>|]', "_", file.parts[-1]).lstrip("."))
        stem, suffix = _clip(name.stem, 180), _clip(name.suffix, 20)
        try:
            content = file.read(MAX_INNER_ZIP)
        except Unreadable as error:
            content, suffix = f"This file {error}.".encode(), f"{suffix}.not-kept.txt"
        path = folder.path / "files" / key / f"{stem or 'file'}{suffix}"
        if path.exists() and path.read_bytes() != content:
            path = path.with_name(f"{stem}-{digest(content)[:8]}{suffix}")
        if not path.exists():
            write(path, content)


def kept_files(folder: Folder, key: str) -> list[Path]:
    return sorted((folder.path / "files" / key).glob("[!.]*"))


def possible_answers(folder: Folder, key: str) -> list[Path]:
    """The kept files that may hold a written answer, as a photograph does: all but code."""
    paths = kept_files(folder, key)
    return [path for path in paths if not re.search(r"\.ipynb|\.py$", path.name.lower())]


def _clip(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
