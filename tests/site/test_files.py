"""What the build wrote: its links, its launch buttons, and what it left out."""

import json
import re
from functools import cache
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from scripts.contents import ROOT, decks, pages
from tests.building import LAUNCH


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def links(path, containing):
    return [a["href"] for a in parsed(path).select(f'.bd-header-article a[href*="{containing}"]')]


def test_the_build_gives_no_warning(site_build):
    complaints = (site_build / "complaints.txt").read_text(encoding="utf-8")
    assert not complaints, complaints


def test_only_the_contents_are_published(site):
    def names(paths, folder):
        return {path.relative_to(folder).with_suffix("").as_posix() for path in paths}

    built = {name for name in names(site.rglob("*.html"), site) if not name.startswith("_static/")}
    slides = {f"slides/{name}" for name in [*decks(), "index"]}
    assert built == {*pages(), *slides, "index", "notices", "search"}
    sources = [path for path in (site / "_sources").rglob("*.*") if path.suffix != ".js"]
    assert names(sources, site / "_sources") == set(pages())
    assert not (site / "_downloads").exists(), "a link copied a file from outside the contents"


def test_no_assignment_solution_is_published(site):
    for path in site.rglob("*.*"):
        if path.suffix in (".html", ".ipynb", ".md", ".js"):
            text = path.read_text(encoding="utf-8")
            assert "BEGIN SOLUTION" not in text and "BEGIN HIDDEN TESTS" not in text, path


def test_no_answer_to_a_problem_is_published(site):
    """Each answer's longest run of plain words would survive any markup on its way there."""
    published = [path for path in site.rglob("*.*") if path.suffix in (".html", ".ipynb", ".js")]
    everything = "\n".join(path.read_text(encoding="utf-8") for path in published)
    for path in (ROOT / "assignments/problems").glob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        for answer in re.split(r"(?m)^### Problem.*", text)[1:]:
            phrase = max(re.findall(r"[A-Za-z ,.]+", answer), key=len)
            assert everything.count(phrase) == 0, (path.name, phrase)


def test_each_deck_is_listed_and_linked_from_its_chapter(site):
    listed = parsed(site / "slides/index.html").select(".bd-article td:first-child a")
    assert [link["href"] for link in listed] == [f"{name}.html" for name in decks()]
    for name, chapter in decks().items():
        link, _ = parsed(site / f"{chapter}.html").select(".deck-link a")
        assert link["href"].endswith(f"/slides/{name}.html")


@pytest.mark.parametrize("name", [*pages(), *(f"slides/{name}" for name in [*decks(), "index"])])
def test_no_link_is_dead(site, name):
    path = site / f"{name}.html"
    dead = []
    for element in parsed(path).select("[href], [src]"):
        url = urlsplit(element.get("href") or element.get("src") or "")
        if url.scheme:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        anchor = unquote(url.fragment)
        if not target.is_file() or (anchor and not parsed(target).find(id=anchor)):
            dead.append(url.geturl())
    assert dead == []


@pytest.mark.parametrize("name", pages())
def test_a_notebook_can_be_launched_and_downloaded(site, name):
    path, notebook = site / f"{name}.html", ROOT / f"{name}.ipynb"
    if not notebook.exists():
        assert links(path, "mybinder.org") == links(path, "git-pull") == []
        return
    binder = f"https://mybinder.org/v2/gh/example/students/main?urlpath=lab/tree/{name}.ipynb"
    assert links(path, "mybinder.org") == [binder]
    (hub,) = links(path, f"{LAUNCH['BOOK_JUPYTERHUB_URL']}/hub/user-redirect/git-pull?")
    assert parse_qs(urlsplit(hub).query) == {
        "repo": [LAUNCH["BOOK_REPO_URL"]],
        "branch": ["main"],
        "urlpath": [f"lab/tree/students/{name}.ipynb"],
    }
    (download,) = links(path, "_sources")
    colab = "https://colab.research.google.com/github/example/students/blob/main/portable"
    assert links(path, "colab.research") == [f"{colab}/{name}.ipynb"]
    first, *rest = json.loads((path.parent / download).read_bytes())["cells"]
    assert f"{LAUNCH['BOOK_REPO_URL']}/archive/main.zip" in "".join(first["source"])
    text = "\n".join("".join(cell["source"]) for cell in rest if cell["cell_type"] == "markdown")
    assert re.findall(r"(?m)^[> ]*(?::::|```\{|#+ Solution$).*", text) == []
    assert re.findall(r"\]\((?!https?:|data:)[\w./#-]*[.#][\w./#-]+\)", text) == []
