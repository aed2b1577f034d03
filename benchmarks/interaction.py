"""What a reader waits for after moving a control: a stepper, beside `interact` with matplotlib.

Both show k-means on the same points. The clock is the browser's own.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
import numpy as np

import mlcourse as ml
from scripts.chromium import chromium
from tests.browser import visit
from tests.jupyterlab import open_and_run, serve

from . import data
from .measure import against, duration, print_table, verdict

POINTS, K, MOVES = 2000, 4, 12
FRAME = 1 / 60

NOTEBOOK = f"""
import ipywidgets, matplotlib.pyplot as plt, numpy as np
import mlcourse as ml
from mlcourse.core.kmeans import nearest_centroid

X = np.load("points.npy")
steps = ml.fit_kmeans(X, {K}).steps

def draw(centroids):
    plt.scatter(*X.T, c=nearest_centroid(X, centroids), s=8)
    plt.scatter(*centroids.T, c="red", marker="x")
    plt.show()

def refit(k):
    return ml.fit_kmeans(X, int(k)).steps[0].centroids

def peer(name, options, centroids):
    control = ipywidgets.Dropdown(options=options).add_class(name)
    box = ipywidgets.interactive(lambda value: draw(centroids(value)), value=control)
    return box.add_class(name + "-box")

ours = ml.widgets.kmeans_stepper(X, {K}).add_class("ours-box")
ours.controls["k"].add_class("ours")
display(
    ours,
    peer("step", [0, 1], lambda t: steps[t].centroids),
    peer("rerun", ours.controls["k"].options, refit),
)
"""

# Seconds of script, style and layout for each step, and then until that frame has been painted.
STEP = """async (moves) => {
    const slider = document.querySelector(".mlcourse-stepper input[type=range]");
    const caption = document.querySelector(".mlcourse-stepper [aria-live]");
    const times = [];
    for (let move = 1; move <= moves; move++) {
        await new Promise((done) => setTimeout(done, 100));
        await new Promise(requestAnimationFrame);
        const [start, before] = [performance.now(), caption.textContent];
        slider.value = move % (Number(slider.max) + 1);
        slider.dispatchEvent(new Event("input"));
        document.body.getBoundingClientRect();
        const laidOut = performance.now();
        await new Promise((done) => setTimeout(done));
        if (caption.textContent === before) throw new Error("The step did not change.");
        times.push([(laidOut - start) / 1000, (performance.now() - start) / 1000]);
    }
    return times;
}"""

# Seconds from choosing an option until the kernel's answer is on the page and laid out.
CHOOSE = """async ([name, option]) => {
    const box = document.querySelector(`.${name}-box`);
    const select = box.querySelector(`.${name} select`);
    const shown = () =>
        box.querySelector("img")?.src ?? box.querySelector("[aria-live]")?.textContent;
    box.scrollIntoView();
    await new Promise((done) => setTimeout(done, 200));
    const [start, before] = [performance.now(), shown()];
    await new Promise((done, fail) => {
        const observer = new MutationObserver(() => {
            if (shown() && shown() !== before) done(observer.disconnect());
        });
        observer.observe(box, { subtree: true, childList: true, attributes: true });
        setTimeout(() => fail(new Error(`Nothing changed in ${name}.`)), 60000);
        select.selectedIndex = option;
        select.dispatchEvent(new Event("change", { bubbles: true }));
    });
    document.body.getBoundingClientRect();
    return (performance.now() - start) / 1000;
}"""


def on_a_page(running, folder, X):
    """The median seconds until a step is laid out, and until it is painted."""
    ml.widgets.kmeans_stepper(X, K, start="crowded").to_html(folder / "page.html")
    with visit(running, (folder / "page.html").as_uri(), reduced_motion="reduce") as (page, faults):
        times = page.evaluate(STEP, 2 * MOVES)
    assert not faults, faults
    return np.median(times, axis=0)


def in_jupyterlab(running, folder, X):
    """The median seconds of our rerun, the peer's step and the peer's rerun, taken in turns."""
    np.save(folder / "points.npy", X)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(NOTEBOOK)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "live.ipynb")
    options = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
    with serve(folder) as address, running.new_context(**options) as context:
        page = context.new_page()
        open_and_run(page, address, "live.ipynb")
        for ready in (".ours-box [aria-live]", ".step-box img", ".rerun-box img"):
            page.wait_for_selector(ready, state="attached")

        def choose(ours, peers):
            moves = [("ours", ours), ("step", peers), ("rerun", ours)]
            return [page.evaluate(CHOOSE, list(move)) for move in moves]

        choose(2, 1)  # away from the first choices, and a warm-up
        rounds = [choose(move % 3, move % 2) for move in range(MOVES)]
    return map(median, zip(*rounds, strict=True))


def browser(seed):
    X, _ = data.blobs(seed, POINTS, 2, K)
    with TemporaryDirectory() as folder, chromium() as running:
        laid_out, painted = on_a_page(running, Path(folder), X)
        rerun, peer_step, peer_rerun = in_jupyterlab(running, Path(folder), X)

    def row(work, ours, peer, target):
        return [work, duration(ours), duration(peer), *against(peer / ours, target)]

    frame = verdict(f"one frame, {duration(FRAME)}", painted <= FRAME)
    print_table(
        [f"k-means on {POINTS:,} points", "stepper", "`interact`", "peer ÷ ours", "target"],
        [
            row("a step: script and layout", laid_out, peer_step, 8),
            ["a step: with painting too", duration(painted), "", "", frame],
            row("a new k in JupyterLab", rerun, peer_rerun, 2),
        ],
    )
