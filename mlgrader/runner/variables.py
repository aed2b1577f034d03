"""Follow a notebook's variables: which cell made each, and whether a later one changed it."""

import ast
import contextlib
import dis
import io
import pickle
from collections.abc import Iterable
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

Scope = dict[str, Any]


class Origin(NamedTuple):
    """A statement that gave a name its value, the number of its cell, and the names it reads."""

    cell: int
    statement: ast.AST
    names: set[str]


Origins = dict[str, list[Origin]]  # several for a name that was made from its own earlier value


def behind(names: Iterable[str], origins: Origins) -> list[Origin]:
    """The statements that made these names, and the names that those read, and so on."""
    unseen, waiting, found = dict(origins), list(names), []
    while waiting:
        for origin in unseen.pop(waiting.pop(), []):
            found.append(origin)
            waiting += origin.names
    return found


@cache
def reads(code: CodeType) -> set[str]:
    """The global names that some code, or a function in it, looks up."""
    loads = ("LOAD_NAME", "LOAD_GLOBAL")
    own = {step.argval for step in dis.get_instructions(code) if step.opname in loads}
    return own.union(*(reads(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


class Snapshot:
    """Some variables as they are now."""

    def __init__(self, scope: Scope, names: set[str]) -> None:
        self.scope = scope
        self.values = {name: scope[name] for name in names & scope.keys()}
        self.contents = {name: _contents(value) for name, value in self.values.items()}

    def changes(self) -> Scope:
        """The former values of those that have since been rebound, deleted or altered."""
        former = {}
        for name, value in self.values.items():
            # Pickling a function fails once its name is rebound. That is no change of contents.
            if self.contents[name] and _contents(value) not in (self.contents[name], b""):
                former[name] = pickle.loads(self.contents[name])
            elif self.scope.get(name, self) is not value:
                former[name] = value
        return former


class _DataPickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if type(value).__module__.startswith("matplotlib"):
            raise pickle.PicklingError("a figure is slow to copy, and no answer rests on it")
        return NotImplemented


def _contents(value: object) -> bytes:
    """A value as bytes, or nothing if it is not data."""
    with contextlib.suppress(Exception):
        _DataPickler(stored := io.BytesIO()).dump(value)
        return stored.getvalue()
    return b""
