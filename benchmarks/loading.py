"""What must load before anything happens: the package, a page of the book, and its Python."""

import atexit
import gzip
import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
from playwright.sync_api import sync_playwright

import mlcourse as ml
from book._ext.course_site.python import STATIC, python_tags, write_runtime
from book._ext.course_site.python.bundle import PYODIDE, download_wheels
from scripts.chromium import CHROMIUM, chromium
from scripts.contents import ROOT, pages
from tests.browser import visit
from tests.building import build
from tests.hands_on.hosting import hosted

from . import data
from .measure import against, duration, print_table, verdict

JUPYTERLITE_MB = 18.9
STARTS = 5
DATA = "[[0], [1], [2], [3]], [0, 1, 0, 1]"
IMPORTS = [
    ("import", "import mlcourse", "import sklearn.linear_model", 2),
    (
        "import, and a first logistic fit",
        f"import mlcourse; mlcourse.fit_logistic({DATA})",
        f"import sklearn.linear_model as m; m.LogisticRegression().fit({DATA})",
        None,
    ),
]

OURS = """<script>
const times = mlcoursePython.ask(%s).then((reply) => {
    if (reply.error) throw new Error(reply.error);
    const [{ startTime, duration }] = performance.getEntriesByName("python-start");
    return [duration, performance.now() - startTime];
});
</script>"""
STOCK = """<script>
const [begun, worker] = [performance.now(), new Worker("stock/worker.js", { type: "module" })];
const times = new Promise((done) => (worker.onmessage = () => done([performance.now() - begun])));
</script>"""
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
pyodide.runPython("import numpy");
postMessage("ready");
"""


def python(*words):
    return subprocess.run([sys.executable, *words], cwd=ROOT, capture_output=True, text=True)


def in_new_python(code):
    timed = f"from time import process_time as now; start = now(); {code}; print(now() - start)"
    result = python("-c", timed)
    assert result.returncode == 0, result.stderr
    return float(result.stdout)


def imports(seed):
    def row(work, ours, peer, target):
        rounds = [(in_new_python(ours), in_new_python(peer)) for _ in range(3)]
        ours, peer = map(median, zip(*rounds, strict=True))
        return [work, duration(ours), duration(peer), *against(peer / ours, target)]

    header = ["work", "`mlcourse`", "`sklearn.linear_model`", "peer ÷ ours", "target"]
    print_table(header, (row(*case) for case in IMPORTS))


@cache
def whole_site():
    """Build the book, once for all the benchmarks that read it."""
    folder = mkdtemp()
    atexit.register(shutil.rmtree, folder)
    result = build(ROOT, folder, {})
    assert result.returncode == 0, result.stderr
    return Path(folder, "_build/html")


def page(seed):
    """The most that a page of the book loads before it is used, and what Python adds to that."""

    def weight(paths):
        return sum(len(gzip.compress(path.read_bytes())) for path in paths) / 1e6

    def row(what, size, target):
        return [what, f"{size:.2f} MB", verdict(f"under {target:g} MB", size < target)]

    site, weights = whole_site(), {}
    with chromium() as running:
        for name in pages():
            with hosted(site) as host, visit(running, f"{host.address}{name}.html"):
                weights[name] = weight(host.files_sent())
    python_itself = weight((site / "_static/python").iterdir())
    heaviest = max(weights, key=weights.get)
    print_table(
        ["download", "gzipped", "target"],
        [
            row(f"the heaviest page's first load ({Path(heaviest).name})", weights[heaviest], 0.75),
            row("Python and the editor, once", python_itself, JUPYTERLITE_MB / 2),
        ],
    )


def write_starts(site, seed):
    """Write ours.html and stock.html. Each sets `times` to the milliseconds of its stages."""
    shutil.copytree(STATIC, site / "_static")
    write_runtime(site)
    session = ml.widgets.kmeans_stepper(data.blobs(seed, 300, 2, 4)[0], 4).session
    move = {"name": "Starting centroid", "item": 0, "path": [[0, 0]], "step": 0, "moving": False}
    drag = json.dumps({"recipe": session.recipe(), "state": session.first, "move": move})
    (site / "ours.html").write_text(python_tags("") + OURS % drag)
    shutil.copytree(PYODIDE, site / "stock")
    (numpy,) = (w.name for w in download_wheels(site / "stock") if w.name.startswith("numpy"))
    (site / "stock/worker.js").write_text(STOCK_WORKER % numpy)
    (site / "stock.html").write_text(STOCK)


def start(seed):
    """Start Python from the browser's cache, beside Pyodide as it comes with NumPy's wheel."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site, profile = Path(folder, "site"), Path(folder, "profile")
        write_starts(site, seed)
        # A profile on the disk, since a private window caches no file as large as the stock ones.
        launch = playwright.chromium.launch_persistent_context
        with hosted(site) as host, launch(profile, executable_path=CHROMIUM) as window:

            def times(name):
                with window.new_page() as tab:
                    tab.goto(f"{host.address}{name}.html")
                    return tab.evaluate("times")

            def both():
                return times("ours") + times("stock")

            both(), both()  # to fill the caches of files and of compiled code
            host.requests.clear()
            rounds = [both() for _ in range(STARTS)]
            assert not [path for path in host.files_sent() if path.stat().st_size > 1e6]
    started, drawn, stock = np.median(rounds, axis=0) / 1000

    def row(until, ours, target):
        return [until, duration(ours), duration(stock), f"{ours / stock:.2f}", target]

    print_table(
        ["a cached start, until", "ours", "stock Pyodide, to NumPy", "ours ÷ stock", "target"],
        [
            row("NumPy is imported", started, verdict("at most 0.6", started <= 0.6 * stock)),
            row("a first drag of k-means is answered", drawn, ""),
        ],
    )
