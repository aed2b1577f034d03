"""The book's Sphinx extension: one module for each thing that it adds to Jupyter Book."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

MODULES = (
    "credits",
    "downloads",
    "figures",
    "launch",
    "links",
    "maths",
    "notices",
    "numbers",
    "offline",
    "practice",
    "progress",
    "python",
    "search",
    "slides",
    "solutions",
    "steppers",
    "table",
)


def setup(app: Sphinx) -> ExtensionMetadata:
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
    return {"parallel_read_safe": True}
