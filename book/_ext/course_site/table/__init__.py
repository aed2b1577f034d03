"""Put the panel for a reader's own table on Your own data, and link the chapters to it.

panel.html ──▶ _static/table/*.js ──▶ the worker ──▶ in_page.table
"""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from docutils import nodes
from sphinx.application import Sphinx

from mlcourse.datasets import load_penguins

from ..npm import node_modules

PAGE, ANCHOR, FOLDER = "book/own-data", "try-your-table-here", "_static/table"
PANEL = Path(__file__).with_name("panel.html")
CHAPTERS = {
    "book/logistic/newton": "logistic regression",
    "book/pca/practice": "PCA",
    "book/clustering/kmeans": "k-means",
    "book/clustering/dbscan": "DBSCAN",
}


def add_panel(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname != PAGE:
        return
    app.env.note_dependency(str(PANEL))
    page = doctree.next_node(nodes.section)
    section = nodes.section(ids=[ANCHOR])
    section += nodes.title(text="Try your table here")
    section += nodes.raw("", PANEL.read_text(encoding="utf-8"), format="html")
    first = page.first_child_matching_class(nodes.section)
    page.insert(len(page) if first is None else first, section)


def link_to_panel(app: Sphinx, doctree: nodes.document) -> None:
    """End a chapter's summary with a link that opens the panel on its method."""
    method = CHAPTERS.get(app.env.docname)
    if not method or PAGE not in app.env.found_docs:
        return
    page = app.builder.get_relative_uri(app.env.docname, PAGE)
    uri = f"{page}?{urlencode({'method': method})}#{ANCHOR}"
    for section in doctree.findall(nodes.section):
        if section[0].astext() == "Summary":
            link = nodes.reference(text=f"try {method} on your own spreadsheet", refuri=uri)
            ending = nodes.Text(", with nothing installed and nothing uploaded.")
            section += nodes.paragraph("", "You can ", link, ending)


def publish(app: Sphinx) -> None:
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    load_penguins().drop(columns="year").to_csv(folder / "penguins.csv", index=False)
    if modules := node_modules():
        parser = modules / "papaparse"
        licence, script = ((parser / name).read_bytes() for name in ("LICENSE", "papaparse.min.js"))
        (folder / "papaparse.js").write_bytes(b"/*\n%s*/\n%s" % (licence, script))


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if page == PAGE:
        app.add_css_file("table/panel.css")
        for name in [*["papaparse.js"] * bool(node_modules()), "parsing.js", "panel.js"]:
            app.add_js_file(f"table/{name}", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", publish)
    app.connect("doctree-read", add_panel, priority=200)  # before headings are collected
    app.connect("doctree-read", link_to_panel)
    app.connect("html-page-context", add_scripts)
