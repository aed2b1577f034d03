"""A stepper's controls: menus, sliders and text boxes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from .._base.messages import InputError
from .wording import number

T = TypeVar("T")


class Choice:
    """A menu or a slider.

    Parameters
    ----------
    label : str
    options : iterable or mapping
        Values, or a label for each value.
    value : optional
        The option to start at; by default the first.
    slider : bool
    stored : iterable, optional
        The values whose runs a static page holds; by default all. The rest need Python.
    clears : sequence of str
        What the reader may have set by hand that a new option makes meaningless.
    """

    def __init__(
        self,
        label: str,
        options: Iterable[Any] | Mapping[Any, Any],
        value: Any = None,
        *,
        slider: bool = False,
        stored: Iterable[Any] | None = None,
        clears: Sequence[str] = (),
    ) -> None:
        if not isinstance(options, Mapping):
            options = {o if isinstance(o, str) else number(o, 6): o for o in options}
        self.label, self.kind, self.clears = label, "slider" if slider else "menu", list(clears)
        self.labels, self.values = [str(key) for key in options], list(options.values())
        self.index = 0 if value is None else self._position(value)
        every = range(len(self.values))
        self.stored = list(every) if stored is None else sorted({*map(self._position, stored)})

    def _position(self, value: Any) -> int:
        same = [i for i, option in enumerate(self.values) if option is value]  # == fails on arrays
        return same[0] if same else self.values.index(value)

    def value_of(self, option: str) -> Any:
        """Return the value that goes with an option's label."""
        return self.values[self.labels.index(option)]


class Entry(Choice):
    """A box of text, which the scene gets as it was typed."""

    def __init__(self, label: str, text: str) -> None:
        super().__init__(label, [text])
        self.kind = "text"

    def value_of(self, option: str) -> str:
        """Return the text itself."""
        return option


def attempted(compute: Callable[..., T], *arguments: Any) -> T | InputError:
    """Work out an option beforehand, keeping a refusal until the reader chooses that option."""
    try:
        return compute(*arguments)
    except InputError as refusal:
        return refusal


def available(option: T | InputError) -> T:
    """Return what was attempted, or raise its refusal."""
    if isinstance(option, InputError):
        raise option
    return option
