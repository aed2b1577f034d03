"""Fold each section headed "Solution", with its text, code and outputs.

JupyterLab folds the same sections as collapsed headings: see scripts/refresh.py.
"""

from docutils import nodes
from sphinx.application import Sphinx


def html(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    for section in list(doctree.findall(nodes.section)):
        title, *body = section.children
        if title.astext() == "Solution":
            for part in body:
                part["folded"] = True  # so that its figures and equations get no number
            opening = html('<details class="solution"><summary>Solution</summary>')
            section.parent.replace(section, [opening, *body, html("</details>")])


def setup(app: Sphinx) -> None:
    # Before Sphinx collects the headings, so that no list of contents shows "Solution".
    app.connect("doctree-read", fold_solutions, priority=100)
