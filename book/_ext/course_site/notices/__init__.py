"""notices.html: the licences of everything that the site ships. The footer links to it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sphinx.application import Sphinx

from .catalogue import notices
from .texts import Texts


def grouped(texts: Texts) -> dict[str, list[str]]:
    """Return each distinct text, with the names of all that share it."""
    names = defaultdict(list)
    for name, text in texts:
        names[text.strip("\n")].append(name)
    return names


def page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    sections = [(notice, grouped(notice.texts)) for notice in notices()]
    yield "notices", {"title": "Licences and notices", "sections": sections}, "notices.html"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", page)
