"""Python in the page: publish the runtime, and offer it to each page that can use it.

python.js ──▶ worker.js ──▶ Pyodide ──▶ mlcourse.widgets.session, for a drag
(in _static)                        └─▶ in_page.exercises, for a press of Run
"""

import json
import re
import shutil
import subprocess
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from ..npm import node_modules
from .bundle import File, bundle, digest

STATIC = Path(__file__).parents[3] / "_static"
FOLDER = "_static/python"
OLDEST_NODE = 18
NO_NPM = f"Built without dragging and exercises, which need npm and Node.js {OLDEST_NODE} or later."


@cache
def runtime() -> dict[str, File]:
    """Return the runtime's files by their roles: none, if there is no npm to fetch them."""
    return bundle() if _node_version() >= OLDEST_NODE and node_modules() else {}


def _node_version() -> int:
    """Return the major version of Node.js, which compiles the runtime, or 0 if there is none."""
    node = shutil.which("node")
    return int(subprocess.check_output([node, "--version"])[1:].split(b".")[0]) if node else 0


def python_tags(root: str) -> str:
    """Return the tags that define `mlcoursePython`, on a page whose way to the top is `root`."""
    files = {role: {"name": f.name, "size": len(f.content)} for role, f in runtime().items()}
    return (
        f'<link rel="stylesheet" href="{_address(root, "python.css")}">'
        f'<script src="{_address(root, "python.js")}" data-folder="{root}{FOLDER}/" '
        f'data-files="{escape(json.dumps(files))}"></script>'
    )


def exercise_tags(root: str) -> str:
    return (
        f'<link rel="stylesheet" href="{_address(root, "exercises.css")}">'
        f'<script defer src="{_address(root, "exercises.js")}"></script>'
    )


def _address(root: str, name: str) -> str:
    return f"{root}_static/{name}?v={digest((STATIC / name).read_bytes())}"


def write_runtime(site: Path) -> None:
    folder = site / FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in runtime().values():
        (folder / file.name).write_bytes(file.content)


def publish(app: Sphinx) -> None:
    write_runtime(Path(app.outdir))
    if not runtime():
        print(NO_NPM)  # not a warning, which would fail the build


def add_tags(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    body, root = context.get("body", ""), "../" * page.count("/")
    has_exercise = 'class="mlcourse-exercise' in body
    if has_exercise or re.search('class="mlcourse-(stepper|table)', body):
        context["body"] += python_tags(root) + (exercise_tags(root) if has_exercise else "")


def setup(app: Sphinx) -> None:
    app.setup_extension(f"{__name__}.exercises")
    app.setup_extension(f"{__name__}.assignments")
    # A change in this makes Sphinx write every page again, or some would name files that are gone.
    app.add_config_value("python_tags", python_tags("") + exercise_tags(""), "html")
    app.connect("builder-inited", publish)
    app.connect("html-page-context", add_tags)
