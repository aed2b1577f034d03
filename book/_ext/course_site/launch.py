"""Launch buttons, set by BOOK_REPO_URL, BOOK_REPO_BRANCH and BOOK_JUPYTERHUB_URL."""

import os
from pathlib import Path
from typing import Any

from portable.places import FOLDER, Places
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError


def set_launch_buttons(app: Sphinx, config: Config) -> None:
    """Point the buttons at the students' repository, or show none."""
    try:
        places = Places.from_environment(Path(app.srcdir))
    except ValueError as error:
        raise ConfigError(str(error)) from None
    hub = os.environ.get("BOOK_JUPYTERHUB_URL", "")
    if hub and not places.repository:
        raise ConfigError("Launch buttons need BOOK_REPO_URL, the students' repository, to be set.")
    if hub and not hub.startswith(("https://", "http://")):
        raise ConfigError(f"BOOK_JUPYTERHUB_URL must start with https://. It is {hub!r}.")
    buttons = {
        "notebook_interface": "jupyterlab",
        "binderhub_url": "https://mybinder.org",
        "jupyterhub_url": hub,
        "colab_url": "https://colab.research.google.com" if places.on_github else "",
    }
    config.html_theme_options.update(
        repository_url=places.repository,
        repository_branch=places.branch,
        launch_buttons=buttons if places.repository else {},
    )


def open_portable_in_colab(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Colab takes one file from the repository, so it needs the one that installs the package."""
    for menu in context["header_buttons"]:
        for button in menu.get("buttons", []):
            if button["text"] == "Colab":
                start, found, end = button["url"].rpartition(page)
                button["url"] = f"{start}{FOLDER}/{found}{end}"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", set_launch_buttons)
    app.connect("html-page-context", open_portable_in_colab, priority=600)
