"""Python comes from the site itself, once, when it is wanted; and what a reader sees if not."""

import fnmatch
import gzip
import io
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.building import build
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import (
    CHAPTER,
    DECK,
    RIGHT,
    built,
    drag,
    lay_out,
    press_run,
    run,
    verdict_in,
)

DOWNLOADS = ["mlcourse", "stdlib", "wasm", "wheels"]
KEPT = """async () => {
    const requests = await (await caches.open(mlcoursePython.folder)).keys();
    return requests.map(({ url }) => url.split("/").pop());
}"""


def downloads(host):
    return [role for role in host.runtime_requests() if role in DOWNLOADS]


def can_be_stepped(stepper):
    caption = stepper.locator("[aria-live]")
    stepper.get_by_role("button", name="Reset").click()
    before = caption.inner_text()
    stepper.get_by_role("button", name="Next", exact=True).click()
    return caption.inner_text() != before


def cut_short(handler):
    with handler.send_head() as file:
        handler.wfile.write(file.read(10_000))


def sign_in_page(handler):
    handler.path = "/index.html"
    SimpleHTTPRequestHandler.do_GET(handler)


def not_found(handler):
    handler.send_error(404)


def test_the_runtime_weighs_under_half_of_jupyterlite(small_site):
    files = (small_site / "_static/python").iterdir()
    assert 5e6 < sum(len(gzip.compress(path.read_bytes(), 1)) for path in files) < 18.9e6 / 2


def test_python_is_downloaded_on_first_use_with_progress_and_kept(browser, host):
    go_on = threading.Event()

    def when_told(handler):
        go_on.wait(120)
        SimpleHTTPRequestHandler.do_GET(handler)

    host.instead["/wasm-"] = when_told
    with visit(browser, host.address + CHAPTER) as (page, faults):
        exercise, stepper = page.locator(".mlcourse-exercise"), page.locator(".mlcourse-stepper")
        stepper.hover()
        assert set(host.runtime_requests()) <= {"editor"}
        press_run(exercise, RIGHT)
        bar = exercise.get_by_role("progressbar").and_(page.locator("[value]"))
        assert 0 < bar.evaluate("bar => bar.position") < 1
        assert can_be_stepped(stepper)
        go_on.set()
        assert verdict_in(exercise).startswith("✓")
        expect(exercise.get_by_role("progressbar")).to_have_count(0)

        page.goto(host.address + DECK)
        page.keyboard.press("PageDown")
        drag(page.locator(".mlcourse-stepper"), 60, 40)
        assert downloads(host) == DOWNLOADS
        assert faults == []


def test_python_starts_at_a_press_of_next_unless_the_browser_saves_data(browser, host):
    host.instead["/wasm-"] = not_found
    with visit(browser, host.address + CHAPTER) as (page, _):
        stepper = page.locator(".mlcourse-stepper")
        saving = "value => Object.defineProperty(navigator.connection, 'saveData', value)"
        page.evaluate(saving, {"value": True, "configurable": True})
        assert can_be_stepped(stepper) and not page.workers
        assert "worker" not in host.runtime_requests()
        page.evaluate(saving, {"value": False})
        with page.expect_worker() as started:
            stepper.get_by_role("button", name="Next", exact=True).click()
        while started.value in page.workers:
            page.wait_for_timeout(20)
        assert not stepper.get_by_role("alert").count(), "nobody has asked for Python yet"
        host.instead.clear()
        drag(stepper, 60, 40)


def test_a_failed_load_says_so_leaves_the_replay_working_and_can_be_tried_again(browser, host):
    with visit(browser, host.address + CHAPTER) as (page, _):
        exercise, stepper = page.locator(".mlcourse-exercise"), page.locator(".mlcourse-stepper")
        retry = exercise.get_by_role("button", name="Try again")
        host.instead["/worker-"] = not_found
        press_run(exercise, RIGHT)
        exercise.get_by_role("button", name="Not now").click()
        expect(retry).to_have_count(0)
        press_run(exercise, RIGHT)
        for failure in (cut_short, sign_in_page, not_found, None):
            retry.wait_for()
            assert "did not load" in exercise.get_by_role("alert").inner_text()
            assert can_be_stepped(stepper)
            host.instead = {"/wheels-": failure} if failure else {}
            retry.click()
        assert verdict_in(exercise).startswith("✓")
        assert downloads(host).count("wheels") == 4


def test_a_download_that_stalls_is_a_failure(browser, host):
    asked, over = threading.Event(), threading.Event()
    host.instead[".bin"] = lambda handler: (asked.set(), over.wait(120))
    with visit(browser, host.address + CHAPTER) as (page, _):
        page.clock.install()
        exercise = page.locator(".mlcourse-exercise")
        press_run(exercise, RIGHT)
        while not asked.is_set():
            page.wait_for_timeout(20)
        page.clock.fast_forward("01:00")
        exercise.get_by_role("button", name="Try again").wait_for()
    over.set()


def test_a_new_publication_brings_its_own_package_and_nothing_else(browser, tmp_path):
    """An edit to the package alone, and a build over the last, for a returning browser."""
    book = lay_out(tmp_path)
    package = (book / "mlcourse").resolve()
    (book / "mlcourse").unlink()
    shutil.copytree(package, book / "mlcourse", ignore=shutil.ignore_patterns("__pycache__"))
    verdicts = book / "mlcourse/classroom/verdicts.py"
    # Not visit(), whose routing turns the cache off.
    with hosted(built(book)) as host, browser.new_context() as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        exercise = page.locator(".mlcourse-exercise")
        page.goto(host.address + CHAPTER)
        assert run(exercise, RIGHT).endswith("passed.")
        verdicts.write_text(verdicts.read_text("utf-8").replace('"passed."', '"newer."'), "utf-8")
        built(book)
        host.requests.clear()
        page.reload()
        assert run(exercise, RIGHT).endswith("newer.")
        assert downloads(host) == ["mlcourse"]
        assert sorted(name.partition("-")[0] for name in page.evaluate(KEPT)) == sorted(
            [*DOWNLOADS, "snapshot"]
        )


def test_a_damaged_snapshot_of_pythons_memory_is_made_again(browser, host):
    damage = """async (name) => {
        const cache = await caches.open(mlcoursePython.folder);
        await cache.put(mlcoursePython.folder + name, new Response(new Uint8Array(2 ** 25)));
    }"""
    with visit(browser, host.address + CHAPTER) as (page, _):
        exercise = page.locator(".mlcourse-exercise")
        run(exercise, RIGHT)
        page.evaluate(damage, next(name for name in page.evaluate(KEPT) if "snapshot" in name))
        page.reload()
        press_run(exercise, RIGHT)
        exercise.get_by_role("button", name="Try again").click()
        assert verdict_in(exercise).startswith("✓")


def assert_all_but_python_works(page, remedy):
    exercise, stepper = page.locator(".mlcourse-exercise"), page.locator(".mlcourse-stepper")
    assert can_be_stepped(stepper)
    assert remedy in stepper.inner_text() and remedy in exercise.inner_text()
    expect(stepper.locator(".mlcourse-handle:visible")).to_have_count(0)
    expect(exercise.get_by_role("button", name="Run")).to_be_disabled()
    expect(exercise.get_by_role("textbox")).to_be_editable()


def test_from_the_disk_one_line_says_how_to_get_python(browser, small_site):
    with visit(browser, (small_site / CHAPTER).as_uri()) as (page, faults):
        assert_all_but_python_works(page, "make serve")
        assert faults == []


def test_without_npm_the_book_builds_and_says_what_is_missing(browser, tmp_path, monkeypatch):
    book = lay_out(tmp_path)
    (book / "node_modules").unlink()
    with monkeypatch.context() as bare:
        bare.setenv("PATH", os.fspath(tmp_path))
        result = build(book, book, {})
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("need npm") == 1
    with hosted(book / "_build/html") as host, visit(browser, host.address + CHAPTER) as visited:
        page, faults = visited
        assert_all_but_python_works(page, "npm")
        assert faults == []


@pytest.mark.parametrize("licence", ["numpy-*/licenses/LICENSE.txt", "contourpy-*/LICENSE"])
def test_the_wheels_keep_their_licences(small_site, licence):
    (path,) = small_site.glob("_static/python/wheels-*")
    assert fnmatch.filter(
        ZipFile(io.BytesIO(gzip.decompress(path.read_bytes()))).namelist(), licence
    )
