"""Print the built site into _build/book.pdf, and each deck into _build/handouts."""

import io
import shutil
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import unquote, urldefrag

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Link
from pypdf.constants import PageLabelStyle
from pypdf.generic import ArrayObject, Fit, NameObject

from scripts.chromium import CHROMIUM, MISSING, chromium, settle, unfold
from scripts.contents import ROOT, decks, parts
from scripts.decks import print_handout

PRINTED_WIDTH = 665  # CSS pixels between the margins, so that steppers lay out for the paper

# Chromium records where an id fell only if its own page links to it, so link to them all.
LINK_EVERY_ID = """() => {
    for (const { id } of document.querySelectorAll(".bd-article :is(section, dt, span)[id]"))
        document.body.append(Object.assign(document.createElement("a"), { href: `#${id}` }));
}"""
LOAD_EVERY_FIGURE = """() => Promise.all([...document.images].map(
    image => Object.assign(image, { loading: "eager" }).decode()))"""
HEADINGS = """() => [...document.querySelectorAll(".bd-article section > :is(h1, h2)")].map(
    heading => [heading.innerText.trim(), heading.parentElement.id])"""


@dataclass(frozen=True)
class Chapter:
    """One printed page of the site."""

    url: str
    title: str
    sections: list[tuple[str, str]]  # heading and id
    pdf: PdfReader
    number: int  # of its first page
    author: str = ""


def print_page(page: Page) -> PdfReader:
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))


def print_chapter(page: Page, url: str, number: int) -> Chapter:
    page.goto(url)
    settle(page)
    unfold(page)
    page.evaluate(LOAD_EVERY_FIGURE)
    page.evaluate(LINK_EVERY_ID)
    page.add_style_tag(content=f"@page :first {{ counter-set: page {number} }}")
    (title, _), *sections = page.evaluate(HEADINGS)
    return Chapter(url, title, sections, print_page(page), number)


def print_front(page: Page, book: dict[str, list[Chapter]]) -> Chapter:
    """The cover and the contents, in the frame of the front page, whose styles they borrow."""
    page.goto(book[""][0].url)
    settle(page)
    cover = page.locator(".navbar-brand").first.inner_html()
    contents = "".join(
        (f"<h3>{escape(caption)}</h3>" if caption else "")
        + "".join(f'<a href="{c.url}">{escape(c.title)}<span>{c.number}</span></a>' for c in part)
        for caption, part in book.items()
    )
    byline = page.locator(".byline").inner_text()
    licence = page.locator(".extra_footer").inner_html()
    page.locator(".bd-article").evaluate(
        "(article, html) => article.innerHTML = html",
        f'<div class="cover">{cover}<p class="byline">{escape(byline)}</p>'
        f"<footer>{licence}</footer></div>"
        f'<div class="book-contents"><h2>Contents</h2>{contents}</div>',
    )
    page.add_style_tag(content="@page { @bottom-center { content: none } }")
    page.wait_for_function("[...document.images].every(image => image.complete)")
    title = str(page.locator(".cover .logo__title").text_content())
    return Chapter("", title, [], print_page(page), 0, byline.removeprefix("By "))


def join(front: Chapter, book: dict[str, list[Chapter]]) -> PdfWriter:
    """Bind the chapters, with bookmarks, and turn links between web pages into jumps."""
    writer = PdfWriter()
    chapters = [front, *(chapter for part in book.values() for chapter in part)]
    places: dict[tuple[str, str], tuple[int, Fit]] = {}
    local_links = []
    for chapter in chapters:
        start = len(writer.pages)
        places[chapter.url, ""] = start, Fit.xyz()
        for name, place in chapter.pdf.named_destinations.items():
            index = start + (chapter.pdf.get_destination_page_number(place) or 0)
            places[chapter.url, unquote(name.lstrip("/"))] = index, Fit.xyz(top=place.top)
        for sheet in chapter.pdf.pages:
            outside = ArrayObject()
            for reference in sheet.annotations or []:
                link = reference.get_object()
                url = link["/A"]["/URI"] if "/A" in link else f"{chapter.url}#{link['/Dest'][1:]}"
                if url.startswith("file:"):
                    local_links.append((len(writer.pages), link["/Rect"], *urldefrag(url)))
                else:
                    outside.append(reference)
            sheet[NameObject("/Annots")] = outside
            writer.add_page(sheet)
    for index, box, url, anchor in local_links:
        if target := places.get((url, unquote(anchor))) or places.get((url, "")):
            writer.add_annotation(index, Link(rect=box, target_page_index=target[0], fit=target[1]))
    for caption, part in book.items():
        first = places[part[0].url, ""][0]
        parent = writer.add_outline_item(title=caption, page_number=first) if caption else None
        for chapter in part:
            first = places[chapter.url, ""][0]
            item = writer.add_outline_item(
                title=chapter.title, page_number=first, parent=parent, is_open=False
            )
            for heading, anchor in chapter.sections:
                index, fit = places[chapter.url, anchor]
                writer.add_outline_item(title=heading, page_number=index, parent=item, fit=fit)
    writer.add_metadata({"/Title": front.title, "/Author": front.author})
    roman = len(front.pdf.pages)
    writer.set_page_label(0, roman - 1, style=PageLabelStyle.LOWERCASE_ROMAN)
    writer.set_page_label(roman, len(writer.pages) - 1, style=PageLabelStyle.DECIMAL)
    writer.page_mode = "/UseOutlines"
    writer.compress_identical_objects()
    return writer


def write_pdf(page: Page, site: Path, contents: dict[str, list[str]], target: Path) -> None:
    page.emulate_media(media="print", color_scheme="light", reduced_motion="reduce")
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    book: dict[str, list[Chapter]] = {caption: [] for caption in contents}
    number = 1
    for caption, names in contents.items():
        for name in names:
            chapter = print_chapter(page, (site / f"{name}.html").as_uri(), number)
            book[caption].append(chapter)
            number += len(chapter.pdf.pages)
    join(print_front(page, book), book).write(target)


def main() -> None:
    site, target = ROOT / "_build/html", ROOT / "_build/book.pdf"
    if CHROMIUM is None:
        sys.exit(f"Cannot print: {MISSING}")
    if not site.is_dir():
        sys.exit("Cannot print: there is no site yet. Run `make book`.")
    handouts = ROOT / "_build/handouts"
    shutil.rmtree(handouts, ignore_errors=True)  # a chapter may since have been left out
    # The Practice page only mixes questions that are printed with their chapters.
    contents = {
        caption: printed
        for caption, names in parts().items()
        if (printed := [name for name in names if name != "book/practice"])
    }
    with chromium() as browser:
        write_pdf(browser.new_page(), site, contents, target)
        page = browser.new_page()
        for name in decks():
            print_handout(page, site / f"slides/{name}.html", handouts / f"{name}.pdf")
    print(f"Wrote {target}, and the decks in {handouts}")


if __name__ == "__main__":
    main()
