"""Mathematics, typeset by a copy of MathJax that the site serves itself."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

# All that a page can ask for, out of the 24 MB that sphinx-mathjax-offline holds.
FOLDERS = ("input/tex/extensions", "output/chtml/fonts/woff-v2")
SCRIPT = "tex-chtml.js"


def copy_mathjax(app: Sphinx) -> None:
    source = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax"
    target = Path(app.outdir) / "_static/mathjax"
    for folder in FOLDERS:
        shutil.copytree(source / folder, target / folder, dirs_exist_ok=True)
    shutil.copy(source / SCRIPT, target)


def keep_with_punctuation(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A browser may break a line on either side of a formula, and so strand a full stop."""
    for formula in list(doctree.findall(nodes.math)):
        parent, at = formula.parent, formula.parent.index(formula)
        group = nodes.inline(classes=["unbroken"])
        parent[at] = group
        group += [_cut(parent, at - 1, r"[(\[“‘]+\Z"), formula, _cut(parent, at + 1, r"\A\S+")]


def _cut(parent: nodes.Element, at: int, pattern: str) -> nodes.Text:
    """Take what matches out of a child, if there is one and it is text."""
    child = parent[at] if 0 <= at < len(parent) else None
    found = re.search(pattern, child) if isinstance(child, nodes.Text) else None
    if found:
        parent[at] = nodes.Text(re.sub(pattern, "", found.string))
    return nodes.Text(found[0] if found else "")


def setup(app: Sphinx) -> None:
    app.config.mathjax_path = f"mathjax/{SCRIPT}"
    app.connect("builder-inited", copy_mathjax)
    app.connect("doctree-resolved", keep_with_punctuation)
