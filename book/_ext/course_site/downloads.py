"""What the Download button gives: a portable notebook, its data, and the package's wheel."""

import json
import os
import shutil
import sys
import tomllib
from dataclasses import replace
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

from hatchling.builders.wheel import WheelBuilder
from portable.notebook import data_files, portable
from portable.places import Places
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

import mlcourse

# Only the browser is sure of the site's address: download.js puts it in the place of this one.
SOME_SITE = "https://site.invalid/"
# A notebook that a student downloaded names the wheel of its day, and Colab asks for that on every
# visit. pip wants the version in the name, so today's package is built under those versions too.
EARLIER_VERSIONS = ("0.2.0",)
PAGES = "book/assignments"


def build_wheel(places: Places, site: Path) -> None:
    """Build the package that a reader imports, without the instructors' tools."""
    settings = tomllib.loads((places.root / "pyproject.toml").read_text(encoding="utf-8"))
    settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"] = ["mlcourse"]
    for key in ("scripts", "optional-dependencies", "readme"):
        settings["project"].pop(key, None)
    for version in (places.version, *EARLIER_VERSIONS):
        settings["project"]["version"] = version
        builder = WheelBuilder(str(places.root), config=settings)
        list(builder.build(directory=str((site / places.wheel).parent), versions=["standard"]))


def files_of(app: Sphinx, page: str) -> list[str]:
    source = Path(app.env.doc2path(page))
    return data_files(json.loads(source.read_bytes())) if source.suffix == ".ipynb" else []


def refuse_private_files(app: Sphinx, env: BuildEnvironment) -> None:
    """Stop before Sphinx copies a linked or included file that is no part of the public book."""
    root = Path(app.srcdir)
    data = {(root / page).parent / name for page in env.found_docs for name in files_of(app, page)}
    figures = Path(app.outdir).with_name("jupyter_execute")
    libraries = map(Path, [*mlcourse.__path__, sys.prefix])
    homes = [root / "book", root / "node_modules", figures, *libraries]
    for page, used in env.dependencies.items():
        for file in (Path(os.path.normpath(root / name)) for name in used):
            is_public = any(map(file.is_relative_to, homes)) and root / PAGES not in file.parents
            if not (is_public or file in data or file == root / "LICENSE"):
                raise ExtensionError(
                    f"{page} would publish {os.path.relpath(file, root)}. If students may see it, "
                    f"move it into book/, outside {PAGES}/."
                )


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    places, site = Places.from_environment(Path(app.srcdir)), Path(app.outdir)
    anywhere = replace(places, site=SOME_SITE)
    build_wheel(places, site)
    for page in app.env.found_docs:
        source = PurePosixPath(Path(app.env.doc2path(page, base=False)).as_posix())
        if source.suffix == ".ipynb":
            (site / "_sources" / source).write_bytes(portable(source, places).encode())
            text = portable(source, anywhere)
        else:
            text = (places.root / source).read_text(encoding="utf-8")
        # As a script, because a page opened from the disk may load nothing else.
        call = f"saveDownload({json.dumps([source.name, text, SOME_SITE])});"
        (site / "_sources" / f"{source}.js").write_text(call, encoding="ascii")
        for name in files_of(app, page):
            target = site / source.parent / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(places.root / source.parent / name, target)


def list_downloads(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Add a notebook's data files and the wheel to its Download menu."""
    menus = [m for m in context["header_buttons"] if m["label"] == "download-buttons"]
    if not menus:
        return
    folder = PurePosixPath(page).parent
    files = {name: str(folder / name) for name in files_of(app, page)}
    files["package (.whl)"] = Places(Path(app.srcdir)).wheel
    menus[0]["buttons"] += [
        {
            "type": "link",
            "url": context["pathto"](path, 1),
            "text": escape(name),
            "tooltip": f"Download {escape(name)}",
            "icon": "fas fa-file",
            "label": "download-file-button",
        }
        for name, path in files.items()
    ]


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", list_downloads, priority=600)  # after the theme's buttons
    app.connect("env-updated", refuse_private_files)
    app.connect("build-finished", write_downloads)
