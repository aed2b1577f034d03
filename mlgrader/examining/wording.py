"""What a quiz and a paper both say about a part."""

from question_bank.model import Choice, Number, Variant

HOW_TO_TYPE = (
    "Type each number with a decimal point, as in 0.25 or -1.5: no comma, fraction or % sign. If "
    "you round as you go, keep three decimal places, and at least three significant figures."
)


def lettered(variant: Variant) -> list[tuple[str, Number | Choice]]:
    """The parts with their labels, "(a) " and so on, which a single part does without."""
    several = len(variant.parts) > 1
    return [(f"({chr(97 + i)}) " * several, part) for i, part in enumerate(variant.parts)]


def prompt(part: Number | Choice) -> str:
    return f"{part.prompt} ({part.precision})" if isinstance(part, Number) else part.prompt


def solution(part: Number | Choice) -> str:
    """The answer and its working, in Markdown."""
    answer = part.answer if isinstance(part, Number) else part.right
    return "\n\n".join([f"**Answer:** {answer}", *part.steps])


def plain(number: float) -> str:
    """A number with no exponent and no needless zeros."""
    return f"{number:z.10f}".rstrip("0").rstrip(".")
