"""List the files of a download, and of the zips inside it, without unpacking to their names."""

import os
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mlgrader.errors import ClassroomError, Unreadable

MB = 2**20
MAX_NOTEBOOK = 30 * MB
MAX_INNER_ZIP = 200 * MB
MAX_DOWNLOAD = 4000 * MB
MAX_FILES = 50_000
MAX_DEPTH = 2
LITTER = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
UTF8_FLAG = 0x800
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    """A file of the download. A zip counts as a folder; `problem` says why one was not opened."""

    parts: tuple[str, ...]
    size: int
    modified: tuple[int, ...]
    load: Callable[[], bytes]
    problem: str = ""

    def read(self, limit: int = MAX_NOTEBOOK) -> bytes:
        if self.problem:
            raise Unreadable(self.problem)
        if self.size > limit:
            raise Unreadable(f"is larger than {limit // MB} MB")
        try:
            return self.load()
        except DAMAGE as error:
            raise Unreadable("is damaged, or needs a password") from error


def list_files(download: Path, scratch: Path, skip: Path) -> list[File]:
    """The files of a zip or a folder, leaving out `skip`. Inner zips are kept in `scratch`."""
    if not download.exists():
        raise ClassroomError(f"there is no {download}. Give the downloaded zip, or a folder.")
    try:
        files = _folder(download, skip) if download.is_dir() else _zip(download, MAX_DOWNLOAD)
        found, room = [], MAX_DOWNLOAD
        queue = [(file, 0) for file in files]
        while queue:
            file, depth = queue.pop()
            if any(part.startswith(LITTER) for part in file.parts):
                continue
            if depth < MAX_DEPTH and file.parts[-1].lower().endswith(".zip") and not file.problem:
                room -= min(file.size, MAX_INNER_ZIP)
                queue += [(inner, depth + 1) for inner in _inner_zip(file, scratch)]
            else:
                found.append(file)
            if room < 0 or len(found) + len(queue) > MAX_FILES:
                raise Unreadable(_too_large(MAX_DOWNLOAD, MAX_FILES))
    except Unreadable as error:
        raise ClassroomError(f"{download} {error}. Nothing was graded.") from error
    return sorted(found, key=lambda file: file.parts)


def _folder(folder: Path, skip: Path) -> Iterator[File]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name).resolve() != skip.resolve()]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in names + links):
            facts = path.lstat()
            problem = "" if stat.S_ISREG(facts.st_mode) else "is a link, not a file"
            parts = _parts(os.fsencode(path.relative_to(folder)))
            yield File(parts, facts.st_size, (facts.st_mtime_ns,), path.read_bytes, problem)


def _zip(path: Path, limit: int, count: int = MAX_FILES) -> list[File]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except DAMAGE as error:
        raise Unreadable("is not a zip file, or is damaged") from error
    if len(members) > count or sum(member.file_size for member in members) > limit:
        raise Unreadable(_too_large(limit, count))
    files = []
    for member in members:
        name = member.filename.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
            raise Unreadable(f"holds a path that leads out of it, {name!r}")
        # Many tools write UTF-8 names without saying so.
        parts = _parts(name.encode("utf-8" if member.flag_bits & UTF8_FLAG else "cp437"))
        problem = ""
        if stat.S_ISLNK(member.external_attr >> 16):
            problem = "is a link, not a file"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "is compressed in an unusual way"  # which zipfile would unpack unbounded
        if parts and not name.endswith("/"):
            load = partial(_load, path, member)
            files.append(File(parts, member.file_size, member.date_time, load, problem))
    return files


def _inner_zip(file: File, scratch: Path) -> list[File]:
    """A fault in a student's own zip is that student's alone."""
    try:
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
            copy.write(file.read(MAX_INNER_ZIP))
        members = _zip(Path(copy.name), MAX_INNER_ZIP, MAX_FILES // 25)
        if not any(member.parts[-1].lower().endswith((".ipynb", ".zip")) for member in members):
            raise Unreadable("holds no notebook")
    except Unreadable as error:
        return [File(file.parts, file.size, file.modified, file.load, str(error))]
    return [File(file.parts + m.parts, m.size, m.modified, m.load, m.problem) for m in members]


def _load(path: Path, member: zipfile.ZipInfo) -> bytes:
    with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        return stream.read(member.file_size)  # the stated size is a bound, even if it is a lie


def _parts(name: bytes) -> tuple[str, ...]:
    """Split a path, spelling each accent one way: macOS writes them apart from their letters."""
    text = unicodedata.normalize("NFC", name.decode(errors="replace"))
    return tuple(part for part in text.split("/") if part not in ("", "."))


def _too_large(limit: int, count: int) -> str:
    return f"holds more than {limit // MB:,} MB or {count:,} files"
