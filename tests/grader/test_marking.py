"""The marking page, in a real browser."""

import io
import json
import shutil
from base64 import b64decode
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from pillow_heif import register_heif_opener
from playwright.sync_api import expect

from mlgrader.marking.previews import previews
from mlgrader.store.opening import read_folder
from mlgrader.store.records import Record
from tests.browser import visit
from tests.grader.mock_class import read_grades
from tests.grader.mock_marking import give, graded_class, marking, press, run
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox
expect.set_options(timeout=60_000)

MARKUP = "</script><script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>"
ANSWER = f"{MARKUP}\n\n$a_1 < b_1$ is **so** ![](https://example.org/a.png)"
ZOE = "Zoë <b>_7"


def photo(kind):
    """A wide picture whose camera was held upright."""
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (3000, 1500), "white").save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    answers = {
        f"{ZOE}_assignsubmission_file/hw1.ipynb": {"why": ANSWER},
        "Bo Wu_8_assignsubmission_file/hw1.ipynb": {"total": "total = 11"},
    }
    files = {"zoe.jpg": photo("JPEG"), "zoe.html": MARKUP, "zoe.docx": "PK"}
    files = {f"{ZOE}_assignsubmission_file/{name}": content for name, content in files.items()}
    return graded_class(tmp_path_factory.mktemp("course"), answers, files)


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded.parent, tmp_path / "course") / "grades"


def go_to(page, question, student):
    page.get_by_label("Question", exact=True).select_option(question)
    if page.get_attribute("#names", "aria-pressed") == "false":
        page.click("#names")
    page.get_by_label("Go to a script").select_option(label=student)
    press(page)


def test_an_answer_is_rendered_without_its_name_and_runs_nothing(out, browser):
    give(out, "Bo Wu_8", why=2)
    with marking(out) as url, visit(browser, url) as (page, faults):
        expect(page.locator("#answer")).to_contain_text(MARKUP)
        expect(page.locator("#answer strong")).to_have_text("so")
        expect(page.locator("#answer math msub")).to_have_count(2)
        expect(page.locator("#model")).to_contain_text("secret model")
        expect(page.locator("#files img")).to_have_js_property("naturalHeight", 2000)
        expect(page.locator("#files")).to_contain_text(MARKUP)
        expect(page.locator("#files a")).to_have_attribute("download", "file-2.docx")
        assert not Axe().run(page).response["violations"]
        page.keyboard.press("n")
        expect(page.get_by_role("dialog")).to_contain_text("def centre(values)")
        assert "zoë" not in page.content().lower() and "zoe." not in page.content()
        assert page.evaluate("window.ran") is None
        assert not faults


def test_keys_tick_the_scheme_and_reuse_a_comment(out, browser):
    with marking(out) as url, visit(browser, url) as (page, faults):
        go_to(page, "working", ZOE)
        press(page, "a", "3")
        expect(page.get_by_label("Mark", exact=True)).to_have_value("3")
        press(page, "1", "2", "z", "c")
        page.keyboard.type("Say <why>, as $x_1$.")
        press(page, "Enter", "Enter")
        expect(page.locator("#script")).to_contain_text("Bo Wu_8")
        press(page, "3", "q")
        page.reload()
        expect(page.locator("#bank input")).to_be_checked()
        expect(page.locator("#count")).to_have_text("2 of 2 marked")
        press(page, "Enter")
        expect(page.get_by_label("Question", exact=True)).to_have_value("why")
        assert not faults
    for row in read_grades(out).values():
        assert row["working"] == "2"
        feedback = (out / row["feedback"]).read_text()
        assert "Say &lt;why&gt;, as <math>" in feedback and "secret" not in feedback


def test_a_typed_mark_is_saved_as_meant_or_refused(out, browser):
    with marking(out) as url, visit(browser, url) as (page, _):
        go_to(page, "working", ZOE)
        for wrong in ("4.5", "-1", "1e0", "three", "1,2,3", "1,000"):
            press(page, "m")
            page.keyboard.type(wrong)
            press(page, "Enter")
            page.get_by_role("button", name="Next to mark").click()
            expect(page.locator("#refusal")).to_contain_text(f"“{wrong}” was not saved")
            expect(page.locator("#script")).to_contain_text(ZOE)
            press(page, "Escape")
        press(page, "m", "3", ",", "5", "Enter")
        go_to(page, "test_total", "Bo Wu_8")
        expect(page.locator("#strip .short")).to_have_count(1)
        expect(page.locator("#answer")).to_contain_text("The test failed")
        press(page, "1")
        go_to(page, "test_total", ZOE)
        press(page, "0", "Delete")
    rows = read_grades(out)
    assert (rows[ZOE]["working"], rows["Bo Wu_8"]["working"]) == ("3.5", "")
    assert (rows[ZOE]["test_total"], rows["Bo Wu_8"]["test_total"]) == ("2", "1")


def test_a_changed_answer_waits_until_its_mark_is_kept(out, browser):
    give(out, "Bo Wu_8", "Thin.", why=1.5)
    give(out, "Bo Wu_8", "No mean.", {"the sum": 1}, working=1)
    better = {"why": "Better.", "working": "Whole."}
    graded_class(out.parent, {"Bo Wu_8_assignsubmission_file/hw1.ipynb": better})
    with marking(out) as url, visit(browser, url) as (page, _):
        go_to(page, "why", "Bo Wu_8")
        press(page, "c", "x", "Enter", "z")
        expect(page.locator("#changed")).to_contain_text("changed since it was given 1.5")
        press(page, "k")
        expect(page.locator("#changed")).to_be_hidden()
        go_to(page, "working", "Bo Wu_8")
        expect(page.locator("#changed")).to_contain_text("given 1 and “No mean.”")
        press(page, "1", "2", "3")
    row = read_grades(out)["Bo Wu_8"]
    assert (row["why"], row["working"]) == ("1.5", "4")
    feedback = (out / row["feedback"]).read_text()
    assert "Thin." in feedback and "No mean." not in feedback


def test_a_number_typed_without_m_is_read_whole(out, browser):
    paper = json.loads((out / "paper.json").read_text())
    paper[0]["points"] = 12
    (out / "paper.json").write_text(json.dumps(paper))
    with marking(out) as url, visit(browser, url) as (page, faults):
        typed = {"test_spread": "2.5", "test_centre": "10", "working": "1,5", "why": ".5"}
        for question, keys in typed.items():
            go_to(page, question, ZOE)
            press(page, *keys, "Enter")
        go_to(page, "working", ZOE)
        expect(page.locator("#scheme :checked")).to_have_count(0)
        assert not faults
    assert [read_grades(out)[ZOE][question] for question in typed] == ["2.5", "10", "1.5", "0.5"]


def test_a_comment_keeps_its_key_and_the_last_news_does_not_outlive_a_mark(out, browser):
    give(out, ZOE, why=1, working=1)
    give(out, "Bo Wu_8", why=1, working=1)
    with marking(out) as url, visit(browser, url) as (page, _):
        go_to(page, "why", ZOE)
        for text in ("Gone.", "Gone.\n\nRare.", "Gone.\n\nRare.\n\nCommon."):
            page.fill("#comment", text)
            press(page, "Enter")
        press(page, "q")
        go_to(page, "why", "Bo Wu_8")
        press(page, "e")
        page.reload()
        expect(page.locator("#bank label:visible")).to_have_text(["WRare.", "ECommon."])
        press(page, "Enter")
        expect(page.locator("#news")).to_contain_text("Everything is marked")
        press(page, "Delete")
        expect(page.locator("#news")).to_be_empty()


def test_a_turned_picture_can_be_seen_whole_and_keys_outlive_a_click_in_a_pdf(out, browser):
    Image.new("RGB", (600, 800), "white").save(next(out.glob("files/*")) / "a.pdf")
    # Not through `visit`, which would refuse the files of the browser's own PDF viewer.
    with marking(out) as url, browser.new_context() as context:
        (page := context.new_page()).goto(url)
        go_to(page, "why", ZOE)
        page.click("#files img")
        for is_wide in (True, False):
            page.click("#turn")
            page.evaluate("document.getElementById('zoom').scrollTo(0, 0)")
            box, picture = (page.locator(name).bounding_box() for name in ("#zoom", "#enlarged"))
            assert picture["x"] >= box["x"] and picture["y"] >= box["y"]
            assert (picture["width"] > picture["height"]) == is_wide
        press(page, "Escape")
        page.evaluate("addEventListener('blur', () => (window.wasLeft = true))")
        for _ in range(50):  # the viewer takes a click only once it has started
            page.click("#files iframe", delay=100)
            if page.evaluate("window.wasLeft"):
                break
        expect(page.locator("#work")).to_be_focused()
        assert page.evaluate("window.wasLeft")
        press(page, "2")
    assert read_grades(out)[ZOE]["why"] == "2"


def test_an_answer_that_uses_more_than_its_task_allows_comes_up(out, browser):
    record = (folder := read_folder(out)).record(Record(ZOE).key)
    record.answers["test_spread"]["caution"] = "spread calls <variance>."
    folder.save(record)
    for student in (ZOE, "Bo Wu_8"):
        give(out, student, why=1, working=1)
    with marking(out) as url, visit(browser, url) as (page, _):
        press(page, "Enter")
        expect(page.locator("#answer .notice")).to_have_text("spread calls <variance>.")
        press(page, "a", "Enter")
        expect(page.locator("#news")).to_contain_text("Everything is marked")
    assert "variance&gt;" not in folder.feedback(record).read_text()


def test_a_mark_that_is_not_saved_is_announced_and_can_be_rescued(out, browser, tmp_path):
    with browser.new_context() as context:
        page, second = context.new_page(), context.new_page()
        with marking(out) as url:
            for tab in (page, second):
                tab.goto(url)
                go_to(tab, "why", ZOE)
            press(page, "2")
            press(second, "1")
            expect(second.locator("#alarm")).to_contain_text("NOT SAVED: 1 mark, because someone")
            go_to(page, "why", "Bo Wu_8")
        press(page, "1")
        expect(page.locator("#alarm")).to_contain_text("does not answer")
        with page.expect_download() as rescued:
            page.get_by_role("button", name="Save to a file").click()
        rescued.value.save_as(tmp_path / "rescued.json")
    assert "1 taken" in run("merge", out, tmp_path / "rescued.json")
    assert [row["why"] for row in read_grades(out).values()] == ["1", "2"]


def test_the_server_needs_its_token_and_checks_each_mark(out):
    def status(address, body=None):
        try:
            return build_opener(ProxyHandler({})).open(address, body).status
        except HTTPError as error:
            return error.code

    with marking(out) as url:
        home, token = url.split("?")
        script = next(iter(json.load(build_opener(ProxyHandler({})).open(f"{home}names?{token}"))))
        assert [status(home), status(f"{home}?token=é".replace("é", "%C3%A9"))] == [403, 403]
        assert status(f"{home}mark", b"{}") == 403
        for path in ("grading.json", "files/../grades.csv", "formgrader", "api/kernels"):
            assert status(f"{home}{path}?{token}") == 404
        assert status(f"{home}summary?{token}") == 200
        mark = {"score": "1", "comment": "", "ticks": {}, "basis": "", "by": "", "at": 1}
        offer = {"script": script, "question": "why", "seen": "", "replaces": [], "mark": mark}
        assert status(f"{home}mark?{token}", json.dumps(offer).encode()) == 400
    assert {row["why"] for row in read_grades(out).values()} == {""}


def test_photographs_are_shown_whatever_they_are_called_and_decoded_only_in_the_sandbox(
    tmp_path, monkeypatch
):
    register_heif_opener()
    files = {f"ann/photo{n}": photo(kind) for n, kind in enumerate(["JPEG", "PNG", "HEIF", "WEBP"])}
    with monkeypatch.context() as patch:
        patch.delattr(Image, "open")
        out = graded_class(
            tmp_path, {"ann/hw1.ipynb": {}}, files | {"ann/a.jpg": photo("JPEG")[:60]}
        )
        cut, *whole = previews(folder := read_folder(out), folder.record("ann"))
    assert 'download="file-1.jpg"' in cut and len(whole) == 4
    for html in whole:
        with Image.open(io.BytesIO(b64decode(html.split("base64,")[1].rstrip('">')))) as shown:
            assert (max(shown.size), dict(shown.getexif())) == (2000, {})
