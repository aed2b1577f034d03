"""The one door for a user's data: it is checked here, and leaves as arrays with their labels."""

from .layout import default_names as default_names
from .outcomes import Labels as Labels
from .outcomes import binary_labels as binary_labels
from .outcomes import check_class_count as check_class_count
from .outcomes import class_labels as class_labels
from .outcomes import group_labels as group_labels
from .outcomes import row_index as row_index
from .outcomes import two_classes as two_classes
from .predictions import marked as marked
from .predictions import predicted_classes as predicted_classes
from .predictions import scored_classes as scored_classes
from .sparse import SparseTable as SparseTable
from .sparse import dense_or_sparse_table as dense_or_sparse_table
from .tables import Coding as Coding
from .tables import Data as Data
from .tables import Table as Table
from .tables import design_table as design_table
from .tables import numeric_table as numeric_table
from .tables import numeric_vector as numeric_vector
