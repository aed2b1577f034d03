"""How long a new reader waits for their first drag to be answered, on a line of 20 Mbit/s."""

import gzip
import threading
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import mlcourse as ml
from scripts.chromium import chromium
from tests.building import build
from tests.hands_on.hosting import hosted
from tests.widgets.hands import centre, lay_out_book, press

from . import data
from .measure import duration, print_table, verdict

BYTES_A_SECOND, CHUNK = 20e6 / 8, 50_000
STEPPING, VISITS = 5, 3  # seconds, and new readers

# Seconds from the pointer's press until the dragged run is on show.
WATCH = """(root) => void (window.waited = new Promise((done) => {
    let start;
    root.addEventListener("pointerdown", () => (start = performance.now()), true);
    new MutationObserver(() => done((performance.now() - start) / 1000)).observe(
        root.querySelector("[aria-live]"), { childList: true });
}))"""


def slow_line():
    """Return a handler whose downloads share one line. Scripts are gzipped, as a host does."""
    line, free_at = threading.Lock(), 0.0

    def send(handler):
        nonlocal free_at
        content = Path(handler.translate_path(handler.path)).read_bytes()
        handler.send_response(200)
        if handler.path.endswith(".js"):
            content = gzip.compress(content, 1)
            handler.send_header("Content-Encoding", "gzip")
            handler.send_header("Content-Type", "text/javascript")
        handler.end_headers()
        for start in range(0, len(content), CHUNK):
            chunk = content[start : start + CHUNK]
            with line:  # a late wake-up is made up for, or the line would be slower than it says
                free_at = max(free_at, time.monotonic() - 0.02) + len(chunk) / BYTES_A_SECOND
                pause = free_at - time.monotonic()
            time.sleep(max(pause, 0))
            handler.wfile.write(chunk)

    return send


def wait_of_a_new_reader(running, address, stepping):
    with running.new_context() as context:
        page = context.new_page()
        page.goto(address)
        root = page.locator(".mlcourse-stepper")
        x, y = centre(root.locator(".mlcourse-handle").first)
        if stepping:
            press(root, "Next")
            page.wait_for_timeout(1000 * stepping)
            x, y = centre(root.locator(".mlcourse-handle").first)
        root.evaluate(WATCH)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 20, y + 20)
        return page.evaluate("waited")


def report(site):
    with hosted(site) as host, chromium() as running:
        host.instead["/_static/python/"] = slow_line()
        address = host.address + "book/steppers.html"
        at_once, later = (
            median(wait_of_a_new_reader(running, address, stepping) for _ in range(VISITS))
            for stepping in (0, STEPPING)
        )
    rows = [
        ["at once", duration(at_once), ""],
        [f"after stepping for {STEPPING} s", duration(later), verdict("under 1 s", later < 1)],
    ]
    print_table(["a first drag at 20 Mbit/s", "the wait", "target"], rows)


def drag(seed):
    stepper = ml.widgets.kmeans_stepper(data.blobs(seed, 300, 2, 4)[0], 4)
    with TemporaryDirectory() as folder:
        build(lay_out_book(Path(folder), [stepper]), folder, {})
        report(Path(folder, "_build/html"))
