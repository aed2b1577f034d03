"""The laws that a question must keep, tried on many of its variants."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from .model import Choice, Number, Variant

SEEDS = 200
DISTINCT = 0.75  # the share of draws that must differ, to leave some for quizzes and resits
LUCKY_NUMBER, LUCKY_COUNT = 0.25, 0.45  # how often one typed answer may be right
LUCKY_CHOICE = 0.22  # how much more often than by chance one way of choosing may be right
DEBRIS = re.compile(r"\d\.\d{9}|np\.(?:float|int|str)\w*\(|\bnan\b|[+-] [-−]\d|[-−]0\.0+(?!\d)")


def texts(variant: Variant) -> Iterator[str]:
    """Yield everything that a reader may be shown."""
    yield variant.text
    if variant.figure:
        yield variant.figure.alt
    for part in variant.parts:
        yield from (part.prompt, *part.steps)
        if isinstance(part, Number):
            yield from part.slips
        else:
            yield from (*part.options, *part.options.values())


def faults(variants: Sequence[Variant]) -> Iterator[str]:
    """Yield what is wrong with a question, given a couple of hundred of its draws."""
    distinct = len({variant.fingerprint for variant in variants})
    if distinct < DISTINCT * len(variants):
        yield f"Only {distinct} of {len(variants)} variants differ. Draw from more numbers."
    if debris := next((t for v in variants for t in texts(v) if DEBRIS.search(t)), None):
        yield f"A number is badly written, as in 0.30000000004, '+ -2' or '-0.0': {debris!r}"
    if len({variant.shape for variant in variants}) > 1:
        yield "The variants differ in their parts or their steps, and so in their marks."
        return
    for number, parts in enumerate(zip(*(v.parts for v in variants), strict=True), 1):
        check = _number_faults if isinstance(parts[0], Number) else _choice_faults
        found = check(parts) if parts[0].steps else ["it has no worked solution."]
        yield from (f"Part {number}: {fault}" for fault in found)


def _number_faults(parts: Sequence[Number]) -> Iterator[str]:
    guesses = {round(part.value, part.places or 0) for part in parts}
    ranges = [part.range() for part in parts]
    wins = {guess: sum(low <= guess <= high for low, high in ranges) for guess in guesses}
    best = max(wins, key=wins.__getitem__)
    if wins[best] > (LUCKY_COUNT if parts[0].places is None else LUCKY_NUMBER) * len(parts):
        yield f"the guess {best:g} is right in {wins[best]} of {len(parts)} variants."
    for part in parts:
        if not part.accepts(round(part.value, part.places or 0)):
            yield f"the key {part.value:g}, rounded as asked, is outside its own tolerance."
            return
        if part.answer.lstrip("−") not in part.steps[-1].replace(",", "").replace("{}", ""):
            yield f"the last step does not give the answer, {part.answer}: {part.steps[-1]!r}"
            return


def _choice_faults(parts: Sequence[Choice]) -> Iterator[str]:
    fewest = min(len(part.options) for part in parts)
    if fewest < 3:
        yield "it needs at least three options."
    if any(not why for p in parts for text, why in p.options.items() if text != p.right):
        yield "a wrong option does not say why it is wrong."
    habits: dict[str, Iterable[Hashable | None]] = {
        "the same place": (part.position for part in parts),
        "the same words": map(_wording, parts),
        "the longest option": (_stands_out(part, 1) for part in parts),
        "the shortest option": (_stands_out(part, -1) for part in parts),
    }
    for habit, outcomes in habits.items():
        wins = max(Counter(o for o in outcomes if o is not None).values(), default=0)
        if wins > (1 / fewest + LUCKY_CHOICE) * len(parts):
            yield f"always choosing {habit} is right in {wins} of {len(parts)} variants."


def _wording(part: Choice) -> str:
    """Return the right option less its numbers, unless only numbers tell it from another."""
    words = [re.sub(r"[-−]?[\d.]+", "#", text) for text in part.options]
    return words[part.position] if words.count(words[part.position]) == 1 else part.right


def _stands_out(part: Choice, sign: int) -> bool | None:
    others = [sign * len(text) for text in part.options if text != part.right]
    return sign * len(part.right) > max(others, default=0) or None
