"""Turn a deck's Markdown into slides. docs/slides.md describes the format."""

import inspect
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.util import ClassNotFound

from .cells import KINDS, DeckError, listing, named_cell

CHOICE = re.compile(r"^- (\[[x ]\] )?(.+)\n?", re.M)


@dataclass
class Slide:
    """A headline, and under it one or two columns of HTML."""

    headline: str
    columns: list[str] = field(default_factory=lambda: [""])
    notes: str = ""
    minutes: float = 0
    paused: bool = False  # whether what comes next waits for a click

    def add(self, html: str) -> None:
        self.columns[-1] += html

    def pause(self) -> None:
        self.resume()
        self.add('<div class="fragment pause">')
        self.paused = True

    def resume(self) -> None:
        self.add("</div>" * self.paused)
        self.paused = False


class Deck:
    """The slides of a Markdown file, and its faults, each with its line.

    `notebook` finds a notebook by its name. `address` gives the site's address for the target of
    a link or picture, or None if that page is left out.
    """

    def __init__(
        self, path: Path, notebook: Callable[[str], Path], address: Callable[[str], str | None]
    ) -> None:
        self.slides: list[Slide] = []
        self.faults: list[tuple[int, str]] = []
        self._name, self._notebook, self._address = path.stem, notebook, address
        self._markdown = (
            MarkdownIt("commonmark", {"typographer": True})
            .enable(["table", "smartquotes"])
            .use(colon_fence_plugin)
            .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_tex)
        )
        self._markdown.add_render_rule("fence", _fence)
        text = path.read_text(encoding="utf-8-sig")
        for block in SyntaxTreeNode(self._markdown.parse(text)).children:
            try:
                self._read(block)
            except DeckError as error:
                self.faults.append((block.map[0] + 1 if block.map else 1, str(error)))
        for slide in self.slides:
            slide.resume()

    @property
    def minutes(self) -> float:
        return sum(slide.minutes for slide in self.slides)

    def _read(self, block: SyntaxTreeNode) -> None:
        text = block.children[0].content if block.type in ("heading", "paragraph") else ""
        if block.tag in ("h1", "h2"):
            self.slides.append(Slide(self._inline(text)))
            return
        if not self.slides:
            raise DeckError("a deck starts with its title, as in: # Newton's method")
        slide = self.slides[-1]
        if text == ". . .":
            slide.pause()
        elif text == "|||":
            slide.resume()
            slide.columns.append("")
        elif text.startswith("{{"):
            slide.add("".join(map(self._from_cell, text.splitlines())))
        elif re.search(r"^(\{\{|\|\|\|$|\. \. \.$)", text, re.M):
            raise DeckError("{{ }}, ||| and . . . need a blank line before and after.")
        elif block.type == "colon_fence":
            self._directive(slide, block)
        else:
            slide.add(self._html(block.to_tokens()))

    def _from_cell(self, line: str) -> str:
        usage = DeckError(f"cannot read {line}. Write {{{{ {' or '.join(KINDS)} NAME }}}}.")
        try:
            _, kind, name, *rest, _ = shlex.split(line.replace("{{", "{{ ").replace("}}", " }}"))
            words = [word for word in rest if "=" not in word]
            options = dict(word.split("=", 1) for word in rest if "=" in word)
            inspect.signature(KINDS[kind]).bind({}, *words, **options)
        except (ValueError, KeyError, TypeError):
            raise usage from None
        notebook, _, name = name.rpartition("/")
        cell = named_cell(self._notebook(notebook or self._name), name)
        return KINDS[kind](cell, *words, **options)

    def _directive(self, slide: Slide, block: SyntaxTreeNode) -> None:
        kind, _, argument = block.info.strip().partition(" ")
        if kind == "{derivation}":
            slide.add(self._derivation(block.content))
        elif kind == "{vote}":
            slide.add(self._vote(block.content))
        elif kind == "{notes}":
            time = re.fullmatch(r"(?:(\d+(?:\.\d+)?) ?min\w*)?", argument.strip())
            if not time:
                raise DeckError(f"give a slide's time as '2 min' or '0.5 min', not {argument!r}.")
            slide.notes += self._blocks(block.content)
            slide.minutes += float(time[1] or 0)
        else:
            raise DeckError(f"a deck has {{derivation}}, {{vote}} and {{notes}}, but no {kind}.")

    def _derivation(self, text: str) -> str:
        rows = []
        for i, line in enumerate(filter(str.strip, text.splitlines())):
            formula, _, reason = line.partition(" % ")
            left, right = (_tex(r"\displaystyle {}" + side) for side in _sides(formula))
            rows.append(
                f'<div class="row{" fragment" if i else ""}">'
                f'<span class="math">{left}</span><span class="math">{right}</span>'
                f'<span class="reason">{self._inline(reason.strip())}</span></div>'
            )
        return f'<div class="derivation">{"".join(rows)}</div>'

    def _vote(self, text: str) -> str:
        choices = list(CHOICE.finditer(text))
        if len(choices) < 2:
            raise DeckError("a vote needs two or more choices, each on a line that starts '- '.")
        question, explanation = text[: choices[0].start()], text[choices[-1].end() :]
        items = "".join(
            f'<li class="{"right" if choice[1] == "[x] " else ""}">'
            f"<span>{self._inline(choice[2])}</span></li>"
            for choice in choices
        )
        return (
            f'<div class="vote">{self._blocks(question)}<ol>{items}</ol>'
            f'<div class="fragment answer">{self._blocks(explanation)}</div></div>'
        )

    def _blocks(self, text: str) -> str:
        return self._html(self._markdown.parse(text))

    def _inline(self, text: str) -> str:
        return self._html(self._markdown.parseInline(text))

    def _html(self, tokens: list[Token]) -> str:
        for token in tokens:
            if token.type == "list_item_open" and token.markup == "+":
                token.attrSet("class", "fragment")
            self._resolve_links(token.children or [])
        return self._markdown.renderer.render(tokens, self._markdown.options, {})

    def _resolve_links(self, tokens: list[Token]) -> None:
        target = None
        for token in tokens:
            if token.type == "image":
                token.attrSet("src", self._address(str(token.attrs["src"])) or "")
            elif token.type == "link_open":
                target = self._address(str(token.attrs["href"]))
                token.attrSet("href", target or "")
            if token.type in ("link_open", "link_close"):
                token.hidden = target is None


def _tex(tex: str, options: dict[str, Any] | None = None) -> str:
    opening, closing = (r"\[", r"\]") if options and options["display_mode"] else (r"\(", r"\)")
    return f"{opening}{escape(tex)}{closing}"


def _fence(renderer: object, tokens: list[Token], i: int, options: object, env: object) -> str:
    try:
        return listing(tokens[i].content, tokens[i].info.strip() or "text")
    except ClassNotFound:
        raise DeckError(f"there is no language {tokens[i].info!r} to highlight.") from None


def _sides(formula: str) -> tuple[str, str]:
    """Split a row at its first & that is not inside a matrix or the like."""
    formula = formula.strip().removesuffix(r"\\")
    for mark in re.finditer(r"(?<!\\)&", formula):
        left = formula[: mark.start()]
        if left.count(r"\begin") == left.count(r"\end"):
            return left, formula[mark.end() :]
    return "", formula
