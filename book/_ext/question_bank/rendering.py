"""A variant's Markdown as HTML, with TeX between \\( and \\) for MathJax; and its figure."""

import io
from html import escape
from typing import Any, Literal

import matplotlib.pyplot as plt
from markdown_it import MarkdownIt
from matplotlib.figure import Figure as Canvas
from mdit_py_plugins.dollarmath import dollarmath_plugin

import mlcourse as ml

from .model import Figure

PIXELS_PER_INCH = 110


def _maths(tex: str, options: dict[str, Any]) -> str:
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    return f"{opening}{escape(tex.strip(), quote=False)}{closing}"


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
_MARKDOWN.enable(["table", "smartquotes"])
_MARKDOWN.use(dollarmath_plugin, renderer=_maths, allow_labels=False, double_inline=True)


def html(markdown: str) -> str:
    return _MARKDOWN.render(markdown).strip()


def inline_html(markdown: str) -> str:
    return _MARKDOWN.renderInline(markdown)


def pixels(figure: Figure) -> tuple[int, int]:
    """Return the width and height at which to show a figure."""
    return round(figure.size[0] * PIXELS_PER_INCH), round(figure.size[1] * PIXELS_PER_INCH)


def picture(figure: Figure, kind: Literal["svg", "png"]) -> bytes:
    """Draw a figure in the book's style. The same figure gives the same bytes."""
    with plt.rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        ml.plots.use_style()
        canvas, file = Canvas(figsize=figure.size), io.BytesIO()
        figure.draw(canvas.subplots())
        canvas.savefig(file, format=kind, dpi=2 * PIXELS_PER_INCH, metadata={"Date": None})
    return file.getvalue()
