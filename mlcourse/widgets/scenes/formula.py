"""Formulas in x, as a reader types them. A link can carry one, so none is ever run as Python.

The text is parsed, and only numbers, x, arithmetic and the functions below are evaluated, on
floats. So a formula reaches nothing else, and takes a time in proportion to its length.
"""

import ast
import re
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ..._base.messages import InputError

LONGEST = 200
_NAMES = "exp log log10 log2 log1p expm1 sqrt cbrt abs sign sin cos tan arctan sinh cosh tanh"
FUNCTIONS = {name: getattr(np, name) for name in _NAMES.split()} | {"ln": np.log}
CONSTANTS = {"pi": np.pi, "π": np.pi, "e": np.e}
SIGNS: dict[type, Any] = {ast.USub: np.negative, ast.UAdd: np.positive}
OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
_AS_PYTHON = str.maketrans({"^": "**", "−": "-", "×": "*", "²": "**2", "³": "**3"})
_FACTOR = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)\s*(?=[x(])")  # as in 2x or 3(x − 1)


def function_of(text: str, name: str) -> Callable[[Any], Any]:
    """Return the function that a formula describes. `name` is what a message calls it."""
    if len(text) > LONGEST:
        raise InputError(f"The formula for {name} is longer than {LONGEST} characters.")
    text = _FACTOR.sub(r"\1*", text).translate(_AS_PYTHON)
    try:
        return _function(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError):
        raise InputError(
            f"The formula for {name} cannot be read. Write it as in x^4 - 3*log(x), with x, "
            f"numbers, + - * / ^, brackets, pi, e and {', '.join(FUNCTIONS)}."
        ) from None


def _function(node: ast.expr) -> Callable[[Any], Any]:
    match node:
        case ast.Name("x"):
            return lambda x: x
        case ast.Name(name) if name in CONSTANTS:
            return lambda x: CONSTANTS[name]
        case ast.Constant(int(value) | float(value)):
            return lambda x: float(value)
        case ast.UnaryOp(sign, operand) if type(sign) in SIGNS:
            outer, parts = SIGNS[type(sign)], [operand]
        case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
            outer, parts = OPERATORS[type(operator)], [left, right]
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            outer, parts = FUNCTIONS[name], [argument]
        case _:
            raise ValueError
    inner = [_function(part) for part in parts]
    return lambda x: outer(*[part(x) for part in inner])


def formula_of(function: Callable[[Any], Any]) -> str | None:
    """Return a function's formula, if it uses only arithmetic and NumPy's functions."""
    try:
        return _text(_node(function(_Symbol(ast.Name("x")))))
    except Exception:  # it did something that a symbol cannot, such as compare x or call `math`
        return None


class _Symbol(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands for x, and writes down what is done to it."""

    def __init__(self, node: ast.expr) -> None:
        _text(node)  # a loop may double its length at every turn
        self.node = node

    def __bool__(self) -> NoReturn:
        raise TypeError

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any) -> "_Symbol":
        nodes = [_node(value) for value in inputs]
        known = [*FUNCTIONS.items(), *SIGNS.items(), *OPERATORS.items()]
        kind: Any = next(key for key, function in known if function is ufunc)
        if kind in FUNCTIONS:
            return _Symbol(ast.Call(ast.Name(kind), nodes, []))
        if kind in SIGNS:
            return _Symbol(ast.UnaryOp(kind(), nodes[0]))
        return _Symbol(ast.BinOp(nodes[0], kind(), nodes[1]))


def _node(value: Any) -> ast.expr:
    if isinstance(value, _Symbol):
        return value.node
    size = abs(float(value))
    constant = ast.Constant(int(size) if size.is_integer() and size < 1e15 else size)
    return ast.UnaryOp(ast.USub(), constant) if value < 0 else constant


def _text(node: ast.expr) -> str:
    text = ast.unparse(node).replace(" ** ", "^").replace(" * ", "*").replace(" / ", "/")
    function_of(text, "f")
    return text
