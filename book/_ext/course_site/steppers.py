"""Add the player, once, to each page that holds a stepper, or something that may show one."""

import re
from typing import Any

from sphinx.application import Sphinx


def add_player(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if re.search('class="mlcourse-(stepper|exercise|table)', context.get("body", "")):
        from mlcourse.widgets.embed import player_tags

        context["body"] += player_tags()


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_player)
