"""The site's own Python, in a real build: every drag gives the scene that CPython gives."""

import json

from mlcourse.widgets.session import answer
from tests.browser import visit
from tests.building import built_once
from tests.hands_on.hosting import hosted
from tests.widgets.examples import DRAGGABLE
from tests.widgets.hands import centre, drag, handle, lay_out_book, press, settled, stroke

RECORD = """() => {
  const ask = mlcoursePython.ask;
  window.exchanges = [];
  mlcoursePython.ask = async (request, status) => {
    const reply = await ask(request, status);
    exchanges.push([JSON.stringify(request), JSON.stringify(reply)]);
    return reply;
  };
}"""


def lay_out(folder):
    return lay_out_book(folder, [make() for make, _ in DRAGGABLE.values()])


def test_every_handle_tool_and_control_gives_cpythons_scene(browser, tmp_path_factory):
    site = built_once(tmp_path_factory, "steppers", lay_out, {}) / "_build/html"
    with (
        hosted(site) as host,
        visit(browser, host.address + "book/steppers.html") as (page, faults),
    ):
        page.evaluate(RECORD)
        roots = page.locator(".mlcourse-stepper").all()
        for root, (_, handles) in zip(roots, DRAGGABLE.values(), strict=True):
            for select in root.locator("select").all():
                select.select_option(index=min(6, select.locator("option").count() - 1))
            for slider in root.locator(".mls-slider input").all():
                slider.press("ArrowRight")
            settled(page)
            for name in handles:
                drag(page, handle(root, name), (25, -35))
            for tool in root.locator(".mls-tools button").all_text_contents()[1:]:
                press(root, tool)
                stroke(page, centre(root.locator(".mls-brushing")), (-20, 10))
        exchanges = page.evaluate("exchanges")
    assert not faults
    assert len({json.loads(request)["recipe"] for request, _ in exchanges}) == len(DRAGGABLE)
    for request, reply in exchanges:
        assert "error" not in json.loads(reply)
        assert json.loads(reply) == json.loads(answer(request))
