"""Make the files that run Python in the page, from pinned packages and the book's own code.

Each is named by a hash of its content, so that a browser may keep it for ever and yet never run
an old one. What is slow to make is kept in node_modules/.cache.
"""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

import grimp

from ..npm import MODULES, ROOT

HERE = Path(__file__).parent
PYODIDE = MODULES / "pyodide"
CACHE = MODULES / ".cache/mlcourse"
WHEELS = HERE / "wheels.txt"
RECIPE = (Path(__file__), HERE / "compile.mjs", WHEELS, PYODIDE / "package.json")

# What no page can use: servers, terminals, test suites, compilers and East Asian code pages.
UNUSED_STDLIB = (
    *("_pyrepl/*", "dbm/*", "email/*", "html/*", "http/*", "multiprocessing/*", "sqlite3/*"),
    *("importlib/metadata/*", "tomllib/*", "unittest/*", "wsgiref/*", "zoneinfo/*", "xml*/*"),
    *("_pydatetime.py", "_pyio.py", "bdb.py", "doctest.py", "ftplib.py", "imaplib.py"),
    *("mailbox.py", "optparse.py", "pdb.py", "pickletools.py", "poplib.py", "pydoc.py"),
    *("smtplib.py", "socketserver.py", "tarfile.py", "urllib/request.py"),
    *("encodings/cp[!4]*", "encodings/iso*", "encodings/mac*", "encodings/euc*"),
)
UNUSED_IN_WHEELS = (
    *("*/tests/*", "*_tests.*.so", "*.pyi", "*.pxd", "*.h", "*.a", "*/conftest.py", "*/RECORD"),
    *("numpy/f2py/*", "numpy/_pyinstaller/*", "numpy/random/_examples/*", "numpy/typing/mypy*"),
    *("numpy/linalg/lapack_lite.*", "numpy/testing/*", "contourpy/util/*"),
)

Tree = dict[str, bytes]  # files, by their paths


class File(NamedTuple):
    name: str
    content: bytes


@cache
def bundle() -> dict[str, File]:
    """Return the files by their roles. Those that the worker downloads are gzipped."""
    package = _package()
    stdlib, wasm = PYODIDE / "python_stdlib.zip", PYODIDE / "pyodide.asm.wasm"
    contents = {
        "editor.js": _script("editor.js", "iife", "@codemirror/view"),
        "worker.js": _script("worker.js", "esm", "fflate"),
        # Not .gz, which some servers would ask the browser to unpack.
        "wasm.bin": _kept("wasm", wasm.read_bytes),
        "stdlib.bin": _kept("stdlib", lambda: _compiled(_unzipped([stdlib], UNUSED_STDLIB))),
        "wheels.bin": _kept("wheels", lambda: _compiled(_wheels())),
        "mlcourse.bin": _kept(f"mlcourse-{digest(_zipped(package))}", lambda: _compiled(package)),
    }
    return {
        Path(name).stem: File(name.replace(".", f"-{digest(content)}."), content)
        for name, content in contents.items()
    }


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _kept(name: str, make: Callable[[], bytes]) -> bytes:
    """Make and gzip something, unless an earlier build did so by the same recipe."""
    path = CACHE / digest(b"".join(file.read_bytes() for file in RECIPE)) / name
    if not path.exists():
        content = gzip.compress(make(), mtime=0)
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as unfinished:
            unfinished.write(content)
        Path(unfinished.name).replace(path)
    return path.read_bytes()


def _script(name: str, form: str, library: str) -> bytes:
    """Join a script to what it imports, under that library's licence."""
    command = [shutil.which("esbuild", path=MODULES / ".bin") or "esbuild", str(HERE / name)]
    command += ["--bundle", "--minify", f"--format={form}", "--log-level=error"]
    command += ["--external:node:*", "--external:ws"]  # Pyodide imports these only under Node
    script = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return b"/*\n%s*/\n%s" % ((MODULES / library / "LICENSE").read_bytes(), script)


def _package() -> Tree:
    """Return the page's part of mlcourse, and whole, the packages that go with it."""
    paths = [ROOT.joinpath(*name.split(".")) for name in _modules()]
    paths = [path / "__init__" if path.is_dir() else path for path in paths]
    own = (path.with_suffix(suffix) for path in paths for suffix in (".py", ".pyi"))
    tree = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in own if path.exists()}
    for folder in (HERE.parents[1] / "in_page", Path(str(files("lazy_loader")))):
        for path in folder.rglob("*.py"):
            tree[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    return tree


def _modules() -> set[str]:
    """Return the modules that pyproject.toml holds to NumPy alone, and all that they import."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    (contract,) = (contract for contract in contracts if contract.get("id") == "in-the-page")
    graph = grimp.build_graph("mlcourse", exclude_type_checking_imports=True, cache_dir=None)
    for importer, imported in (line.split(" -> ") for line in contract["ignored_imports"]):
        if imported in graph.modules:
            graph.remove_import(importer=importer, imported=imported)
    found = set(contract["source_modules"])
    for source in contract["source_modules"]:
        found |= graph.find_descendants(source) | graph.find_upstream_modules(source, True)
    # Python also runs the __init__ of every package above a module.
    return {name.rsplit(".", up)[0] for name in found for up in range(name.count(".") + 1)}


def _wheels() -> Tree:
    with TemporaryDirectory() as folder:
        return _unzipped(download_wheels(Path(folder)), UNUSED_IN_WHEELS)


def download_wheels(folder: Path) -> list[Path]:
    """pip checks their hashes, and that they suit this Pyodide."""
    pyodide = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder)]
    command += ["--require-hashes", "--requirement", str(WHEELS), "--no-deps"]
    command += ["--platform", f"pyemscripten_{pyodide['abi_version']}_wasm32"]
    command += ["--python-version", pyodide["python"], "--disable-pip-version-check"]
    subprocess.run(command, check=True)
    return sorted(folder.glob("*.whl"))


def _compiled(tree: Tree) -> bytes:
    """Return a zip of the files, with each module's bytecode in place of its source."""
    with TemporaryDirectory() as folder:
        ZipFile(io.BytesIO(_zipped(tree))).extractall(folder)
        subprocess.run(["node", HERE / "compile.mjs", folder], check=True)
        names = (name + "c" if name.endswith(".py") else name for name in tree)
        return _zipped({name: Path(folder, name).read_bytes() for name in names})


def _unzipped(archives: Iterable[Path], unused: Iterable[str]) -> Tree:
    tree = {}
    for path in archives:
        with ZipFile(path) as archive:
            for name in archive.namelist():
                if not any(fnmatch(name, pattern) for pattern in ("*/", *unused)):
                    tree[name] = archive.read(name)
    return tree


def _zipped(tree: Tree) -> bytes:
    """Return a zip with no dates and no compression, which a page would have to undo."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(tree):
            archive.writestr(ZipInfo(name), tree[name])
    return buffer.getvalue()
