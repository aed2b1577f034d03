"""The one door for a user's data: it is checked here, and leaves as arrays with their labels."""

from .layout import default_names
from .outcomes import Labels, binary_labels, check_class_count, class_labels, group_labels
from .predictions import marked, predicted_classes, scored_classes
from .sparse import SparseTable, dense_or_sparse_table
from .tables import Coding, Data, Table, design_table, numeric_table, numeric_vector
