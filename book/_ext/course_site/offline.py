"""Keep out what Jupyter Book and its theme add and this site does not use."""

from pathlib import Path
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx
from sphinx.config import Config

# Thebe names another host and throws on every page; the site folds with <details> and has no tabs.
UNUSED = ("thebe", "toggle", "design-tabs")
ICONS = (
    *("angle-left", "angle-right", "arrow-up", "bars", "chevron-down", "circle-half-stroke"),
    *("download", "file", "file-pdf", "list", "magnifying-glass", "moon", "rocket", "sun", "xmark"),
)


def drop_widget_scripts(app: Sphinx, config: Config) -> None:
    """myst-nb would fetch these from a CDN. (An empty table in _config.yml is merged away.)"""
    config.nb_ipywidgets_js = {}


def drop_unused_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    def is_used(asset: Any) -> bool:
        text = f"{asset.filename} {asset.attributes.get('body', '')}".lower()
        return not any(word in text for word in UNUSED)

    for kind in ("script_files", "css_files"):
        context[kind][:] = filter(is_used, context[kind])


def lighten_icons(app: Sphinx, error: Exception | None) -> None:
    """Cut the icons' 156 kB font down to those in use. Any other still brings the whole font."""
    if error or app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    font = TTFont(static / "vendor/fontawesome/webfonts/fa-solid-900.ttf", recalcTimestamp=False)
    subsetter = subset.Subsetter()
    subsetter.populate(
        unicodes=[code for code, name in font.getBestCmap().items() if name in ICONS]
    )
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(static / "icons.woff")
    # The theme's template always loads this 1.5 MB script, yet its icons render from CSS alone.
    (static / "scripts/fontawesome.js").write_text("")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", drop_widget_scripts)
    app.connect("html-page-context", drop_unused_assets, priority=900)
    app.connect("build-finished", lighten_icons)
