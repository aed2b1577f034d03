"""Instant self-checks for students."""

from .checks import check, passed

__all__ = ["check", "passed"]
