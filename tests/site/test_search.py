"""Search puts the place that teaches a term first, and opens there."""

import re

import pytest
from playwright.sync_api import expect

from scripts.contents import ROOT, pages
from tests.browser import visit
from tests.hands_on.hosting import hosted

GLOSSARY = "book/reference/glossary"
TERMS = re.findall(r"(?m)^\[(.+)\]\(.+\)\n: ", (ROOT / f"{GLOSSARY}.md").read_text("utf-8"))
TYPE_EACH = """queries => queries.map(query => {
    const box = document.querySelector(".bd-search-container input");
    box.value = query;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    return [...document.querySelectorAll("#search-results li")].slice(0, 3).map(
        hit => [hit.querySelector("a").textContent, hit.querySelector(".context").textContent]);
})"""

needs_glossary = pytest.mark.skipif(GLOSSARY not in pages(), reason="the glossary is left out")


@pytest.fixture(scope="module")
def first_three(browser, site):
    """Search from the disk, for the title and snippet of the first three hits of each query."""
    with visit(browser, (site / "search.html").as_uri()) as (page, faults):
        page.evaluate("history.replaceState = () => {}")  # Chromium limits how often it is called
        yield lambda queries: dict(zip(queries, page.evaluate(TYPE_EACH, queries), strict=True))
    assert faults == []


@needs_glossary
def test_every_glossary_term_is_in_the_first_three_by_each_of_its_names(first_three):
    assert len(TERMS) > 100
    missed = []
    for term in TERMS:
        names = [term, re.sub(r" \(.*\)", "", term).lower(), *re.findall(r"\((.*)\)", term)]
        for query, hits in first_three([*names, *term.split(", or ")]).items():
            if term.replace("'", "’") not in [title for title, _ in hits]:
                missed.append((query, [title for title, _ in hits]))
    assert missed == []


@needs_glossary
def test_other_spellings_find_the_same_term(first_three):
    spellings = {
        "regularization": "Regularisation",
        "centering": "Centring",
        "standardize": "Standardising",
        "neighborhood": "Neighbourhood",
        "generalized linear models": "Generalised linear model",
        "kmeans": "k-means",
        "p value": "p-value",
        "log-odds": "Log odds, or logit",
        "newtons method": "Newton’s method",
        "Voronoï cell": "Voronoi cell",
        "dendogram": "Dendrogram",
    }
    for query, hits in first_three(list(spellings)).items():
        assert spellings[query] in [title for title, _ in hits], (query, hits)


@pytest.mark.parametrize("query", ["eigen", "optim", "hierar", "regular"])
def test_the_beginning_of_a_word_finds_its_chapter_before_any_name_in_the_api(first_three, query):
    titles = [title for title, _ in first_three([query])[query]]
    assert query in titles[0].lower() and not any("mlcourse." in title for title in titles)


def test_no_snippet_shows_tex_or_furniture(first_three):
    snippets = [text for hits in first_three(TERMS).values() for _, text in hits]
    assert snippets
    assert [text for text in snippets if re.search(r"\\\w|\$\$|Show the code|Skip to", text)] == []


@pytest.mark.parametrize("query", ["", "the", "<img src=x onerror=alert(1)>", "(*", "constructor"])
def test_an_odd_query_breaks_nothing(first_three, query):
    assert all(title for title, _ in first_three([query])[query])


def test_there_is_one_search_box_and_a_hit_opens_at_its_place(browser, sample_site):
    with (
        hosted(sample_site) as host,
        visit(browser, f"{host.address}book/other.html") as (page, faults),
    ):
        button = page.get_by_role("button", name="Search")
        expect(button).to_have_count(1)
        button.click()
        page.get_by_role("searchbox").fill("the énd")
        page.keyboard.press("Enter")
        page.locator("#search-results a").first.click()
        expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
        page.go_back()
        expect(page.locator("#search-results a").first).to_have_text("The end")
        page.get_by_role("searchbox").fill("multiply")  # only a solution says it
        expect(page.get_by_role("status")).to_contain_text("none")
    assert faults == []
