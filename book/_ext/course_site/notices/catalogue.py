"""Everything that the site ships, and where its licences are found.

tests/site/test_notices.py fails if the build holds a file that no notice here claims.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ..npm import node_modules
from ..python import runtime
from .texts import Texts, from_checkout, from_npm, from_wheel, installed, kept

DATA = "mlcourse/datasets/data"


@dataclass
class Notice:
    title: str
    purpose: str
    files: str  # patterns, parted by spaces, from the site's _static/
    texts: Texts


def notices() -> Iterator[Notice]:
    """Yield the notices of this build, which without npm ships less."""
    yield from _always()
    if node_modules():
        yield from _with_npm()
    if runtime():
        yield from _with_python()


def _always() -> Iterator[Notice]:
    yield Notice(
        "This book",
        "Its text, its own scripts and the mlcourse package.",
        "python/mlcourse-* search/entries.js questions/* progress/catalogue.js",
        from_checkout("LICENSE"),
    )
    yield Notice(
        "The data sets",
        "They come inside the package. The README gives the source and the licence of each.",
        "../_package/*.whl table/penguins.csv",
        from_checkout(f"{DATA}/README.md", f"{DATA}/licences/*"),
    )
    yield Notice(
        "MathJax",
        "Typesets the mathematics. The mhchem parser and the speech rules within it have the same "
        "licence, and its fonts have their own.",
        "mathjax/*",
        kept("mathjax", "mathjax-fonts"),
    )
    yield Notice(
        "Sphinx, Jupyter Book and MyST-NB",
        "Make the pages, and add styles and scripts to them.",
        "basic.css doctools.js documentation_options.js language_data.js searchtools.js "
        "sphinx_highlight.js file.png minus.png plus.png mystnb.*.css",
        installed("sphinx", "jupyter-book", "myst-nb"),
    )
    yield Notice(
        "The Sphinx Book and PyData themes",
        "Lay out the pages, with Bootstrap, Popper and compare-versions. The logos on the launch "
        "buttons belong to their services.",
        "styles/*theme.css* scripts/*theme.js* scripts/bootstrap.js* *webpack-macros.html "
        "images/logo_* locales/*/booktheme.*",
        chain(
            installed("sphinx-book-theme", "pydata-sphinx-theme"),
            kept("bootstrap", "popper", "compare-versions"),
        ),
    )
    yield Notice(
        "Font Awesome Free",
        "The icons on the buttons. The pages load a copy of the font that is cut down to those.",
        "vendor/fontawesome/* scripts/fontawesome.js* icons.woff play-solid.svg",
        kept("fontawesome"),
    )
    yield Notice(
        "Sphinx extensions",
        "Fold the answers and copy the code, with clipboard.js, Octicons and Tabler Icons.",
        "sphinx-design.min.css design-tabs.js copybutton* clipboard.min.js copy-button.svg "
        "check-solid.svg sphinx-thebe.* togglebutton.*",
        chain(
            installed("sphinx-design", "sphinx-copybutton", "sphinx-thebe", "sphinx-togglebutton"),
            kept("clipboard", "tabler"),
        ),
    )
    yield Notice(
        "Pygments",
        "Colours the code.",
        "pygments.css",
        installed("pygments", "accessible-pygments"),
    )


def _with_npm() -> Iterator[Notice]:
    yield Notice(
        "reveal.js",
        "Shows the slides. The speaker's view includes Marked.",
        "reveal/*",
        chain(from_npm("reveal.js"), kept("marked")),
    )
    yield Notice("MiniSearch", "Searches the book.", "search/minisearch.*", from_npm("minisearch"))
    yield Notice("Papa Parse", "Reads your own table.", "table/papaparse.js", from_npm("papaparse"))


def _with_python() -> Iterator[Notice]:
    yield Notice(
        "CPython",
        "The Python that runs in the page. Its standard library is compiled to bytecode, less the "
        "modules that no page can use. Its build includes zlib, SQLite and XZ, which ask for no "
        "notice, and the libraries below.",
        "python/wasm-* python/stdlib-*",
        kept("cpython", "cpython-incorporated", "bzip2", "hacl", "zstd"),
    )
    yield Notice(
        "Pyodide",
        "Fits CPython to a browser, with Emscripten. It is under the Mozilla Public License 2.0, "
        "and its source code is at https://github.com/pyodide/pyodide. fflate unpacks its files.",
        "python/worker-*",
        chain(
            from_checkout(f"{DATA}/licences/MPL-2.0.txt"),
            kept("emscripten", "musl", "error-stack-parser", "stackframe"),
            from_npm("pyodide", "fflate"),
        ),
    )
    yield Notice(
        "NumPy, contourpy and lazy_loader",
        "The libraries that the Python in the page imports.",
        "python/wheels-*",
        chain(from_wheel("numpy"), from_wheel("contourpy"), installed("lazy_loader")),
    )
    parts = ("commands", "lang-python", "language", "state", "view")
    yield Notice(
        "CodeMirror",
        "The editor of the exercises.",
        "python/editor-*",
        from_npm(*(f"@codemirror/{part}" for part in parts)),
    )
