"""Numbers, the PDF, and the steps by which docs/publishing.md makes the course one's own."""

import re

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from scripts.pdf import write_pdf
from tests.building import build, small_book
from tests.site.sample import sample_pages

TITLE, AUTHOR = "Data & <Models>", "Département R&D"


def texts(site, page, selector):
    html = BeautifulSoup((site / f"{page}.html").read_text(encoding="utf-8"), "html.parser")
    return [" ".join(found.text.rstrip("#").split()) for found in html.select(selector)]


def pdf_of(browser, site, contents, folder):
    with browser.new_page() as page:
        write_pdf(page, site, contents, folder / "book.pdf")
    pdf = PdfReader(folder / "book.pdf")
    return pdf, [" ".join(sheet.extract_text().split()) for sheet in pdf.pages]


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), flags=re.M)
    assert count == 1
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """The sample book, with a chapter left out, a new title and author, and a page of notes."""
    book = small_book(tmp_path_factory.mktemp("own"), sample_pages())
    edit(book / "_toc.yml", r"^ +- file: book/other\n", "")
    edit(book / "_config.yml", r"^title: .*", f"title: {TITLE}")
    edit(book / "_config.yml", r"^author: .*", f"author: {AUTHOR}")
    (book / "book/notes.md").write_text("# Notes for week 1\n\nBring a pencil.\n")
    edit(book / "_toc.yml", r"^( +- file: )book/homework$", r"\g<0>\n\1book/notes")
    result = build(book, book, {})
    assert result.returncode == 0, result.stderr
    return book / "_build/html"


def test_chapters_sections_figures_equations_and_exercises_are_numbered(sample_site):
    assert texts(sample_site, "book/task", ".bd-article :is(h1, h2, h3)") == [
        *("2 Task", "2.1 Start", "2.2 Exercises"),
        *("Exercise 2.1: squares", "Exercise 2.2: cubes", "2.3 The end"),
    ]
    assert texts(sample_site, "book/task", "a.number") == ["(2.1)", "(2.2)", "Figure 2.1"]
    assert "Exercise 2.1: squares" in texts(sample_site, "book/task", ".page-toc a")
    assert texts(sample_site, "book/homework", "a.number") == ["(3.1)"], "parts count on"
    assert texts(sample_site, "slides/task", ".place") == ["Chapter 2"]


def test_a_page_that_numbers_its_own_sections_is_not_numbered_twice(sample_site):
    headings = texts(sample_site, "book/homework", ".bd-article :is(h1, h2)")
    assert headings == ["3 Homework", "Rules", "1. A line"]
    assert texts(sample_site, "book/homework", ".page-toc a") == headings[1:]


def test_a_mention_of_an_exercise_takes_the_number_of_its_chapter(sample_site):
    sentence = "Try Exercises 2.1 and 2.2, but not Exercise 1 or Exercise 7.2 of another book."
    assert sentence in texts(sample_site, "book/task", ".bd-article")[0]
    assert "Exercise 2.1" in texts(sample_site, "book/front", ".bd-article a")


def test_a_chapter_that_is_left_out_takes_its_deck_and_its_links_with_it(sample_site, own_site):
    links = {
        "book/front": {"the other", "its slides"},
        "book/task": {"the sum"},
        "slides/task": {"the other"},
    }
    for page, words in links.items():
        assert words <= set(texts(sample_site, page, "a"))
        assert not words & set(texts(own_site, page, "a"))
        assert all(phrase in texts(own_site, page, "body")[0] for phrase in words)
    assert list(own_site.rglob("other.*")) == []
    assert texts(own_site, "slides/index", "td:first-child") == ["A lecture"]
    assert texts(own_site, "book/task", "a.number") == ["(1.1)", "(1.2)", "Figure 1.1"]
    assert "other.html" not in (own_site / "_sources/book/task.ipynb.js").read_text()


@pytest.mark.heavy
def test_a_mistyped_link_still_fails_the_build(tmp_path):
    front = "# Front\n\n[a](othr.md), [b](other.md#sum), [c](slides/othr.md)"
    result = build(small_book(tmp_path, {"front.md": front, "other.md": "# Other"}), tmp_path, {})
    assert result.returncode != 0
    assert all(f"'{target}'" in result.stderr for target in ("othr.md", "sum", "slides/othr.md"))


def test_the_title_and_author_reach_the_site_the_decks_and_the_pdf(browser, own_site, tmp_path):
    assert texts(own_site, "book/front", ".bd-article :is(h1, .byline)") == [TITLE, f"By {AUTHOR}"]
    assert texts(own_site, "book/task", ".logo__title") == [TITLE]
    assert texts(own_site, "book/task", "title")[0].endswith(TITLE)
    assert AUTHOR in texts(own_site, "book/task", ".bd-footer-content")[0]
    assert texts(own_site, "slides/task", ".title footer > span") == [TITLE + AUTHOR]
    pdf, text = pdf_of(browser, own_site, {"": ["book/front"]}, tmp_path)
    assert (pdf.metadata.title, pdf.metadata.author) == (TITLE, AUTHOR)
    assert TITLE in text[0] and AUTHOR in text[0]
    assert [p for p in own_site.rglob("*.html") if "Step by Step" in p.read_text("utf-8")] == []


def test_a_page_of_notes_is_published(own_site):
    assert texts(own_site, "book/notes", ".bd-article h1") == ["3 Notes for week 1"]


def test_with_no_repository_there_is_no_launch_button(sample_site):
    html = (sample_site / "book/task.html").read_text(encoding="utf-8")
    assert "_sources/book/task.ipynb" in html
    assert "launch-buttons" not in html and "github.com" not in html


@pytest.mark.heavy
def test_a_hub_without_a_repository_is_refused(tmp_path):
    settings = {"BOOK_JUPYTERHUB_URL": "https://hub.example.org"}
    result = build(small_book(tmp_path, {"front.md": "# Front"}), tmp_path, settings)
    assert result.returncode != 0
    assert "Launch buttons need BOOK_REPO_URL" in result.stderr


def test_the_pdf_is_unfolded_numbered_bookmarked_and_linked_within(browser, sample_site, tmp_path):
    pdf, text = pdf_of(browser, sample_site, {"": ["book/front"], "Part": ["book/task"]}, tmp_path)
    chapter = " ".join(text[3:])
    for words in ("Multiply.", "It halves.", "(2.1)", "Figure 2.1", "Exercise 2.1", "2.3 The end"):
        assert words in chapter
    assert "\\(" not in chapter and len(pdf.pages[3].images) == 1
    assert text[-1].split()[0] == pdf.page_labels[-1] == str(len(text) - 2)

    _, part, (task, (*_, end)) = pdf.outline
    assert [" ".join(i.title.split()) for i in (part, task, end)] == [
        "Part",
        "2 Task",
        "2.3 The end",
    ]
    last_section = pdf.get_destination_page_number(end)
    assert last_section > 3 and "The end" in text[last_section]

    outside, inside, *_ = (link.get_object() for link in pdf.pages[2].annotations)
    assert outside["/A"]["/URI"] == "https://example.org/"
    assert inside["/Dest"][0] == pdf.pages[last_section].indirect_reference
    assert b"file:" not in (tmp_path / "book.pdf").read_bytes()
