"""A small book with a stepper that can be dragged and an exercise, and ways to use them."""

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import mlcourse as ml
from scripts.refresh import METADATA
from tests.building import build, small_book

FRONT, CHAPTER, DECK = "book/front.html", "book/part/chapter.html", "slides/chapter.html"
STARTER = 'def sigmoid(z):\n    """Is 1 < 2 & </textarea> text?"""\n    return ...'
RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
WRONG = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
ATTEMPT = '\n\n\nattempt("sigmoid", sigmoid)'
SLIDES = """# A chapter

:::{notes} 1 min
Begin.
:::

## Drag a centroid

{{ stepper clusters }}

:::{notes} 1 min
End.
:::
"""


def shown(stepper):
    html = stepper._repr_mimebundle_()[0]["text/html"]
    return new_output("display_data", {"text/plain": repr(stepper), "text/html": html})


def lay_out(folder):
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.tile(4 * np.eye(3, 2), (20, 1))
    stepper = shown(ml.widgets.kmeans_stepper(points, 3))
    verdict = new_output("stream", text="✓ sigmoid: passed.\n")
    cells = [
        new_markdown_cell("# A chapter\n\n## Clusters"),
        new_code_cell("stepper", outputs=[stepper], metadata={"tags": ["name:clusters"]}),
        new_markdown_cell("### Write it yourself"),
        new_code_cell(STARTER + ATTEMPT, metadata={"tags": ["exercise"]}),
        new_markdown_cell("#### Solution"),
        new_code_cell(RIGHT + ATTEMPT, outputs=[verdict, stepper]),
    ]
    chapter = nbformat.writes(new_notebook(cells=cells, metadata=METADATA))
    pages = {"front.md": "# Front", "part/chapter.ipynb": chapter, "slides/chapter.md": SLIDES}
    return small_book(folder, pages)


def built(book):
    """Build a book that has been laid out, and return the folder of its site."""
    result = build(book, book, {})
    assert result.returncode == 0, result.stderr
    return book / "_build/html"


def editor(root):
    """The real editor of an exercise, once it has taken the textarea's place."""
    root.scroll_into_view_if_needed()
    root.locator(".cm-editor").wait_for()
    return root.get_by_role("textbox")


def code_in(root):
    return "\n".join(editor(root).locator(".cm-line").all_text_contents())


def press_run(root, code):
    editor(root).fill(code)
    root.get_by_role("button", name="Run").click()


def verdict_in(root):
    verdict = root.locator(".exercise-verdict:not(:empty)")
    verdict.wait_for()
    return verdict.text_content()


def run(root, code):
    """Put code in an exercise, press Run, and return the verdict."""
    press_run(root, code)
    return verdict_in(root)


def downloaded(page):
    """The notebook that the page's Download menu gives."""
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").dispatch_event("click")
    return nbformat.read(download.value.path(), 4)


def drag(stepper, right, down):
    """Drag the first handle by so many pixels, and wait until Python has answered."""
    handle, mouse = stepper.locator(".mlcourse-handle").first, stepper.page.mouse
    handle.hover()
    box = handle.bounding_box()
    mouse.down()
    mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=3)
    mouse.up()
    stepper.locator("option:checked", has_text="by hand").wait_for(state="attached")
