"""Rewrite MyST as the Markdown that every notebook viewer knows."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

PARSER = MarkdownIt().use(colon_fence_plugin).use(dollarmath_plugin)
PARSER.add_render_rule("math_inline", lambda _, tokens, i, *rest: f"${tokens[i].content}$")

DIRECTIVE = re.compile(r"\{([\w-]+)\}\s*(.*)")
OPTIONS = re.compile(r"\A(:[\w-]+:.*\n)*")
CODE_OR_TEX = r"(?P<ticks>`+).+?(?P=ticks)|\$\$.+?\$\$|(?<!\\)\$[^$\n]+\$"
LINK = r"(?P<picture>!?)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>[^()\s]+)\)"
LINK_OUTSIDE_CODE = re.compile(f"{CODE_OR_TEX}|{LINK}", re.S)


def folded(summary: str, body: str) -> str:
    label = PARSER.renderInline(summary)
    return f"<details>\n<summary>{label}</summary>\n\n{body.strip()}\n\n</details>"


def without_directives(text: str) -> str:
    """A dropdown becomes <details>, and any other box a quotation under its title."""
    lines = text.split("\n")
    for token in reversed(PARSER.parse(text)):
        if token.map and (directive := DIRECTIVE.fullmatch(token.info.strip())):
            kind, title = directive.groups()
            body = without_directives(OPTIONS.sub("", token.content)).strip()
            if kind == "dropdown":
                block = folded(title, body).split("\n")
            else:
                # A formula goes on one line, or Jupyter would take each ">" for part of it.
                body = re.sub(r"(?s)\$\$.+?\$\$", lambda tex: " ".join(tex[0].split()), body)
                box = f"**{title or kind.capitalize()}**\n\n{body}"
                block = [f"> {line}".rstrip() for line in box.split("\n")]
            start, end = token.map
            indent = lines[start].partition(token.markup)[0]
            lines[start:end] = [*(indent + line for line in block), ""]
    # A <details> has no margin, so part the last of a run from the text that follows.
    return re.sub(r"</details>\n+(?=[^<\s])", "</details><br>\n\n", "\n".join(lines))


def with_links(text: str, address: Callable[[str], str | None]) -> str:
    """Point each link at `address(target)`, or leave just its words if that is None."""

    def rewrite(found: re.Match[str]) -> str:
        if found["target"] is None:
            return found[0]
        target = address(found["target"])
        return f"{found['picture']}[{found['words']}]({target})" if target else found["words"]

    return LINK_OUTSIDE_CODE.sub(rewrite, text)
