"""Where a quiz or an exam may be written, and writing all of its files or none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from mlgrader.errors import ClassroomError
from mlgrader.files import write

PUBLIC = ("book", "mlcourse", "_build")
LOCK = "_build/drawing.lock"


def check_target(out: Path, root: Path) -> None:
    """Refuse a place from which answers could be published, and never replace an earlier paper."""
    for folder in PUBLIC:
        if out.resolve().is_relative_to((root / folder).resolve()):
            raise ClassroomError(
                f"{folder}/ is published, and this holds answers. Write elsewhere."
            )
    if out.is_file() or any(path.is_file() for path in out.rglob("*")):
        raise ClassroomError(f"{out} already exists, and students may have sat it. Name a new one.")


@contextmanager
def in_turn(out: Path, root: Path) -> Iterator[None]:
    """Wait for any other quiz or exam, since this one must know what that one draws and writes."""
    (root / LOCK).parent.mkdir(exist_ok=True)
    with FileLock(root / LOCK):
        check_target(out, root)
        yield


@contextmanager
def written(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Write new files, and take them all away again if that fails or the block does."""
    done = []
    try:
        for path, content in files.items():
            write(path, content)
            done.append(path)
        yield
    except BaseException:
        for path in done:
            path.unlink()
        raise
