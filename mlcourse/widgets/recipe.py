"""What a page must carry to rerun a scene in the browser: its function and arguments, as JSON.

A recipe is saved with a notebook, so it holds no table that the picture does not show whole.
"""

import json
from dataclasses import fields, is_dataclass
from functools import partial
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy as np

from .choices import Choice
from .encoding import rounded
from .scenes.view import MOST_DRAWN


def write(value: Any) -> str | None:
    """Return a value as text; or None if it holds such a table, or a function of the user's."""
    try:
        return json.dumps(_packed(value), ensure_ascii=False, separators=(",", ":"))
    except _Unportable:
        return None


def read(text: str) -> Any:
    """Return the value that was written."""
    return json.loads(text, object_hook=_unpacked)


class _Unportable(Exception):
    pass


def _packed(value: Any) -> Any:
    match value:
        case float():
            return float(f"{value:.11g}")
        case None | int() | str():
            return value
        case list() | tuple():
            return [_packed(item) for item in value]
        case dict():
            return {"dict": _packed(list(value.items()))}
        case np.ndarray() if len(value) <= MOST_DRAWN and value.size <= 2 * len(value):
            return {"array": rounded(value)}
        case partial(func=FunctionType() as function, args=args, keywords=keywords):
            return {"function": _name(function), "args": _packed([args, keywords])}
        case Choice():
            return {"class": _name(type(value)), "fields": _packed(vars(value))}
        case _ if is_dataclass(value):
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"class": _name(type(value)), "fields": _packed(parts)}
    raise _Unportable


def _name(thing: Any) -> str:
    module = thing.__module__.removeprefix(f"{__package__}.")
    if not module.startswith(("scenes.", "choices")) or "." in thing.__qualname__:
        raise _Unportable
    return f"{module}.{thing.__name__}"


def _named(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def _unpacked(packed: dict[str, Any]) -> Any:
    match packed:
        case {"array": rows}:
            return np.array(rows)
        case {"function": name, "args": [args, keywords]}:
            return partial(_named(name), *args, **keywords)
        case {"class": name, "fields": parts}:
            made = object.__new__(_named(name))
            vars(made).update(parts)
            return made
    return dict(packed["dict"])
