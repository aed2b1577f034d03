"""Moved to `messages`."""

from .messages import columns_have as columns_have
from .messages import counted
from .messages import listing as listing
from .messages import show as show

count = counted
