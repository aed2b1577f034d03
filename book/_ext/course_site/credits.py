"""Put the title and author of _config.yml on the front page, in the sidebar and in the footer."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config


def name_the_project(app: Sphinx, config: Config) -> None:
    config.project = config.html_title
    config.html_theme_options["logo"]["text"] = escape(config.html_title)


def head_the_front_page(app: Sphinx, doctree: nodes.document) -> None:
    title = doctree.next_node(nodes.title)
    if app.env.docname == app.config.root_doc and title:
        title[:] = [nodes.Text(app.config.html_title)]
        title.parent.insert(1, nodes.paragraph(text=f"By {app.config.author}", classes=["byline"]))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", name_the_project)
    app.connect("doctree-read", head_the_front_page, priority=100)  # before titles are collected
