"""Find the texts of a package's licences: each function yields a name with each text."""

import gzip
import io
import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from ..npm import MODULES, ROOT
from ..python import runtime

Texts = Iterator[tuple[str, str]]

LICENCE = re.compile(r"LICEN[CS]E|COPYING")
KEPT = Path(__file__).with_name("licences")
ONLY_UNDER_NODE = ("ws", "@types/emscripten")  # Pyodide asks for them, and no page gets them


def installed(*names: str) -> Texts:
    """From Python packages that the build has installed."""
    for name in names:
        package = distribution(name)
        for file in package.files or []:
            if LICENCE.search(file.name) and ".js." not in file.name:  # a script's mere banner
                yield f"{name} {package.version}: {file.name}", file.read_text(encoding="utf-8")


def from_npm(*names: str) -> Texts:
    """From npm packages, and from all that they depend on."""
    found = list(names)
    for name in found:
        manifest = json.loads((MODULES / name / "package.json").read_bytes())
        needed = manifest.get("dependencies", {})
        found += [other for other in needed if other not in (*found, *ONLY_UNDER_NODE)]
        for file in sorted((MODULES / name).iterdir()):
            if LICENCE.match(file.name):
                yield f"{name} {manifest['version']}", file.read_text(encoding="utf-8")


def from_wheel(name: str) -> Texts:
    """From a wheel of the Python that runs in the page."""
    with ZipFile(io.BytesIO(gzip.decompress(runtime()["wheels"].content))) as wheels:
        for path in wheels.namelist():
            if found := re.fullmatch(rf"{name}-(.+)\.dist-info/licenses/(.+)", path):
                yield f"{name} {found[1]}: {found[2]}", wheels.read(path).decode()


def kept(*names: str) -> Texts:
    """From licences/, for code that reaches the build inside another package, with no licence."""
    for name in names:
        yield name, (KEPT / f"{name}.txt").read_text(encoding="utf-8")


def from_checkout(*patterns: str) -> Texts:
    for pattern in patterns:
        for file in sorted(ROOT.glob(pattern)):
            yield file.name, file.read_text(encoding="utf-8")
