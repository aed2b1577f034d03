"""The widget: a player whose controls and handles rerun the algorithm in the kernel."""

import json
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from .._base.messages import InputError
from . import embed
from .choices import Choice
from .encoding import Pool, encode
from .scene import Scene
from .session import Session, State

__all__ = ["Choice", "Stepper"]


class Stepper(anywidget.AnyWidget):
    """Step through an algorithm, in Jupyter or on a static page.

    Parameters
    ----------
    title : str
    make_scene : callable
        Runs the algorithm and returns a scene. It takes one keyword for each choice.
    keep_step : bool
        Whether a control leaves the step where it is, instead of going back to the start.
    choices : Choice
        One keyword for each control. A static page holds a run for every combination, so keep
        them few.

    Attributes
    ----------
    step : int
        The frame on show: a trait that can be set, linked and observed.
    scene : Scene
        The run on show, with its `captions` and `steps`.
    controls : dict
        An ipywidget for each control, by name, which follows it and can set it. Its `value` is
        an option's label, or None while something dragged stands in for the option.
    error : str
        Why the last rerun failed, if it did.
    """

    _esm, _css = embed.WIDGET_SCRIPT, embed.STYLE
    _ipython_display_ = None  # ipywidgets 7 has one, which would show the widget without its HTML
    step = traitlets.Int(0).tag(sync=True)
    error = traitlets.Unicode()
    outline = traitlets.Dict().tag(sync=True)  # the title and the controls
    # The state, and its run. It travels as text, or ipywidgets would inspect every number in it.
    shown = traitlets.Dict().tag(sync=True, to_json=lambda shown, _: json.dumps(shown))
    kernel_answers = traitlets.Bool(True).tag(sync=True)

    def __init__(
        self,
        title: str,
        make_scene: Callable[..., Scene],
        *,
        keep_step: bool = False,
        **choices: Choice,
    ) -> None:
        self.session = session = Session(make_scene, choices)
        self.scene, pool = session.scene(session.first), Pool()
        controls = [_described(name, choice) for name, choice in choices.items()]
        super().__init__(
            outline={"title": title, "controls": controls, "keepStep": keep_step},
            shown={"state": session.first, "run": encode(self.scene, pool), "pool": pool.values},
            step=self.scene.opening or 0,
        )
        self.controls = {
            name: _widget(c) for name, c in choices.items() if len(c.values) > 1 or c.kind == "text"
        }
        for name, control in self.controls.items():
            control.observe(partial(self._control_set, name), "value")
        self.on_msg(lambda _, asked, buffers: self._answer(**asked))

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write one self-contained page that opens on the run and the frame on show.

        Its menus work without Python, and nothing in it can be dragged.
        """
        page = embed.page_html(self.outline["title"], self._html(recipe=None))
        Path(path).write_text(page, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Stepper: {self.outline['title']}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        hands = any(panel.handles or panel.tools for panel in self.scene.panels)
        hands |= any(control["free"] for control in self.outline["controls"])
        html = self._html(self.session.recipe() if hands else None)
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/html": html}, metadata  # Colab draws no widget without the metadata

    @traitlets.validate("step")
    def _within_the_run(self, proposal: dict[str, int]) -> int:
        return min(max(proposal["value"], 0), len(self.scene.captions) - 1)

    def _answer(self, id: str, request: dict[str, Any]) -> None:
        move = request.get("move")
        reply = self.session.answer(**request)
        if not move or not (move["moving"] or "error" in reply):
            self._show(request["state"], reply)
        self.send({"id": id, "reply": json.dumps(reply)})

    def _control_set(self, name: str, change: Any) -> None:
        if change.new not in (None, _option(self.shown["state"], name)):
            state = self.session.choose(self.shown["state"], name, change.new)
            with self.hold_sync():
                self._show(state, self.session.answer(state))
                self.step = self.step if self.outline["keepStep"] else 0

    def _show(self, asked: State, reply: dict[str, Any]) -> None:
        state, self.error = reply.get("state", asked), reply.get("error", "")
        if not self.error:
            self.scene = self.session.scene(state)
        self.shown = {"state": state, "run": self.error, "pool": []} if self.error else reply
        for name, control in self.controls.items():
            control.value = _option(state, name)

    def _html(self, recipe: str | None) -> str:
        """Return the stepper with a run for each state that its menus reach without Python."""
        now, pool = self.shown["state"], Pool()
        runs: dict[str, Any] = {}
        controls = [_described(n, c, now["chosen"][n]) for n, c in self.session.choices.items()]
        for key, state in dict(self._reachable(controls)).items():
            try:
                on_show = state == now and not self.error
                runs[key] = encode(self.scene if on_show else self.session.run(state), pool)
            except InputError as error:
                runs[key] = str(error)
        data = {"controls": controls, "state": now, "step": self.step, "recipe": recipe}
        data |= {"runs": runs, "pool": pool.values}
        return embed.stepper_html(self.outline | data, self.scene.captions)

    def _reachable(self, controls: list[dict[str, Any]]) -> Iterator[tuple[str, State]]:
        """Yield each combination of stored options, with and without what was done by hand."""
        now = self.shown["state"]
        for places in product(*(control["stored"] for control in controls)):
            chosen = {c["name"]: c["options"][i] for c, i in zip(controls, places, strict=True)}
            changed = [item for item in chosen.items() if item not in now["chosen"].items()]
            kept = reduce(lambda state, item: self.session.choose(state, *item), changed, now)
            for state in (kept, kept | {"byHand": {}}):
                yield ",".join([*map(str, places), *sorted(state["byHand"])]), state


def _option(state: State, name: str) -> str | None:
    return None if name in state["byHand"] else state["chosen"][name]


def _widget(choice: Choice) -> ipywidgets.Widget:
    value = choice.labels[choice.index]
    if choice.kind == "text":
        return ipywidgets.Text(description=choice.label, value=value, continuous_update=False)
    kind = ipywidgets.SelectionSlider if choice.kind == "slider" else ipywidgets.Dropdown
    return kind(description=choice.label, options=choice.labels, value=value)


def _described(name: str, choice: Choice, chosen: str | None = None) -> dict[str, Any]:
    """Return a control as the player reads it. The chosen option counts as stored."""
    book = choice.labels[choice.index]
    chosen = book if chosen is None else chosen
    options = list(dict.fromkeys([*choice.labels, chosen]))
    return {
        "name": name,
        "label": choice.label,
        "kind": choice.kind,
        "options": options,
        "stored": sorted({*choice.stored, options.index(chosen)}),
        "book": book,
        "free": choice.kind == "text" or len(choice.stored) < len(choice.labels),
        "clears": choice.clears,
    }
