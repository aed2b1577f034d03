"""Let a figure load only as the reader nears it, in a place that is already kept for it."""

import re
from typing import Any

from sphinx.application import Sphinx

SIZED = re.compile(r'(<img [^>]*)style="width: (\d+)px; height: (\d+)px;"')


def load_figures_late(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """As attributes, unlike as styles, the two sides keep their ratio on a narrow page."""
    if "body" in context:
        context["body"] = SIZED.sub(r'\1width="\2" height="\3" loading="lazy"', context["body"])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", load_figures_late)
