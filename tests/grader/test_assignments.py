"""The assignments' text agrees with their cells, and reads well without MyST."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["logistic", "pca", "nyt", "clustering"])
def cells(request):
    path = ROOT / "assignments" / "source" / request.param / f"{request.param}.ipynb"
    return [
        {**cell, "source": "".join(cell["source"]), **cell["metadata"].get("nbgrader", {})}
        for cell in json.loads(path.read_text("utf-8"))["cells"]
    ]


def prose(cells):
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")


def test_the_opening_table_gives_each_parts_points(cells):
    parts = []
    for cell in cells:
        if re.match(r"## \d\. ", cell["source"]):
            parts.append([0, 0])
        if cell.get("grade"):
            parts[-1][cell["solution"]] += cell["points"]
    totals = [sum(column) for column in zip(*parts, strict=True)]
    table = re.findall(r"\| \**(\d+)\** \| \**(\d+)\** \|$", cells[0]["source"], re.MULTILINE)
    assert [list(map(int, row)) for row in table] == [*parts, totals]
    assert f"{sum(totals)} marks in all" in cells[0]["source"]


def test_each_heading_gives_the_points_of_the_cells_under_it(cells):
    sections = []
    for cell in cells:
        heading = re.match(r"### (?:Task|Question) .*\((\d.*)\)", cell["source"])
        if heading:
            sections.append([sum(map(int, re.findall(r"\d+", heading[1]))), 0])
        if cell.get("grade"):
            sections[-1][1] += cell["points"]
    stated, awarded = zip(*sections, strict=True)
    assert stated == awarded


def test_each_marking_scheme_adds_up(cells):
    written = [cell for cell in cells if cell.get("grade") and cell["solution"]]
    assert written
    for cell in written:
        scheme = cell["source"].split("=== BEGIN MARK SCHEME ===")[1]
        assert (
            sum(map(int, re.findall(r"^(?:# )?- (\d+):", scheme, re.MULTILINE))) == cell["points"]
        )


def test_links_lead_to_pages_of_the_book(cells):
    links = re.findall(r"\]\(\.\./([\w/-]+\.\w+)[#)]", prose(cells))
    assert links
    assert [link for link in links if not (ROOT / "book" / link).exists()] == []


def test_the_text_is_plain_markdown(cells):
    assert not re.search(r"```\{|:::|\{\w+\}`", prose(cells))
