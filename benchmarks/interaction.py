"""What a reader waits for after moving a control or a handle, beside `interact` with matplotlib.

Both show the same run on the same points. The clock is the browser's own.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
import numpy as np

import mlcourse as ml
from scripts.chromium import chromium
from tests.browser import visit
from tests.building import build
from tests.hands_on.hosting import hosted
from tests.jupyterlab import open_and_run, serve
from tests.widgets.hands import centre, drag, lay_out_book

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

def peer(name, options, show):
    control = ipywidgets.Dropdown(options=options)
    box = ipywidgets.interactive(lambda value: show(value), value=control)
    return box.add_class(name + "-box")

ours = ml.widgets.kmeans_stepper(X, {K}).add_class("ours-box")

near, x, y = np.load("near.npy"), np.load("x.npy"), np.load("y.npy")
loss, grid = ml.logistic_objective(x, y), np.linspace(-3, 3, 33)
surface = [[loss.value([a, b]) for a in grid] for b in grid]

def lloyd(value):
    fit = ml.fit_kmeans(near, {K}, init=near[value : value + {K}])
    plt.scatter(*near.T, c=fit.labels, s=8)
    plt.scatter(*fit.centroids.to_numpy().T, c="red", marker="x")
    plt.show()

def newton(value):
    run = ml.minimize(loss, [value, 0], method=ml.damped_newton_steps)
    left, right = plt.subplots(1, 2)[1]
    left.contour(grid, grid, surface)
    left.plot(*np.transpose([step.x for step in run.steps]), "o-")
    right.scatter(x, y, s=8)
    right.plot(grid, ml.sigmoid(run.x[0] + run.x[1] * grid))
    plt.show()

display(
    ours,
    peer("step", [0, 1], lambda t: draw(steps[t].centroids)),
    peer("rerun", ours.controls["k"].options, lambda k: draw(refit(k))),
    peer("lloyd", [0, 1], lloyd),
    peer("newton", [0, 1], newton),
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
    const select = box.querySelector("select");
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
        select.dispatchEvent(new Event(name === "ours" ? "input" : "change", { bubbles: true }));
    });
    document.body.getBoundingClientRect();
    return (performance.now() - start) / 1000;
}"""

# Seconds from a move of the pointer until Python's new run is on the page and laid out.
WATCH = """(root) => {
    window.times = [];
    let start;
    root.addEventListener("pointermove", () => (start = performance.now()), true);
    new MutationObserver(() => {
        document.body.getBoundingClientRect();
        if (start) times.push(performance.now() - start);
        start = undefined;
    }).observe(root.querySelector(".mls-canvas"), { subtree: true, attributes: true });
}"""


def dragged(running, folder, steppers):
    """The median seconds from pointer to picture for each stepper, on a built site."""
    (folder / "book").mkdir()
    build(lay_out_book(folder / "book", steppers), folder / "book", {})
    with (
        hosted(folder / "book/_build/html") as host,
        visit(running, host.address + "book/steppers.html") as (page, faults),
    ):
        medians = []
        for root in page.locator(".mlcourse-stepper").all():
            knob = root.locator(".mlcourse-handle").first
            drag(page, knob, (5, 5))  # loads Python, and warms it up
            x, y = centre(knob)
            page.mouse.move(x, y)
            page.mouse.down()
            root.evaluate(WATCH)
            for move in range(1, 2 * MOVES + 1):
                page.mouse.move(x + 2 * move, y + 2 * move)
                page.wait_for_function(f"times.length >= {move}")
            medians.append(median(page.evaluate("times")) / 1000)
            page.mouse.up()
    assert not faults, faults
    return medians


def on_a_page(running, folder, X):
    """The median seconds until a step is laid out, and until it is painted."""
    ml.widgets.kmeans_stepper(X, K, start="crowded").to_html(folder / "page.html")
    with visit(running, (folder / "page.html").as_uri(), reduced_motion="reduce") as (page, faults):
        times = page.evaluate(STEP, 2 * MOVES)
    assert not faults, faults
    return np.median(times, axis=0)


def in_jupyterlab(running, folder, **arrays):
    """The median seconds of our rerun and of each of the four peers, taken in turns."""
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(NOTEBOOK)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "live.ipynb")
    options = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
    with serve(folder) as address, running.new_context(**options) as context:
        page = context.new_page()
        open_and_run(page, address, "live.ipynb")
        for ready in (".ours-box [aria-live]", ".step-box img", ".newton-box img"):
            page.wait_for_selector(ready, state="attached")

        def choose(ours, peers):
            moves = [("ours", ours), ("step", peers), ("rerun", ours)]
            moves += [("lloyd", peers), ("newton", peers)]
            return [page.evaluate(CHOOSE, list(move)) for move in moves]

        choose(K + 1, 1)  # away from the first choices, and a warm-up
        rounds = [choose(K - 2 + move % 3, move % 2) for move in range(MOVES)]
    return map(median, zip(*rounds, strict=True))


def browser(seed):
    X, _ = data.blobs(seed, POINTS, 2, K)
    near, _ = data.blobs(seed, 300, 2, K)
    rng = np.random.default_rng(seed)
    x = rng.normal(size=500)
    y = rng.random(500) < ml.sigmoid(1.5 * x)
    steppers = ml.widgets.kmeans_stepper(near, K), ml.widgets.logistic_stepper(x, y)
    with TemporaryDirectory() as folder, chromium() as running:
        laid_out, painted = on_a_page(running, Path(folder), X)
        lloyd, newton = dragged(running, Path(folder), steppers)
        times = in_jupyterlab(running, Path(folder), points=X, near=near, x=x, y=y)
        rerun, peer_step, peer_rerun, peer_lloyd, peer_newton = times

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
    print_table(
        ["pointer to picture, on the site", "stepper", "`interact`", "peer ÷ ours", "target"],
        [
            row("k-means on 300 points", lloyd, peer_lloyd, 4),
            row("Newton's method on 500 rows", newton, peer_newton, 4),
        ],
    )
