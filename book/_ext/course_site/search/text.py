"""A page's prose as plain text, for search to match and quote."""

import re

from docutils import nodes
from docutils.utils.math import tex2unichar
from sphinx import addnodes

SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathord,
    **tex2unichar.mathrel,
    **{name: name for name in ("ln", "log", "exp", "det", "min", "max", "cos", "sin")},
    **dict.fromkeys(("|", "lVert", "rVert"), "‖"),
    "dots": "…",
    "varepsilon": "ε",
}
SMALL = {
    "^": dict(zip("0123456789+-⊤nik*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿⁱᵏ*", strict=True)),
    "_": dict(zip("0123456789+-ijkmnpt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₚₜ", strict=True)),
}
NOT_PROSE = (
    nodes.comment,
    nodes.doctest_block,
    nodes.image,
    nodes.literal_block,
    nodes.raw,
    nodes.rubric,
    nodes.section,
    nodes.system_message,
    addnodes.desc,
)


def formula(tex: str) -> str:
    """Write a simple formula in Unicode, and any other as an ellipsis."""

    def index(found: re.Match[str]) -> str:
        return "".join(SMALL[found[1]].get(sign, "^") for sign in found[2].strip("{} "))

    text = re.sub(r"\\([a-zA-Z]+|\|)", lambda found: SYMBOLS.get(found[1], "\\"), tex)
    text = re.sub(r"([_^])(\{[^{}]*\}|.)", index, re.sub(r"\\[,;! ]", " ", text))
    return "…" if re.search(r"[\\_^{}]", text) else text.replace("-", "−")


def _is_hidden(node: nodes.Element) -> bool:
    """Solutions and answers stay out of the results, and so does the page's furniture."""
    furniture = {"number", "deck-link", "byline", "sd-dropdown", "toctree-wrapper"}
    return bool(node.get("folded") or furniture & set(node["classes"]))


def prose(node: nodes.Node) -> str:
    """Return what a node says, without the sections and API entries inside it."""
    return " ".join(_inner(node).split())


def _inner(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.math):
        return formula(node.astext())
    if isinstance(node, nodes.math_block):
        return "…"
    gap = "" if isinstance(node, nodes.TextElement) else " "
    return gap.join(_inner(child) for child in node.children if is_prose(child))


def is_prose(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.Element):
        return True
    heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
    defined = isinstance(node, nodes.definition_list_item) and node[0]["ids"]
    return not (isinstance(node, NOT_PROSE) or heading or defined or _is_hidden(node))
