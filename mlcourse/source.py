"""Show a function's real source in a notebook, so that a chapter never retypes it."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Source:
    """Python source, which JupyterLab and the site highlight in their own themes.

    Attributes
    ----------
    text : str
        The source itself.
    """

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        longest = max(map(len, re.findall("`+", self.text)), default=0)
        fence = "`" * max(3, longest + 1)
        return f"{fence}python\n{self.text}\n{fence}"


def show_source(*functions: Callable[..., Any]) -> Source:
    """The source of functions or classes, with each docstring cut to its summary.

    Examples
    --------
    >>> import mlcourse as ml
    >>> print(ml.show_source(ml.sigmoid).text.splitlines()[0])
    def sigmoid(eta: Vector) -> Vector:
    """
    return Source("\n\n\n".join(_summarised(inspect.getsource(f)) for f in functions))


def _summarised(source: str) -> str:
    source = textwrap.dedent(source).rstrip()
    lines = source.split("\n")
    documented = ast.FunctionDef | ast.ClassDef
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, documented)]
    # From the bottom up, so that the line numbers of the remaining docstrings stay true.
    for node in sorted(nodes, key=lambda node: -node.lineno):
        summary, more, _ = (ast.get_docstring(node) or "").partition("\n\n")
        if more:
            docstring = node.body[0]
            short = textwrap.indent(f'"""{summary}"""', " " * docstring.col_offset)
            lines[docstring.lineno - 1 : docstring.end_lineno] = [short]
    return "\n".join(lines)
