"""Make the portable form of one of the book's notebooks."""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from .first_cell import first_cell
from .markdown import PARSER, folded, with_links, without_directives
from .places import Places

Cell = dict[str, Any]


def portable(path: PurePosixPath, places: Places) -> str:
    """Return the text of the portable notebook for a source such as book/pca/eigen.ipynb."""
    notebook = json.loads((places.root / path).read_bytes())

    def address(target: str) -> str | None:
        url = urlsplit(target)
        if url.scheme:
            return target
        file = posixpath.normpath(path.parent / unquote(url.path or path.name))
        link = places.link(PurePosixPath(file))
        return f"{link}#{url.fragment}" if link and url.fragment else link

    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        if cell["cell_type"] == "markdown" and not _is_answer(cell):
            cell["source"] = without_directives(with_links(cell["source"], address))
    cells = list(_fold_solutions(notebook["cells"]))
    code = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    set_up: Cell = {
        "cell_type": "code",
        "execution_count": None,
        "id": "portable-set-up",
        "metadata": {"tags": ["portable"], "jupyter": {"source_hidden": True}, "cellView": "form"},
        "outputs": [],
        "source": first_cell(code, path, data_files(notebook), places),
    }
    notebook |= {"cells": [set_up, *cells], "nbformat_minor": 5}
    for number, cell in enumerate(notebook["cells"]):
        cell.setdefault("id", f"cell-{number}")
        cell["source"] = cell["source"].splitlines(keepends=True)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def data_files(notebook: dict[str, Any]) -> list[str]:
    """The files that `mlcourse release` put beside an assignment."""
    return notebook["metadata"].get("mlcourse", {}).get("files", [])


def _is_answer(cell: Cell) -> bool:
    return cell["metadata"].get("nbgrader", {}).get("solution", False)


def _has_heading(cell: Cell) -> bool:
    tokens = PARSER.parse(cell["source"]) if cell["cell_type"] == "markdown" else []
    return any(token.type == "heading_open" for token in tokens)


def _fold_solutions(cells: list[Cell]) -> Iterator[Cell]:
    """Join each solution into one <details>. Only JupyterLab would keep a heading collapsed."""
    rest = list(cells)
    while rest:
        cell = rest.pop(0)
        if cell["cell_type"] == "markdown" and re.fullmatch(r"#+ Solution\s*", cell["source"]):
            parts: list[str] = []
            while rest and not _has_heading(rest[0]):
                parts += _as_markdown(rest.pop(0))
            cell = cell | {"metadata": {}, "source": folded("**Solution**", "\n\n".join(parts))}
        yield cell


def _as_markdown(cell: Cell) -> Iterator[str]:
    if cell["cell_type"] != "code":
        yield cell["source"]
        return
    yield f"````python\n{cell['source']}\n````"
    for output in cell["outputs"]:
        data = {kind: "".join(text) for kind, text in output.get("data", {}).items()}
        if "image/png" in data:
            alt = cell["metadata"].get("mystnb", {}).get("image", {}).get("alt", "")
            words = re.sub(r"[\[\]$]", "", alt)
            yield f"![{words}](data:image/png;base64,{data['image/png'].strip()})"
        elif text := "".join(output.get("text", "")) or data.get("text/plain"):
            yield f"*Output:*\n\n````text\n{text.rstrip()}\n````"
