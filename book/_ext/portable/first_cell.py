"""The cell that a portable notebook starts with, which fetches whatever it lacks."""

import base64
import json
import re
from pathlib import PurePosixPath

from .places import Places

# What a notebook may import that the package does not bring, with its name for pip.
LIBRARIES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}
EMBEDDED_BYTES = 500_000  # a larger data file is fetched, so that the cell stays quick to open

INSTALL = """\
# @title Set-up: run this first. It fetches only what is missing or out of date.
import importlib.metadata
import importlib.util


def is_missing(module):
    importlib.invalidate_caches()
    return getattr(importlib.util.find_spec(module), "origin", None) is None


def is_old(module):
    found = next(iter(importlib.metadata.distributions(name="mlcourse")), None)
    return module == "mlcourse" and found and [*map(int, found.version.split(".")[:2])] < {needed}


for module, source in [
{sources}]:
    if is_missing(module) or is_old(module):
        %pip install --quiet "{{source}}"
        print("If a stepper does not appear, save this notebook and reload the page.")
if is_missing("mlcourse"):
    raise ModuleNotFoundError(
        "The mlcourse package is not installed. Restart the kernel and run this cell again. "
        "If that fails, see 'If the first cell fails' on the course's Get started page."
    )"""

FETCH = """

from pathlib import Path
from urllib.request import urlopen

for name, source in [
{files}]:
    if not Path(name).exists():
        if not source:
            raise FileNotFoundError(f"Put {{name}}, which comes with this notebook, in its folder.")
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(urlopen(source).read())"""


def first_cell(code: str, page: PurePosixPath, files: list[str], places: Places) -> str:
    """Return the cell for one of the book's notebooks, with this code and these data files."""
    beside = f"./{PurePosixPath(places.wheel).name}"  # the last resort: the reader has brought it
    sources = [("mlcourse", source) for source in (*places.package_sources(), beside)]
    for module, name in LIBRARIES.items():
        if re.search(rf"^\s*(from|import) {module}\b", code, re.M):
            sources.append((module, name))
    needed = [int(number) for number in places.version.split(".")[:2]]
    cell = INSTALL.format(sources=_rows(sources), needed=needed)
    if files:
        cell += FETCH.format(files=_rows([(n, _source(n, page, places)) for n in files]))
    return cell


def _source(name: str, page: PurePosixPath, places: Places) -> str:
    """The file itself, or its address. The data of a page that is not published has none."""
    content = (places.root / page.parent / name).read_bytes()
    if len(content) > EMBEDDED_BYTES:
        return (places.is_listed(page) and places.file(page.parent / name)) or ""
    return f"data:;base64,{base64.b64encode(content).decode()}"


def _rows(pairs: list[tuple[str, str]]) -> str:
    return "".join(f"    {json.dumps(pair, ensure_ascii=False)},\n" for pair in pairs)
