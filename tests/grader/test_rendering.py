"""Students' Markdown and TeX are typeset, and their markup stays text."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from mlgrader.publishing.assignment import SOURCES, load_assignment
from mlgrader.returning.rendering import markdown
from mlgrader.store.paper import read_paper, save_paper
from mlgrader.store.records import Folder

ROOT = Path(__file__).parents[2]


def parsed(text):
    return BeautifulSoup(markdown(text), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "So $a_1 * b_1 * c$.",
        "So $ a_1 $, then",
        "So\n$$\na_1\n- b\n=\nc\n$$\nthen",
        r"So \(a_1\).",
        r"So \\[ a_1 \\]",
        "\\begin{align}\na_1 &= b \\\\[2pt]\n&= c \\tag{1}\n\\end{align}",
        r"\begin{equation}\begin{split}a_1 &= \mbox{b}\end{split}\end{equation}",
        r"$$\begin{eqnarray}a_1 &=& \begin{bmatrix}1 \\ 2\end{bmatrix}\end{eqnarray}$$",
        "$50% a_1$",
        "    indented $a_1$",
        "| x |\n| - |\n| $|a_1|$ |",
    ],
)
def test_tex_is_typeset_as_jupyter_would(text):
    assert parsed(text).select_one("math msub").text == "a1"
    assert "\\" not in parsed(text).text


def test_a_long_formula_can_wrap_at_its_outer_equals_signs():
    pieces = parsed(r"$$\sum_{i=1}^n x_i = \left(a = b\right) \text{ if <b>} \approx 1234567$$")(
        "math"
    )
    assert [piece.text[0] for piece in pieces] == ["∑", "=", "≈"] and "<b>" in pieces[1].text


@pytest.mark.parametrize("text", ["`$a$`", "```\n$a$\n```", "~~~\n$a$\n~~~", r"\$a\$", r"$a$ $\x$"])
def test_what_is_not_tex_is_shown_as_it_was_typed(text):
    assert parsed(text).text.strip().endswith(("$a$", r"$\x$"))


def test_a_line_break_is_the_only_tag_that_is_honoured():
    page = parsed("a<br>b<BR />c <b>d</b> `<br>` <br onclick=e>")
    assert (len(page("br")), page.text.strip()) == (2, "abc <b>d</b> <br> <br onclick=e>")


def test_a_macro_is_not_expanded():
    assert parsed(r"$\def\a#1{#1#1}\a{x}$").text.strip() == r"$\def\a#1{#1#1}\a{x}$"


PIECES = [
    "$",
    "$$",
    "`",
    "\n",
    "![",
    "[",
    "](",
    ")",
    '"',
    "{",
    "}",
    r"\text{",
    r"\color{",
    "\ue000",
]
PIECES += ["<script>", "<img src=x onerror=y>", "https://example.org", "&#xe000;0&#xe001;", " "]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_can_run_or_fetch_anything(text):
    for tag in parsed(text)():
        assert tag.name not in ("script", "img", "a")
        assert not {"src", "href", "onerror"} & set(tag.attrs)


@pytest.mark.parametrize("source", sorted((ROOT / SOURCES).iterdir()), ids=lambda path: path.name)
def test_the_courses_schemes_add_up_fit_the_keys_and_are_typeset(source, tmp_path):
    assignment = load_assignment(source.name, ROOT)
    folder = Folder(tmp_path, assignment.name, "", assignment.points)
    save_paper(folder, assignment.source.cells)
    for question in read_paper(folder).values():
        if question.written:
            assert sum(question.scheme.values()) == question.points and len(question.scheme) <= 9
            prose = [
                question.prompt,
                *question.scheme,
                question.model * (not question.model_is_code),
            ]
            assert "$" not in parsed("\n\n".join(prose)).text
