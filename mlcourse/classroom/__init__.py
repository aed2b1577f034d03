"""Instant self-checks for students, and the means to write more. It needs only NumPy."""

from . import checks
from .exercises import attempt
from .probing import call, expect, require
from .verdicts import check, passed, self_check

__all__ = ["attempt", "call", "check", "checks", "expect", "passed", "require", "self_check"]
