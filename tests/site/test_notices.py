"""Nothing ships without a notice: no file, and no library inside a file."""

import gzip
import io
import json
import posixpath
import re
from fnmatch import fnmatch
from zipfile import ZipFile

from bs4 import BeautifulSoup
from course_site.notices import catalogue, texts

from scripts.contents import ROOT
from tests.browser import PHONE, visit

BUILD_TOOLS = {"esbuild"}


def licences(site):
    """The texts on the page, by the name that each is folded under."""
    page = BeautifulSoup((site / "notices.html").read_text(encoding="utf-8"), "html.parser")
    return {
        name: details.pre.text
        for details in page.select(".notices details")
        for name in details.summary.text.split(", ")
    }


def named(site):
    return {name.split()[0] for name in licences(site)}


def test_every_file_is_the_books_own_or_has_a_notice(site):
    patterns = [
        posixpath.normpath(f"_static/{pattern}")
        for notice in catalogue.notices()
        for pattern in notice.files.split()
    ]
    files = [path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()]
    pages = ("*.html", "book/*", "slides/*", "_images/*", "_sources/*")
    sphinx = (".buildinfo", "objects.inv", "searchindex.js")

    def is_own(file):
        if file.startswith("_static/"):
            return (ROOT / "book" / file).exists()
        return any(fnmatch(file, pattern) for pattern in (*pages, *sphinx))

    foreign = [file for file in files if not is_own(file)]
    assert [file for file in foreign if not any(fnmatch(file, p) for p in patterns)] == []
    assert [p for p in patterns if not any(fnmatch(file, p) for file in foreign)] == []


def test_every_package_from_npm_has_its_licence_on_the_page(site):
    locked = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    shipped = {
        path.rpartition("node_modules/")[2]
        for path, entry in locked.items()
        if path and not entry.get("dev") and not entry.get("optional")
    }
    # Pyodide's package holds no licence file, so its notice is checked by its words, below.
    assert shipped - named(site) == {"pyodide", *BUILD_TOOLS, *texts.ONLY_UNDER_NODE}


def test_every_python_library_in_the_page_has_its_licence_on_the_page(site):
    imported = set()
    for role in ("wheels", "mlcourse"):
        (path,) = site.glob(f"_static/python/{role}-*")
        names = ZipFile(io.BytesIO(gzip.decompress(path.read_bytes()))).namelist()
        imported |= {re.split(r"[-./]", name)[0] for name in names}
    assert imported - named(site) == {"mlcourse", "in_page"}


def test_every_library_inside_the_themes_has_its_licence_on_the_page(site):
    maps = "".join(path.read_text(encoding="utf-8") for path in site.glob("_static/*/*.map"))
    inside = set(re.findall(r"node_modules/((?:@[\w-]+/)?[\w.-]+)/", maps))
    names = {"@popperjs/core": "popper", "@fortawesome/fontawesome-free": "fontawesome"}
    assert inside and {names.get(name, name) for name in inside} <= named(site)


def test_the_texts_are_the_licences_themselves(site):
    found = licences(site)
    assert "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2" in found["cpython"]
    assert "Apache License" in found["mathjax"]
    assert "Mozilla Public License Version 2.0" in found["MPL-2.0.txt"]
    assert all(len(text) > 300 for text in found.values())


def test_without_npm_only_what_still_ships_is_listed(monkeypatch):
    monkeypatch.setattr(catalogue, "node_modules", lambda: None)
    monkeypatch.setattr(catalogue, "runtime", dict)
    monkeypatch.setattr(texts, "MODULES", ROOT / "no such folder")
    found = {notice.title: list(notice.texts) for notice in catalogue.notices()}
    assert "MathJax" in found and "Pyodide" not in found and all(found.values())


def test_the_footer_leads_to_the_page_and_a_licence_fits_a_phone(browser, sample_site):
    start = (sample_site / "book/task.html").as_uri()
    with visit(browser, start, viewport=PHONE) as (page, faults):
        page.get_by_role("link", name="Licences and notices").click()
        page.get_by_text("mathjax", exact=True).click()
        text = page.locator("details[open] pre")
        assert "Apache License" in text.inner_text()
        assert text.evaluate("pre => pre.scrollWidth <= pre.clientWidth")
    assert faults == []
