"""What a deck takes from a notebook: the figure, stepper, output or code of a named cell."""

import ast
import json
import re
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

Cell = dict[str, Any]
RANGES = re.compile(r"(\d+(-\d+)?|last)(,(\d+(-\d+)?|last))*")


class DeckError(Exception):
    """A fault in a deck, worded for its author."""


def named_cell(notebook: Path, name: str) -> Cell:
    cells = json.loads(notebook.read_bytes())["cells"] if notebook.suffix == ".ipynb" else []
    tags = [(tag, cell) for cell in cells for tag in cell["metadata"].get("tags", [])]
    found = [cell for tag, cell in tags if tag == f"name:{name}"]
    if len(found) != 1:
        names = ", ".join(tag.removeprefix("name:") for tag, _ in tags if tag.startswith("name:"))
        raise DeckError(
            f"{notebook.name} has {len(found) or 'no'} cells tagged name:{name}. "
            f"Its names are: {names or 'none'}."
        )
    return found[0]


def figure(cell: Cell) -> str:
    for output in cell.get("outputs", []):
        if png := output.get("data", {}).get("image/png"):
            alt = cell["metadata"].get("mystnb", {}).get("image", {}).get("alt", "")
            sizes = output["metadata"].get("image/png", {})
            share = sizes.get("smallest_type", 0) / sizes.get("width", 1)
            return (
                f'<figure><img src="data:image/png;base64,{"".join(png).strip()}" '
                f'alt="{escape(alt)}" data-smallest-type="{share:.5f}"></figure>'
            )
    raise DeckError("that cell shows no figure.")


def stepper(
    cell: Cell, stops: str | None = None, handout: str | None = None, **controls: str
) -> str:
    for output in cell.get("outputs", []):
        html = "".join(output.get("data", {}).get("text/html", ""))
        if 'class="mlcourse-stepper' in html:
            _check_controls(html, controls)
            frames = "" if stops is None else f'data-stops="{_numbers(stops)}"'
            # "last" only ends a run, so without a numbered stop the scene chooses what to print.
            if printed := handout or (stops and not stops.endswith("last") and stops):
                frames += f' data-print="{_numbers(printed)[-1]}"'
            return (
                f'<div class="mlcourse-stage" data-prevent-swipe {frames} '
                f'data-open="{escape(urlencode(controls))}">{html}</div>'
            )
    raise DeckError("that cell shows no stepper.")


def code(cell: Cell) -> str:
    return listing("".join(cell["source"]), "python")


def output(cell: Cell, *functions: str, rows: str | None = None) -> str:
    """Return what a cell prints, its table, or the source that it shows."""
    parts = []
    for shown in cell.get("outputs", []):
        data = {kind: "".join(text) for kind, text in shown.get("data", {}).items()}
        if data.get("text/markdown", "").startswith("```"):
            parts.append(listing(_definitions(data["text/plain"], functions), "python"))
        elif functions:
            raise DeckError(f"that cell shows no source, so it cannot show {functions[0]}.")
        elif "<table" in data.get("text/html", ""):
            parts.append(_table(data["text/html"], rows))
        elif not data.keys() & {"image/png", "text/html"}:
            lines = "".join(shown.get("text") or data["text/plain"]).splitlines()
            parts.append(listing("\n".join(_chosen(lines, rows)), "text"))
    if not parts:
        raise DeckError("that cell shows no text, table or source.")
    return "".join(parts)


KINDS: dict[str, Callable[..., str]] = {f.__name__: f for f in (figure, stepper, output, code)}


def listing(text: str, language: str) -> str:
    """Return highlighted code, with the measures from which the style sheet sizes its type."""
    lines = text.rstrip().splitlines() or [""]
    html = highlight(text, get_lexer_by_name(language), HtmlFormatter(nowrap=True)).rstrip()
    measures = f"--lines: {len(lines)}; --columns: {max(map(len, lines))}"
    return f'<pre class="highlight language-{escape(language)}" style="{measures}">{html}</pre>'


def _check_controls(html: str, chosen: dict[str, str]) -> None:
    """The player would pass over an option that is gone, and the slide would show another run."""
    if not (chosen := {name: label for name, label in chosen.items() if name != "predict"}):
        return
    data = json.loads(BeautifulSoup(html, "html.parser").select("script")[0].text)
    stored = {
        c.get("name"): [c["options"][i] for i in c.get("stored", [])] for c in data["controls"]
    }
    for name, label in chosen.items():
        if label not in stored.get(name, []):
            offer = "; ".join(f"{key}= {', '.join(labels)}" for key, labels in stored.items())
            raise DeckError(f'that stepper stores no run for {name}="{label}". It has: {offer}.')


def _definitions(source: str, names: Sequence[str]) -> str:
    if not names:
        return source
    found = {getattr(node, "name", ""): node for node in ast.parse(source).body}
    if missing := [name for name in names if name not in found]:
        raise DeckError(f"that cell shows {', '.join(found)}, but not {missing[0]}.")
    return "\n\n".join(ast.get_source_segment(source, found[name]) or "" for name in names)


def _table(html: str, rows: str | None) -> str:
    table = BeautifulSoup(html, "html.parser").select("table")[0]
    body = table.select("tbody")[0]
    kept = _chosen(body.select("tr"), rows)
    body.clear()
    body.extend(kept)
    table.attrs = {"class": "dataframe"}
    return str(table)


def _numbers(ranges: str) -> list[int]:
    """Read "0,2-4,last" as [0, 2, 3, 4, -1]."""
    if not RANGES.fullmatch(ranges):
        raise DeckError(f"write a list of numbers as 0,2-4,last, not as {ranges}.")
    ends = [[-1] if part == "last" else [*map(int, part.split("-"))] for part in ranges.split(",")]
    return [n for pair in ends for n in range(pair[0], pair[-1] + 1)]


def _chosen(items: list[Any], rows: str | None) -> list[Any]:
    if rows is None:
        return items
    if max(_numbers(rows)) >= len(items):
        raise DeckError(f"that output has only {len(items)} rows, counted from 0.")
    return [items[i] for i in _numbers(rows)]
