"""Find a student's own Python files, and the paths by which their notebook may import them."""

import contextlib
import re
from itertools import takewhile
from pathlib import Path

from mlgrader.errors import Unreadable
from mlgrader.intake.archive import File
from mlgrader.intake.notebooks import MAX_SOURCE
from mlgrader.intake.owners import Submission
from mlgrader.intake.senders import own_name
from mlgrader.publishing.assignment import Assignment

MAX_MODULES = 50
MAX_FOLDERS = 4


def own_modules(submission: Submission, assignment: Assignment) -> dict[str, str]:
    """Each file's code, under its path from the notebook and under each ending of that path.

    The endings serve a notebook that adds a folder to ``sys.path``, or that was sent apart from its
    zip. Where two files would share a path, the nearer to the notebook has it, and then the later.
    """
    notebook = submission.file.split("/")
    found = [(_path(file, notebook), file) for file in submission.others]
    found = [(path, file) for path, file in found if re.fullmatch(r"[\w-]+\.py", path[-1])]
    found.sort(key=lambda pair: sum(not part.endswith(".zip") for part in pair[0]))
    modules: dict[str, str] = {}
    for path, file in found[:MAX_MODULES]:
        with contextlib.suppress(Unreadable):
            code = file.read(MAX_SOURCE).decode("utf-8-sig", errors="replace")
            for start in range(len(path)):
                name = "/".join(part.removesuffix(".zip") for part in path[start:])
                is_safe = re.fullmatch(r"([\w -]{1,60}/)*[\w-]{1,60}\.py", name)
                if is_safe and Path(name) not in assignment.files:
                    modules.setdefault(name, code)
    return modules


def _path(file: File, notebook: list[str]) -> list[str]:
    """A file's path from the last folder that it shares with the notebook."""
    folders = zip(file.parts[:-1], notebook[:-1], strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], folders)))
    return [own_name(part) for part in file.parts[shared:]][-MAX_FOLDERS - 1 :]
