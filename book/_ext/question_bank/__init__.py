"""Questions with fresh numbers. A file of questions imports its names from here.

model      what a question returns, and the `question` decorator
writing    tables and printed output, for a question's text
catalogue  finds the questions of a chapter
rendering  a variant's Markdown as HTML, and its figure as a picture
trial      the laws that every question must keep over many seeds
"""

from .model import Choice, Figure, Number, Variant, question, require
from .writing import listed, matrix, printed, table, term, vector

__all__ = [
    "Choice",
    "Figure",
    "Number",
    "Variant",
    "listed",
    "matrix",
    "printed",
    "question",
    "require",
    "table",
    "term",
    "vector",
]
