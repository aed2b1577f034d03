"""A question is a function of a random generator. It returns a variant, as plain data."""

import hashlib
import math
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SITE_VARIANTS = 20
SITE_SEED = 0
PATIENCE = 500  # draws in a row that may be refused, or repeat earlier ones


class QuestionError(Exception):
    """A question cannot be drawn, or breaks a law."""


class _Refused(Exception):
    """These numbers make a poor variant, so others are drawn."""


def require(condition: object, what: str = "a condition") -> None:
    """Draw the variant again unless this holds. `what` is named if no draw ever meets it."""
    if not condition:
        raise _Refused(what)


@dataclass(frozen=True)
class Number:
    """A part whose answer is one number.

    Each of `steps` is a line of the worked solution, and earns one mark on paper. The last gives
    the answer. `places` is the precision asked for; without it the answer is an exact count.
    `tolerance` is one unit in the last place, unless rounding along the way needs more. `slips`
    maps what to tell a reader to the wrong value that prompts it. A "proportion" may also be typed
    as 25%, and a "percent" is 25 or 25%.
    """

    prompt: str
    value: float
    steps: Sequence[str]
    places: int | None = None
    slips: Mapping[str, float] = field(default_factory=dict)
    tolerance: float | None = None
    unit: Literal["", "proportion", "percent"] = ""

    def __post_init__(self) -> None:
        if not math.isfinite(self.value) or (self.places is None and self.value % 1):
            raise QuestionError(f"the key {self.value} is not finite, or needs `places`.")
        for message, value in self.slips.items():
            apart = math.isfinite(value) and abs(value - self.value) > 2.5 * self.margin + 1e-9
            require(apart, f"a finite slip that is clear of the key: {message!r}")
        for low, high in pairwise(sorted(self.slips.values())):
            require(high - low > self.margin + 1e-9, "slips that can be told apart")

    @property
    def margin(self) -> float:
        """How far from the key an answer may lie."""
        if self.tolerance is not None:
            return float(self.tolerance)
        return 0.0 if self.places is None else 10.0**-self.places

    @property
    def precision(self) -> str:
        if self.places is None:
            return "a whole number"
        digits = {0: "the nearest whole number", 1: "1 decimal place"}
        opening = "a percentage, to" if self.unit == "percent" else "to"
        return f"{opening} {digits.get(self.places, f'{self.places} decimal places')}"

    @property
    def answer(self) -> str:
        return self.written(self.value)

    def written(self, value: float) -> str:
        return f"{value:z.{self.places or 0}f}".replace("-", "−")

    def range(self, centre: float | None = None) -> tuple[float, float]:
        """Return the answers taken for the key, or for a slip, widened to short decimals."""
        centre = self.value if centre is None else centre
        if not self.margin:
            return float(centre), float(centre)
        scale = 10 ** ((self.places or 0) + 1)
        low, high = (round((centre + side * self.margin) * scale, 6) for side in (-1, 1))
        return math.floor(low) / scale, math.ceil(high) / scale

    def accepts(self, typed: float) -> bool:
        low, high = self.range()
        return low <= typed <= high


@dataclass(frozen=True)
class Choice:
    """A part whose answer is one of `options`, each of which maps to why it would be wrong.

    The options are shuffled, unless they are `ordered`, as a row of numbers is.
    """

    prompt: str
    right: str
    options: Mapping[str, str]
    steps: Sequence[str]
    ordered: bool = False

    def __post_init__(self) -> None:
        if self.right not in self.options:
            raise QuestionError(f"the right answer, {self.right!r}, is not among the options.")

    @property
    def position(self) -> int:
        return list(self.options).index(self.right)

    def shuffled(self, rng: np.random.Generator) -> "Choice":
        texts = list(self.options)
        order = range(len(texts)) if self.ordered else rng.permutation(len(texts))
        return replace(self, options={texts[i]: self.options[texts[i]] for i in order})


@dataclass(frozen=True)
class Figure:
    """A picture, which `draw` puts on one Axes when it is needed. `size` is in inches.

    `alt` gives whatever must be read from it, so that the question can be answered unseen.
    """

    alt: str
    draw: Callable[["Axes"], object]
    size: tuple[float, float] = (4.6, 3.1)


@dataclass(frozen=True)
class Variant:
    """Markdown with TeX, perhaps a figure under it, and parts that can each be asked alone."""

    text: str
    parts: Sequence[Number | Choice]
    figure: Figure | None = None

    @property
    def marks(self) -> int:
        return sum(len(part.steps) for part in self.parts)

    @property
    def shape(self) -> tuple[tuple[type, int], ...]:
        """The kind of each part and its marks, in which a question's variants must agree."""
        return tuple((type(part), len(part.steps)) for part in self.parts)

    @property
    def fingerprint(self) -> str:
        """A name for these numbers, which another order of the options does not change."""
        shown = [self.text, self.figure.alt if self.figure else "", *(p.prompt for p in self.parts)]
        return hashlib.sha256("\n".join(shown).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Question:
    chapter: str
    make: Callable[[np.random.Generator], Variant]
    title: str
    kind: str
    minutes: int
    section: str
    aims: Sequence[str]

    @property
    def id(self) -> str:
        """Readers' results are kept under this, so a published function keeps its name."""
        return f"{self.chapter}/{self.make.__name__}"

    def draw(self, seed: int, number: int = 0) -> Variant:
        rng = np.random.default_rng([zlib.crc32(self.id.encode()), number, seed])
        for _ in range(PATIENCE):
            try:
                variant = self.make(rng)
            except _Refused as refusal:
                unmet = str(refusal)
            else:
                parts = [p.shuffled(rng) if isinstance(p, Choice) else p for p in variant.parts]
                return replace(variant, parts=parts)
        raise QuestionError(
            f"{self.id}: {PATIENCE} draws were refused, the last for want of {unmet}."
        )

    def variants(self, seed: int, avoid: Collection[str] = ()) -> Iterator[Variant]:
        """Yield variants that differ from each other, and from those with these fingerprints."""
        seen, repeats = set(avoid), 0
        for number in count():
            variant = self.draw(seed, number)
            repeats = repeats + 1 if variant.fingerprint in seen else 0
            if repeats == PATIENCE:
                raise QuestionError(f"{self.id} has only {len(seen)} different variants.")
            if not repeats:
                seen.add(variant.fingerprint)
                yield variant

    def on_the_site(self) -> list[Variant]:
        drawn = self.variants(SITE_SEED)
        return [next(drawn) for _ in range(SITE_VARIANTS)]


def question(
    title: str,
    *,
    kind: Literal["hand", "output", "fault"] = "hand",
    minutes: int = 5,
    section: str = "",
    aims: Sequence[str] = (),
) -> Callable[[Callable[[np.random.Generator], Variant]], Question]:
    """Make a function a question of the chapter after which its file is named.

    It is worked by "hand", judges real "output", or finds the "fault" in an analysis. `section` is
    the anchor of the heading that teaches it, and `aims` holds the first words of each line of
    "What you will learn" that it tests.
    """

    def declare(make: Callable[[np.random.Generator], Variant]) -> Question:
        chapter = Path(make.__code__.co_filename).stem.replace("_", "-")
        return Question(chapter, make, title.replace("'", "’"), kind, minutes, section, aims)

    return declare
