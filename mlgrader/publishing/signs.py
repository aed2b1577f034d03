"""What a cell's text says about it, without running it. These are clues to pair cells by."""

import hashlib
import re
import textwrap
from difflib import SequenceMatcher

LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
DEFINITION = re.compile(r"^(?:[ \t]*(?:def|class) +(\w+)|(\w+(?:, *\w+)*) *=(?!=))", re.MULTILINE)
NOT_CODE = re.compile(r"""#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')""")
# Signs of prose in code: five words in a row, six letters of a script such as Chinese, which has
# no spaces, or a call that typesets text.
PROSE = re.compile(r"\b(?:\w++,? ){4}\w|[^\W\0-\x7f]{6}|\b(?i:markdown|latex|math(?=\())")
MAX_WORDS = 2000  # comparing two texts can take the square of their length
OWN_WORDS = 4


def defined_names(code: str) -> set[str]:
    """The functions, classes and top-level variables that some code appears to define."""
    lines = "\n".join(filter(str.strip, textwrap.dedent(code).splitlines()))
    return {name for found in DEFINITION.findall(lines) for name in words(" ".join(found))}


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def is_only_comments(code: str) -> bool:
    return not NOT_CODE.sub("", code).strip()


def has_prose(code: str) -> bool:
    """Whether some code may hold a written answer: printed, displayed or in a comment."""
    return bool(PROSE.search(code))


def fingerprint(text: str) -> str:
    """The same for two texts that differ only in spacing, or in where their links lead."""
    return hashlib.sha256(" ".join(_tokens(text)).encode()).hexdigest()[:12]


def is_similar(theirs: str, ours: str) -> bool:
    """Whether most of our text is in theirs."""
    changes = _changes(theirs, ours)
    shared = sum(block.size for block in changes.get_matching_blocks())
    return 3 * shared >= 2 * len(_tokens(ours)) > 0


def adds_words(theirs: str, ours: str) -> bool:
    """Whether a copy of our cell has been written in, and is not merely another wording of it."""
    changes = _changes(theirs, ours).get_opcodes()
    longer = max(
        (end - start - (last - first) for _, first, last, start, end in changes), default=0
    )
    return longer >= OWN_WORDS or (longer > 0 and changes[-1][0] == "insert")


def _changes(theirs: str, ours: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, _tokens(ours)[:MAX_WORDS], _tokens(theirs)[:MAX_WORDS], False)


def _tokens(text: str) -> list[str]:
    return LINK_TARGET.sub("]", text).split()
