"""Moved to `_inputs`."""

from ._inputs import check_class_count as check_class_count
from ._inputs import rest_of as rest_of
from ._inputs import two_classes as two_classes
