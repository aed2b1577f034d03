"""The panel in a browser. The tests share one page, since starting Python is most of the work."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, visit
from tests.building import built_once
from tests.hands_on.hosting import hosted
from tests.table.sample import IDLE, choose_file, choose_method, lay_out

TREES = "name,x,y,z\nash,1.5,20,0.5\nbeech,2.25,10,1.5\ncedar,4.5,40,2.5\ndeal,0.5,35,1.25\n"
GERMAN = TREES.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = built_once(tmp_path_factory, "table", lay_out, {})
    assert not (folder / "complaints.txt").read_text(encoding="utf-8")
    with hosted(folder / "_build/html") as running:
        yield running


@pytest.fixture(scope="module")
def visited(browser, host):
    with visit(browser, host.address + "book/own-data.html", viewport=PHONE) as page_and_faults:
        yield page_and_faults


@pytest.fixture
def page(visited):
    page, faults = visited
    choose_method(page, "PCA")
    yield page
    assert not faults


def text(page, part):
    return page.locator(f".table-{part}").inner_text()


def download(page, button="Download"):
    with page.expect_download() as started:
        page.locator(".mlcourse-table").get_by_role("button", name=button).click()
    return pd.read_csv(io.BytesIO(started.value.path().read_bytes()))


@pytest.mark.parametrize(
    ("method", "column", "used"),
    [
        ("PCA", "PC4", 342),
        ("k-means", "cluster", 342),
        ("DBSCAN", "cluster", 342),
        ("logistic regression", "P(sex = male)", 333),
    ],
)
def test_the_example_is_stepped_through_and_downloaded(page, method, column, used):
    page.get_by_role("button", name="Take an example").click()
    page.wait_for_function(IDLE)
    choose_method(page, method)
    caption = page.locator(".mlcourse-table .mlcourse-stepper [aria-live]").first
    before = caption.inner_text()
    page.get_by_role("button", name="Next").click()
    expect(caption).not_to_have_text(before)
    table = download(page)
    assert (len(table), table.columns[-1], table[column].count()) == (344, column, used)
    assert page.locator(".table-left-out").inner_text().startswith("5")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_change_of_settings_reaches_the_picture_and_the_download(page):
    choose_file(page, TREES.encode())
    choose_method(page, "k-means")
    page.get_by_label("x", exact=True).uncheck()
    page.get_by_label("k", exact=True).clear()
    page.keyboard.type("2")
    page.wait_for_function(IDLE)
    assert "k-means stops" in text(page, "stepper")
    assert "columns = ['y', 'z']" in text(page, "code")
    assert download(page)["cluster"].nunique() == 2


def test_files_as_spreadsheets_save_them_give_one_result(page):
    choose_file(page, TREES.encode())
    clean = text(page, "tables")
    assert "Loadings" in clean
    assert download(page, "Save the loadings")["column"].tolist() == ["x", "y", "z"]
    for saved in (
        "\ufeff" + TREES.replace("\n", "\r\n").replace("ash", '"ash; ""the"",\ntall"'),
        f"Trees of the wood\n\n{GERMAN};;;\n",
        f"sep=;\r{GERMAN}",
    ):
        choose_file(page, saved.encode())
        assert text(page, "tables") == clean
    page.get_by_label("Paste").fill(GERMAN.replace(";", "\t"))
    expect(page.locator(".table-code")).to_contain_text("table.txt", timeout=60_000)
    assert text(page, "tables") == clean


def test_a_second_paste_replaces_the_first(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for table in (TREES, TREES + "elm,3,15,2\n"):
        page.evaluate("text => navigator.clipboard.writeText(text)", table)
        page.get_by_label("Paste").press("ControlOrMeta+v")
        page.wait_for_function(IDLE)
    assert text(page, "summary").startswith("All 5 rows")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("book.xlsx", b"PK\x03\x04", "copy the cells and paste"),
        ("old.csv", TREES.replace("ash", "frêne").encode("cp1252"), "not UTF-8"),
        ("open.csv", TREES.replace("cedar", '"cedar').encode(), "quotation mark in row 4"),
        ("large.csv", b"1\n" * 5_000_001, "at most 10 MB"),
    ],
    ids=["workbook", "encoding", "quote", "size"],
)
def test_a_refused_file_leaves_no_older_result_on_show(page, name, content, cause):
    choose_file(page, TREES.encode())
    choose_file(page, content, name)
    assert cause in text(page, "error")
    assert page.locator(".mlcourse-stepper").count() == 0
    expect(page.locator("[name=download]")).to_be_disabled()


def test_the_table_stays_text_and_stays_in_the_tab(page, host):
    choose_file(page, TREES.encode())
    address, requests = page.url, len(host.requests)
    markup = "<img src=secret>"
    page.get_by_label("Paste").fill(TREES.replace("ash", markup).replace("x", markup))
    expect(page.locator(".table-code")).to_contain_text(markup, timeout=60_000)
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    download(page)
    page.keyboard.press("ArrowLeft")  # the site's key for the page before
    page.wait_for_timeout(600)  # a stepper that is shared would have written the address by now
    assert page.locator(".mlcourse-table img").count() == 0
    assert (page.url, len(host.requests)) == (address, requests)
    assert "secret" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.reload()
    assert page.get_by_label("Paste").input_value() == ""
    assert "secret" not in page.content()


def test_a_chapter_opens_the_panel_on_its_method(browser, host):
    with visit(browser, host.address + "book/clustering/kmeans.html") as (page, faults):
        page.get_by_role("link", name="try k-means on your own spreadsheet").click()
        expect(page.get_by_label("Method", exact=True)).to_have_value("k-means")
        expect(page.get_by_label("Paste")).to_be_in_viewport()
    assert not faults


def test_from_the_disk_one_line_says_how_to_get_the_panel(browser, host):
    with visit(browser, (host.site / "book/own-data.html").as_uri()) as (page, faults):
        assert text(page, "python") == "To try a table here, open the book with “make serve”."
        expect(page.get_by_label("Paste")).to_be_disabled()
    assert not faults
