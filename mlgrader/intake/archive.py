"""List the files of a download, and of the zips inside it, without unpacking to their names."""

import os
import re
import stat
import struct
import tempfile
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from mlgrader.errors import ClassroomError, Unreadable

MB = 2**20
MAX_NOTEBOOK = 30 * MB
MAX_INNER_ZIP = 200 * MB
MAX_DOWNLOAD = 4000 * MB
MAX_FILES = 50_000
MAX_DEPTH = 2
LITTER = (".", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
# A notebook or a Moodle name such as ". Lee" may begin with a dot, and is still a student's work.
# The "._" file that macOS adds beside either is not.
NOT_LITTER = re.compile(r"\.(?!_).*_assignsubmission_|\._\d+_assignsubmission_|(?!\._).*\.ipynb$")
UTF8_FLAG = 0x800
UNICODE_PATH = 0x7075
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    """A file of the download. A zip counts as a folder; `problem` says why one was not opened."""

    parts: tuple[str, ...]
    size: int
    modified: float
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


class Spelling:
    """Turns the paths of one zip or folder into text. Different bytes stay different names."""

    def __init__(self) -> None:
        self._spelt: dict[tuple[str, ...], list[bytes]] = {}

    def parts(self, path: bytes) -> tuple[str, ...]:
        parts: tuple[str, ...] = ()
        for name in path.split(b"/"):
            if name in (b"", b"."):
                continue
            # Many tools write UTF-8 without saying so; the zip format's own code page is 437.
            text = name.decode("utf-8" if _is_utf8(name) else "cp437")
            text = unicodedata.normalize("NFC", text)  # macOS writes accents apart from letters
            alike = self._spelt.setdefault((*parts, text), [])
            if name not in alike:
                alike.append(name)
            if number := alike.index(name):
                text = f"{PurePosixPath(text).stem}~{number + 1}{PurePosixPath(text).suffix}"
            parts += (text,)
        return parts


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
            if any(part.startswith(LITTER) and not NOT_LITTER.match(part) for part in file.parts):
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
    spelling = Spelling()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if Path(parent, f).resolve() != skip.resolve())
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(names + links)):
            facts = path.lstat()
            problem = "" if stat.S_ISREG(facts.st_mode) else "is a link, not a file"
            parts = spelling.parts(os.fsencode(path.relative_to(folder)))
            yield File(parts, facts.st_size, facts.st_mtime, path.read_bytes, problem)


def _zip(path: Path, limit: int, count: int = MAX_FILES) -> list[File]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except DAMAGE as error:
        raise Unreadable("is not a zip file, or is damaged") from error
    if len(members) > count or sum(member.file_size for member in members) > limit:
        raise Unreadable(_too_large(limit, count))
    files, spelling = [], Spelling()
    for member in members:
        name = _name(member)
        parts = spelling.parts(name)
        if re.match(rb"/|[A-Za-z]:/", name) or ".." in parts:
            raise Unreadable(f"holds a path that leads out of it, {member.filename!r}")
        problem = ""
        if stat.S_ISLNK(member.external_attr >> 16):
            problem = "is a link, not a file"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "is compressed in an unusual way"  # zipfile cannot bound what it unpacks
        if parts and not name.endswith(b"/"):
            modified = time.mktime((*member.date_time, 0, 0, -1))
            load = partial(_load, path, member)
            files.append(File(parts, member.file_size, modified, load, problem))
    return files


def _inner_zip(file: File, scratch: Path) -> list[File]:
    """A fault in a student's own zip is that student's alone."""
    try:
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
            copy.write(file.read(MAX_INNER_ZIP))
        members = _zip(Path(copy.name), MAX_INNER_ZIP, MAX_FILES // 25)
        if not members:
            raise Unreadable("holds no notebook")
    except Unreadable as error:
        return [replace(file, problem=str(error))]
    return [replace(member, parts=file.parts + member.parts) for member in members]


def _load(path: Path, member: zipfile.ZipInfo) -> bytes:
    with zipfile.ZipFile(path) as archive, archive.open(member) as stream:
        return stream.read(member.file_size)  # the stated size is a bound, even if it is a lie


def _name(member: zipfile.ZipInfo) -> bytes:
    """The bytes of a member's path. Its `filename` depends on the version of Python."""
    name = member.orig_filename.encode("utf-8" if member.flag_bits & UTF8_FLAG else "cp437")
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(name)):
            name = field[5:] or name
    # In East Asian code pages, the byte of a backslash can be the second half of a character.
    return re.sub(rb"\\" if _is_utf8(name) else rb"(?<![\x80-\xff])\\", b"/", name)


def _is_utf8(name: bytes) -> bool:
    return name.decode(errors="ignore").encode() == name


def _too_large(limit: int, count: int) -> str:
    return f"holds more than {limit // MB:,} MB or {count:,} files"
