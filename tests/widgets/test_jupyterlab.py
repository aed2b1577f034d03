"""A stepper in a real JupyterLab, where the kernel answers controls and drags."""

import nbformat
import pytest

from tests.jupyterlab import open_and_run, serve
from tests.widgets.hands import drag, handle, press

SOURCE = """
import ipywidgets, mlcourse as ml
stepper = ml.widgets.kmeans_stepper([[0, 0], [0, 2], [9, 0], [9, 2], [9, 2]], 4)
label, button = ipywidgets.Label("step 0"), ipywidgets.Button(description="Two, from Python")
stepper.observe(lambda change: setattr(label, "value", f"step {change.new}"), "step")
button.on_click(lambda _: setattr(stepper.controls["k"], "value", "2"))
stepper
"""


@pytest.fixture
def lab(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in (SOURCE, "display(label, button)")]
    notebook = nbformat.v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "live.ipynb")
    options = {"viewport": {"width": 1200, "height": 1300}, "reduced_motion": "reduce"}
    with serve(tmp_path) as address, browser.new_context(**options) as context:
        page = context.new_page()
        open_and_run(page, address, "live.ipynb")
        yield page, address


def test_the_kernel_answers_and_a_saved_notebook_reopens_on_its_run(lab, tmp_path):
    page, address = lab
    root = page.locator(".mlcourse-stepper")

    def shows(text):
        page.locator(".jp-OutputArea").get_by_text(text).wait_for()

    def command(name):
        page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)

    shows("Start with 4 centroids")
    press(root, "Next")
    shows("step 1")
    page.keyboard.press("ArrowRight")
    shows("step 2")

    k, start = (root.get_by_label(name, exact=True) for name in ("k", "Start"))
    assert k.bounding_box()["y"] < root.locator(".mls-plot").first.bounding_box()["y"]
    k.select_option(label="5")
    shows("distinct rows")
    k.select_option(label="3")
    shows("Start with 3 centroids")
    shows("step 0")
    press(page, "Two, from Python")
    shows("Start with 2 centroids")
    assert k.locator(":checked").text_content() == "2"

    for how in ("mouse", "keys"):
        drag(page, handle(root, "Starting centroid"), (30, -30), how)
        shows("k-means stops")
        assert start.locator(":checked").text_content() == "by hand"
        press(root, "Reset")
        shows("Start with 4 centroids, at the best of ten")

    drag(page, handle(root, "Starting centroid"), (30, -30))
    command("docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address.format("live.ipynb"))
    shows("choose Run All Cells")
    shows("k-means stops")
    press(root, "Reset")
    shows("the places that you gave")
    command("docmanager:save")
    saved = nbformat.read(tmp_path / "live.ipynb", as_version=4).metadata.widgets
    assert [len(kind["state"]) for kind in saved.values()] == [1]
