"""A page of steppers whose Python is this process, and hands to work them with."""

import json
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlcourse.widgets import embed
from mlcourse.widgets.session import answer
from scripts.refresh import METADATA
from tests.building import small_book
from tests.hands_on.sample import shown

# What the site's loader offers. While `gate` is a promise, no answer comes.
HOOK = """
window.asked = [];
window.mlcoursePython = {
  available: true,
  warm() {},
  prepare() {},
  async ask(request) {
    asked.push(request);
    await window.gate;
    return JSON.parse(await pythonAnswer(JSON.stringify(request)));
  },
};
"""
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def move(stepper, name, *path, item=0):
    """Use a handle or a tool as the player does in Jupyter, with no browser. Return the scene."""
    gesture = {"name": name, "item": item, "path": path, "step": stepper.step, "moving": False}
    stepper._answer("", {"state": stepper.shown["state"], "move": gesture})
    return stepper.scene


def write_page(path, *steppers, around="{}"):
    """Write steppers as the site has them: their stored outputs, and the player."""
    outputs = "".join(stepper._repr_mimebundle_()[0]["text/html"] for stepper in steppers)
    path.write_text(embed.page_html("Steppers", around.format(outputs)), encoding="utf-8")
    return path


def lay_out_book(folder, steppers):
    """Lay out a book whose page `book/steppers.html` holds these steppers."""
    cells = [new_code_cell("stepper", outputs=[shown(stepper)]) for stepper in steppers]
    notebook = new_notebook(cells=[new_markdown_cell("# Steppers"), *cells], metadata=METADATA)
    return small_book(folder, {"front.md": "# Front", "steppers.ipynb": nbformat.writes(notebook)})


@contextmanager
def opened(browser, address, python=True, **options):
    """Yield a page. A script's error fails the test."""
    errors = []
    with browser.new_context(**{"reduced_motion": "reduce", **options}) as context:
        if python:
            context.expose_function("pythonAnswer", answer)
            context.add_init_script(HOOK)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(address)
        page.locator(".mls-canvas svg").first.wait_for()
        yield page
    assert not errors, errors


def settled(page):
    page.locator(".mlcourse-stepper[aria-busy=true]").first.wait_for(state="detached")


def caption(root):
    return root.locator("[aria-live]").text_content()


def picture(root):
    root.locator(".mls-canvas svg").first.wait_for()
    return root.locator(".mls-canvas path").evaluate_all("all => all.map(p => p.getAttribute('d'))")


def press(root, name, how="click"):
    getattr(root.get_by_role("button", name=name, exact=True), how)()


def handle(root, name):
    return root.locator(f".mlcourse-handle[aria-label^={json.dumps(name)}]").first


def centre(element):
    element.evaluate("node => node.scrollIntoView({block: 'center'})")
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, start, by, rest=0.0, steps=8):
    """Put a real finger down, `rest` it for some seconds, move it by some pixels and lift it."""
    screen = page.context.new_cdp_session(page)
    for i in range(steps + 1):
        place = {"x": start[0] + by[0] * i / steps, "y": start[1] + by[1] * i / steps}
        event = {"type": "touchMove" if i else "touchStart", "touchPoints": [place]}
        screen.send("Input.dispatchTouchEvent", event)
        if rest and not i:
            page.wait_for_timeout(1000 * rest)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def stroke(page, start, by, how="mouse", steps=4):
    """Press at one place, move by so many pixels, and let go."""
    if how == "mouse":
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(start[0] + by[0], start[1] + by[1], steps=steps)
        page.mouse.up()
    else:
        touch(page, start, by, rest=0.4, steps=steps)
    settled(page)


def drag(page, element, by, how="mouse"):
    """Move a handle by so many pixels, or with the keys in that direction."""
    if how != "keys":
        return stroke(page, centre(element), by, how)
    element.press(f"Shift+Arrow{'Right' if by[0] > 0 else 'Left'}")
    element.press(f"Shift+Arrow{'Down' if by[1] > 0 else 'Up'}")
    settled(page)
