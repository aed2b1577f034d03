"""Stop a reader's endless loop from within, so that Python need not be restarted."""

import linecache
import sys
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

SECONDS = 3  # of processor time; a right answer takes hundredths


class EndlessLoop(BaseException):
    """Time has run out. Like KeyboardInterrupt, it passes through ``except Exception``."""


@contextmanager
def time_limit(files: Container[str]) -> Iterator[None]:
    """Raise `EndlessLoop` from the first line of these files that runs after the time is up."""
    deadline = time.process_time() + SECONDS

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        file, line = frame.f_code.co_filename, frame.f_lineno
        if file not in files:
            return None
        frame.f_trace_opcodes = sys.version_info < (3, 12)  # whose `while True: pass` has no lines
        if time.process_time() > deadline:
            raise EndlessLoop(
                f"Your code was stopped after {SECONDS} seconds. Does a loop never end?"
                f"\n    line {line}: {linecache.getline(file, line).strip()}"
            )
        return watch

    debugger = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(debugger)
