"""Give every page the store of the reader's work, and the name under which its work is kept."""

from typing import Any

from sphinx.application import Sphinx


def stable_name(page: str) -> str:
    return page.removeprefix("book/")


def add_store(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    attributes: dict[str, Any] = {"defer": "defer", "data-page": stable_name(page)}
    app.add_js_file("progress/store.js", priority=400, **attributes)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_store)
