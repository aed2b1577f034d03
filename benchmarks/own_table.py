"""How long the panel on Your own data takes from the choice of a file to its picture."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from scripts.chromium import chromium
from tests.building import build
from tests.hands_on.hosting import hosted
from tests.table.sample import choose_file, choose_method, lay_out

from . import data
from .measure import duration, print_table, verdict

# The method, the rows, the columns, k, and the target in seconds. The last four are at the limits.
CASES = [
    ("PCA", 10_000, 20, 8, 2),
    ("k-means", 10_000, 20, 8, 2),
    ("PCA", 2_500, 199, 8, None),
    ("k-means", 20_000, 10, 56, None),
    ("DBSCAN", 2_000, 25, 8, None),
    ("logistic regression", 50_000, 9, 8, None),
]

# Seconds until the result is painted, and the longest that the page was too busy to answer.
WATCH = """(root) => void (window.waited = new Promise((done) => {
    let start, longest = 0;
    root.addEventListener("change", () => (start ??= performance.now()), true);
    new PerformanceObserver((tasks) => {
        if (start) longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
    const finish = () => done([(performance.now() - start) / 1000, longest / 1000]);
    new MutationObserver(() => root.ariaBusy || requestAnimationFrame(() => setTimeout(finish)))
        .observe(root, { attributeFilter: ["aria-busy"] });
}))"""


def timed(page, content):
    page.locator(".mlcourse-table").evaluate(WATCH)
    choose_file(page, content)
    assert page.locator(".mlcourse-stepper").count(), page.locator(".table-error").inner_text()
    return page.evaluate("waited")


def rows(page, seed):
    for method, n, p, k, target in CASES:
        table = pd.DataFrame(data.blobs(seed, n, p, 8)[0]).add_prefix("x").round(4)
        table["y"] = np.random.default_rng(seed).choice(["no", "yes"], n)
        choose_file(page, table.head(60).to_csv(index=False).encode())  # this starts Python
        choose_method(page, method)
        page.locator("[name=k]").evaluate("(field, k) => (field.value = k)", k)
        content = table.to_csv(index=False).encode()
        wait, busy = map(median, zip(*(timed(page, content) for _ in range(3)), strict=True))
        met = verdict(f"under {target} s", wait < target) if target else ""
        name = f"{method}, {n:,} × {p}" + f", k = {k}" * (method == "k-means")
        yield [name, duration(wait), duration(busy), met]


def table(seed):
    with TemporaryDirectory() as folder:
        build(lay_out(Path(folder)), folder, {})
        with hosted(Path(folder, "_build/html")) as host, chromium() as running:
            page = running.new_page()
            page.goto(host.address + "book/own-data.html")
            print_table(
                ["a reader's file", "drawn in", "longest pause", "target"], rows(page, seed)
            )
