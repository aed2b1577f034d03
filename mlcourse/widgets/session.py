"""Answer a control or a drag with a new scene: the same Python in a kernel and in a browser.

A state is JSON: `chosen` holds the label of each control's option, and `byHand` the arrays that the
reader has dragged or painted. Every request brings the whole state, so none depends on another.
"""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from .._base.messages import InputError
from . import recipe
from .choices import Choice
from .encoding import Pool, axes_at, encode, rounded
from .hands import Handle, Move, Tool
from .scene import Axis, Panel, Scene

State: TypeAlias = dict[str, dict[str, Any]]


class Session:
    """A function that makes scenes, its controls, and the scene that it last made."""

    def __init__(self, make_scene: Callable[..., Scene], choices: Mapping[str, Choice]) -> None:
        self.make_scene, self.choices = make_scene, dict(choices)
        chosen = {name: choice.labels[choice.index] for name, choice in choices.items()}
        self.first: State = {"chosen": chosen, "byHand": {}}
        self._last: tuple[State, Scene] | None = None

    def recipe(self) -> str | None:
        """Return what `answer` needs to stand in for this session, if a page can carry it."""
        return recipe.write([self.make_scene, self.choices])

    def run(self, state: State, **more: Any) -> Scene:
        """Make the scene of a state."""
        values = {name: c.value_of(state["chosen"][name]) for name, c in self.choices.items()}
        if state["byHand"]:
            more["by_hand"] = {k: np.array(v, dtype=float) for k, v in state["byHand"].items()}
        return self.make_scene(**values, **more)

    def scene(self, state: State) -> Scene:
        """Return the scene of a state, without making it again if it was the last."""
        if self._last is None or self._last[0] != state:
            self._last = state, self.run(state)
        return self._last[1]

    def choose(self, state: State, name: str, option: str) -> State:
        """Return the state after a control is set."""
        gone = [name, *self.choices[name].clears]
        by_hand = {key: value for key, value in state["byHand"].items() if key not in gone}
        return {"chosen": state["chosen"] | {name: option}, "byHand": by_hand}

    def answer(self, state: State, move: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Return the state after a move, if any, and its run; or else an `error` to show.

        While a handle is still moving, the run holds only the frame that the player will show.
        """
        try:
            state, held = self._moved(state, move) if move else (state, {})
            scene = self.run(state, **held)
            shown = -1 if scene.opening is None else scene.opening
            pool = Pool(shown if move and move["moving"] else None)
            run = encode(scene, pool)
        except InputError as error:
            return {"error": str(error)}
        except Exception as error:  # a kernel would send it to a log that nobody sees
            cause = f"{type(error).__name__}: {error}"
            return {"error": f"This run cannot be drawn ({cause}).", "unforeseen": True}
        self._last = state, scene
        return {"state": state, "run": run, "pool": pool.values}

    def _moved(self, state: State, move: Mapping[str, Any]) -> tuple[State, dict[str, Any]]:
        """Return the state after a move, and any axes that its scene must keep."""
        panel, part = _find(self.scene(state), move["name"])
        path = np.array(move["path"], dtype=float).reshape(-1, 2)
        changes = part.act(Move(path, move["item"], move["step"])) if len(path) else {}
        by_hand = state["byHand"] | {
            name: None if value is None else rounded(np.atleast_1d(value))
            for name, value in changes.items()
        }
        state = state | {"byHand": {k: v for k, v in by_hand.items() if v is not None}}
        if not (isinstance(part, Handle) and part.holds and move["moving"]):
            return state, {}
        ends = zip(axes_at(panel, 0), move["window"], strict=True)
        return state, {"held": [None if end is None else Axis(a.label, *end) for a, end in ends]}


def _find(scene: Scene, name: str) -> tuple[Panel, Handle | Tool]:
    for panel in scene.panels:
        parts: list[Handle | Tool] = [*panel.handles, *panel.tools]
        for part in parts:
            if part.name == name:
                return panel, part
    raise InputError("That cannot be moved in this run.")


def answer(request: str) -> str:
    """Answer the player on a static page. The request has a `recipe`, a `state` and a `move`."""
    asked = json.loads(request)
    return json.dumps(_session(asked["recipe"]).answer(asked["state"], asked.get("move")))


@lru_cache(maxsize=8)
def _session(text: str) -> Session:
    return Session(*recipe.read(text))
