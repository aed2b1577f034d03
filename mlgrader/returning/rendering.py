"""Markdown, TeX, code and figures as HTML that runs nothing and fetches nothing.

Markup that a student typed is shown as text. Mathematics becomes MathML, which browsers typeset.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlgrader.intake.notebooks import PICTURES, Output

# As in Jupyter, mathematics is lifted out first, so that Markdown cannot act on its _ and *.
MATHEMATICS = re.compile(
    r"""(?P<skip> ```.*?``` | `[^`\n]*` | \\\$ )
    | \$\$ (?P<display>.{1,4000}?) \$\$
    | \\\\?\[ (?P<bracketed>.{1,4000}?) \\\\?\]
    | (?P<environment> \\begin\{(?P<name>\w+\*?)\} .{1,4000}? \\end\{(?P=name)\} )
    | \$ (?P<inline>(?:\\.|[^$\\\n]|\n(?!\n)){1,1000}) \$
    | \\\\?\( (?P<parenthesised>.{1,1000}?) \\\\?\)""",
    re.DOTALL | re.VERBOSE,
)
STAND_IN = re.compile("\ue000([0-9]{1,6})\ue001")
# What Jupyter's MathJax accepts and the converter does not. Jupyter numbers no equations.
RESPELLINGS = (
    (r"\\(begin|end)\{(split|eqnarray\*?|align\*?)\}", r"\\\1{aligned}"),
    (r"\\(begin|end)\{gather\*?\}", r"\\\1{gathered}"),
    (r"\\(begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\nonumber|\\notag", ""),
    (r"\\tag\*?\{([^}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\[mh]box\b", r"\\text"),
    (r"(?<!\\)%", r"\\%"),  # would hide the rest of the line from the marker
)
LINE_BREAK = re.compile("&lt;br ?/?&gt;", re.IGNORECASE)  # the one tag that is honoured
LONG_FORMULA = 40
# Macros are not expanded: one that doubles its argument would fill the memory.
CONVERTER = LatexToMathML(allow_unreliable_rendering=True, id_prefix="equation-", max_expansions=0)
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def asset(name: str) -> str:
    """A file of the ``pages`` folder."""
    return files("mlgrader").joinpath("pages", name).read_text(encoding="utf-8")


def document(title: str, body: str, *styles: str, policy: str = "") -> str:
    """A page that stands alone. Its policy lets it load nothing that `policy` does not allow."""
    style = "".join(map(asset, ("text.css", *styles)))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; {policy}">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{style}</style>
{body}</html>
"""


@lru_cache(1000)  # a class's notebooks share most of their text and code
def markdown(text: str, *, inline: bool = False) -> str:
    """Markdown with TeX, as HTML. An `inline` text is not made a paragraph."""
    formulas: list[re.Match[str]] = []

    def lift(match: re.Match[str]) -> str:
        if match["skip"]:
            return match[0]
        formulas.append(match)
        return f"\ue000{len(formulas) - 1}\ue001"

    lifted = MATHEMATICS.sub(lift, text.replace("\ue000", ""))
    html = (PARSER.renderInline if inline else PARSER.render)(lifted, {"formulas": formulas})
    return html if inline else f'<div class="prose">{html}</div>'


@lru_cache(1000)
def code(source: str) -> str:
    return f'<pre class="code">{highlight(source, LEXER, FORMATTER).rstrip()}</pre>'


def cell(is_code: bool, source: str, output: Output) -> Iterator[str]:
    """A cell and what it printed and drew, as pieces that can each be stored once."""
    if source:
        yield code(source) if is_code else markdown(source)
    if output["text"].strip():
        yield f'<pre class="output">{escape(output["text"].rstrip())}</pre>'
    yield from map(picture, output["figures"])


def picture(base64: str, description: str = "A figure") -> str:
    address = f"data:image/{picture_kind(base64)};base64,{base64}"
    return f'<img alt="{escape(description)}" src="{escape(address)}">'


def picture_kind(base64: str) -> str:
    return next((kind for kind, start in PICTURES.items() if base64.startswith(start)), "png")


def _formula(match: re.Match[str]) -> str:
    kind = match.lastgroup or ""
    tex = match[kind]
    for theirs, ours in RESPELLINGS:
        tex = re.sub(theirs, ours, tex)
    display = kind not in ("inline", "parenthesised")
    try:
        mathml = CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError:
        return f'<code class="tex">{escape(match[0])}</code>'
    mathml = mathml.replace('<math display="block"', '<math displaystyle="true"', 1)
    mathml = _breakable(mathml) if len(tex) > LONG_FORMULA else mathml
    return f'<span class="display">{mathml}</span>' if display else mathml


def _breakable(mathml: str) -> str:
    """Cut a formula before each equals sign, since browsers will not wrap a long one."""
    opening, *tags = re.split("(?=<)", mathml)[1:]
    depth = 0
    for place, tag in enumerate(tags):
        if depth == 0 and re.fullmatch("<mo.*>[=≈⟹]", tag):
            tags[place] = f"</math><wbr>{opening}{tag}"
        depth += -1 if tag.startswith("</") else "/>" not in tag
    return "".join([opening, *tags])


def _text(_: Any, tokens: Sequence[Token], place: int, options: Any, env: dict) -> str:
    """Put the mathematics back: typeset in prose, and as it was typed in code."""
    token, formulas = tokens[place], env["formulas"]

    def restore(stand_in: re.Match[str]) -> str:
        if (number := int(stand_in[1])) >= len(formulas):
            return stand_in[0]
        return escape(formulas[number][0]) if token.tag == "code" else _formula(formulas[number])

    html = STAND_IN.sub(restore, escape(token.content))
    if token.tag != "code":
        return LINE_BREAK.sub("<br>", html)
    return f'<pre class="code">{html}</pre>' if token.block else f"<code>{html}</code>"


def _link(_: Any, tokens: Sequence[Token], place: int, options: Any, env: dict) -> str:
    """Show where a link or a picture is on the web, without going there."""
    token = tokens[place]
    address = str(token.attrGet("href") or token.attrGet("src") or "")
    shown = f"<small>[{escape(address)}]</small> " if address.startswith("http") else ""
    return f"<small>[picture]</small> {shown}" if token.type == "image" else shown


# Indented text is more often a student's working than code.
PARSER = MarkdownIt("js-default", {"breaks": True}).disable(["code", "reference"])
for _kind in ("text", "code_inline", "fence"):
    PARSER.add_render_rule(_kind, _text)
for _kind in ("link_open", "link_close", "image"):
    PARSER.add_render_rule(_kind, _link)
