"""The one door for a user's data: it is checked here, and leaves as arrays with their labels."""

from ..arguments import one_of, real_number, whole_number
from ..core import Codes, Matrix, Vector
from ..messages import InputError, SeparationError
from .outcomes import (
    check_class_count,
    mark_positive,
    marked_positive,
    rest_of,
    scored_classes,
    two_classes,
)
from .sparse import SparseTable, dense_or_sparse_table
from .tables import (
    Coding,
    Data,
    Labels,
    Table,
    class_labels,
    design_table,
    group_labels,
    numeric_table,
    numeric_vector,
)

__all__ = [
    "Codes",
    "Coding",
    "Data",
    "InputError",
    "Labels",
    "Matrix",
    "SeparationError",
    "SparseTable",
    "Table",
    "Vector",
    "check_class_count",
    "class_labels",
    "dense_or_sparse_table",
    "design_table",
    "group_labels",
    "mark_positive",
    "marked_positive",
    "numeric_table",
    "numeric_vector",
    "one_of",
    "real_number",
    "rest_of",
    "scored_classes",
    "two_classes",
    "whole_number",
]
