"""Moved to `_inputs`."""

from ._inputs import SparseTable as SparseTable
from ._inputs import dense_or_sparse_table as dense_or_sparse_table
