"""A stepper as HTML: its stored output, the player that a page loads once, and a whole page."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

_PLAYER = Path(__file__).with_name("player")
WIDGET_SCRIPT = (_PLAYER / "jupyter.min.js").read_text(encoding="utf-8")
STYLE = (_PLAYER / "player.css").read_text(encoding="utf-8")


def player_tags() -> str:
    """Return the tags that bring a page's steppers alive.

    They are inline because a browser loads no module from a ``file://`` address.
    """
    script = (_PLAYER / "page.min.js").read_text(encoding="utf-8")
    return f'<style>{STYLE}</style>\n<script type="module">{script}</script>'


def stepper_html(data: dict[str, Any], captions: Sequence[str]) -> str:
    """Return the scenes as JSON, with the captions that stand in where no script runs."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    text = text.replace("<", "\\u003c")  # no label can close the script element
    items = "".join(f"<li>{escape(caption)}</li>" for caption in captions)
    return (
        '<div class="mlcourse-stepper mathjax_ignore tex2jax_ignore">'
        f'<script type="application/json">{text}</script>'
        f"<p><strong>{escape(data['title'])}</strong></p><ul>{items}</ul></div>"
    )


def page_html(title: str, stepper: str) -> str:
    """Return a page that needs no other file."""
    return f"""<!doctype html>
<html lang="en" data-theme="auto">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<main style="max-width: 54rem; margin: 1rem auto">{stepper}</main>
{player_tags()}
</html>
"""
