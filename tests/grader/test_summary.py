"""The class at a glance."""

from bs4 import BeautifulSoup

from mlgrader.marking.likeness import alike
from tests.grader.mock_marking import give, graded_class, run
from tests.sandboxing import needs_sandbox

QUESTION = (
    "Explain in your own words why we divide the sum of squared deviations by one less than the "
    "number of observations when we estimate a variance."
)
COPIED = (
    "The deviations are measured from the sample mean, which sits closer to the data than the true "
    "mean does, so their squares are too small on average, and a smaller divisor makes up for it."
)
OWN = (
    "The sample mean is closer to the data than the true mean, so we lose a degree of freedom. "
    "Using one fewer in the divisor gives an estimate that is right on average."
)
ALGEBRA = "So $" + " + ".join(f"x_{i} y_{i}" for i in range(30)) + "$."


def test_copies_are_found_but_not_answers_that_are_bound_to_be_alike():
    answers = {"ann": COPIED, "bo": COPIED.replace("small ", "little ").upper(), "cy": OWN}
    for kind, text in enumerate(["It removes the bias.", ALGEBRA, f"{QUESTION} Bias.", ""]):
        answers |= {f"{kind}a": text, f"{kind}b": text}
    [(share, students)] = alike(answers, QUESTION)
    assert students == ["ann", "bo"] and 0.9 < share < 1


@needs_sandbox
def test_the_page_shows_spreads_mistakes_and_pairs(tmp_path):
    def wrong(total):
        return {"total": f"print('✗ hw1.total: Your <total> is {total}.')"}

    answers = {"<i>ann.ipynb": {"why": COPIED} | wrong(3), "bo.ipynb": {"why": COPIED} | wrong(4)}
    out = graded_class(tmp_path, answers | {"cy.ipynb": {"why": OWN}})
    give(out, "bo", ticks={"the sum": 1, "secret scheme.": 2}, working=3)
    run("summary", out)
    page = BeautifulSoup((out / "class.html").read_text(), "html.parser")
    *_, total, _, working = page(class_="question")
    assert total.find(role="img")["aria-label"] == "Students by mark: 2 from 0, 1 from 2"
    assert [item.text for item in total("li")] == ["2Your <total> is 3."]
    assert "2 to mark" in working.text and "1Missed: the mean" in working.text
    assert [name.text for name in page.select(".alike b")] == ["<i>ann", "bo"]
