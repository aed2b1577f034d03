"""Read a notebook that cannot be trusted, keeping only its text and pictures."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypedDict

from mlgrader.errors import Unreadable

MAX_CELLS = 2000
MAX_SOURCE = 500_000
MAX_TEXT = 20_000
MAX_FIGURES = 20
# The pictures that every browser shows and that can hold no script, by how their base64 begins.
PICTURES = {"png": "iVBOR", "jpeg": "/9j/", "webp": "UklGR", "gif": "R0lGOD", "bmp": "Qk"}
# Colab puts a pasted picture in the cell's text, where Jupyter would attach it.
PASTED = re.compile(rf"data:image/(?:{'|'.join(PICTURES)});base64,([A-Za-z0-9+/=]+)")


class Output(TypedDict):
    """Plain text, and pictures in base64: nothing that a browser would run."""

    text: str
    figures: list[str]


@dataclass(frozen=True, eq=False)
class Cell:
    """A student's cell. `saved` holds its stored outputs, or its pasted pictures."""

    is_code: bool
    source: str
    id: str
    grade_id: str
    saved: Output
    is_portable: bool = False  # the site put it in the download, to install the package


def read_cells(content: bytes) -> list[Cell]:
    """The cells that are not empty. Jupyter's schema is not enforced: editors break it."""
    try:
        stored = json.loads(content)["cells"]
        if len(stored) > MAX_CELLS:
            raise Unreadable(f"has more than {MAX_CELLS:,} cells")
        cells = [_cell(cell) for cell in stored]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Unreadable("is damaged, or is not a notebook") from error
    if (
        sum(len(cell.source) for cell in cells if cell.is_code and not cell.is_portable)
        > MAX_SOURCE
    ):
        raise Unreadable(f"has more than {MAX_SOURCE:,} characters of code")
    return [cell for cell in cells if cell.source]


def clean_output(text: str, figures: list[str]) -> Output:
    """Cut the text short, and drop any picture that is not plain base64."""
    pictures = ("".join(_text(figure).split()) for figure in figures[:MAX_FIGURES])
    return {
        "text": re.sub(r"\x1b\[[\d;]*m", "", _text(text)[:MAX_TEXT]),
        "figures": [png for png in pictures if re.fullmatch(r"[A-Za-z0-9+/]+=*", png)],
    }


def _cell(cell: dict[str, Any]) -> Cell:
    outputs, metadata = cell.get("outputs") or [], cell.get("metadata") or {}
    bundles = [output.get("data", {}) for output in outputs]
    bundles += (cell.get("attachments") or {}).values()
    text = [_text(output.get("text", "")) for output in outputs]
    figures = []
    for bundle in bundles:
        if picture := next(filter(None, (bundle.get(f"image/{kind}") for kind in PICTURES)), ""):
            figures.append(picture)
        else:
            text.append(_text(bundle.get("text/plain", "")))
    source = _text(cell.get("source", "")).replace("\r\n", "\n").rstrip()
    if cell["cell_type"] != "code":
        figures += PASTED.findall(source)
        source = PASTED.sub("below", source)
        if len(source) > MAX_TEXT:
            source = f"{source[:MAX_TEXT]}… (cut short after {MAX_TEXT:,} characters)"
    return Cell(
        is_code=cell["cell_type"] == "code",
        source=source,
        id=str(cell.get("id", "")),
        grade_id=str((metadata.get("nbgrader") or {}).get("grade_id", "")),
        saved=clean_output("".join(text), figures),
        is_portable="portable" in (metadata.get("tags") or []),
    )


def _text(lines: str | list[str]) -> str:
    """Join the lines. JSON can hold a lone surrogate, which UTF-8 cannot, so that becomes "?"."""
    return (lines if isinstance(lines, str) else "".join(lines)).encode(errors="replace").decode()
