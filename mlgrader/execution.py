"""Run a list of cells in a sandbox, and watch what they use from outside it."""

import contextlib
import json
import os
import secrets
import select
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

import psutil

from mlgrader.errors import ClassroomError
from mlgrader.notebooks import Output, clean_output
from mlgrader.sandbox import Sandbox

PASSED, FAILED, TIMED_OUT, CRASHED = OUTCOMES = "passed", "failed", "timed out", "crashed"
MAX_REPLY = 8 * 2**20
MAX_TASKS = 64  # processes and threads, besides one for each test
START_SECONDS = 120
WATCH_SECONDS = 0.2
RUN_CELLS = 15  # a whole run may last as long as this many endless cells
ADDED_CELLS = 2  # and the cells that a student added, as long as this many


@dataclass(frozen=True, eq=False)
class Step:
    """Code to run. `cell` is its place in the assignment, or None if a student added it."""

    code: str
    cell: int | None = None
    trusted: bool = False
    test: str = ""  # the whole test cell, where `code` is its visible part
    defined: tuple[str, ...] = ()  # the names that the assignment itself defines


@dataclass(frozen=True)
class Result:
    outcome: str
    output: Output = field(default_factory=lambda: clean_output("", []))


@dataclass
class Run:
    """The results by cell. Students may see the outputs of `shown`, but not of `tests`."""

    shown: dict[int, Result] = field(default_factory=dict)
    tests: dict[int, Result] = field(default_factory=dict)

    def result(self, place: int) -> Result:
        """What came of a whole cell, with its hidden tests if it has any."""
        return self.tests.get(place, self.shown[place])


class _Lost(Exception):
    """The runner has to be killed. The argument is the outcome of the cell that it was on."""


def execute(steps: list[Step], sandbox: Sandbox, stop: threading.Event) -> Run:
    """Run the steps and then the tests. If one wrecks the runner, start again without it."""
    deadline = time.monotonic() + RUN_CELLS * sandbox.limits.patience
    added_seconds = ADDED_CELLS * sandbox.limits.patience
    tests = [step for step in steps if step.test]
    requests = [(step, False) for step in steps] + [(step, True) for step in tests]
    skipped: dict[tuple[Step, bool], Result] = {}
    while True:
        run = Run()
        with _Session.open(sandbox, MAX_TASKS + len(tests), stop) as session:
            for request in requests:
                step, hidden = request
                started = time.monotonic()
                if request in skipped:
                    result = skipped[request]
                elif hidden and step.cell is not None and run.shown[step.cell].outcome != PASSED:
                    result = Result(run.shown[step.cell].outcome)
                elif started > deadline or (step.cell is None and added_seconds < 0):
                    result = Result(TIMED_OUT)
                else:
                    try:
                        result = session.ask(step, hidden)
                    except _Lost as lost:
                        skipped[request] = Result(lost.args[0])
                        break
                    finally:
                        added_seconds -= (time.monotonic() - started) * (step.cell is None)
                if step.cell is not None:
                    (run.tests if hidden else run.shown)[step.cell] = result
            else:
                return run


class _Session:
    """One runner. All that it sends is a student's to forge, so it is bounded and checked."""

    def __init__(self, process: Any, sandbox: Sandbox, tasks: int, stop: threading.Event) -> None:
        self.process, self.limits, self.tasks, self.stop = process, sandbox.limits, tasks, stop
        self.watched = time.monotonic()
        os.set_blocking(process.stdin.fileno(), False)

    @classmethod
    @contextlib.contextmanager
    def open(cls, sandbox: Sandbox, tasks: int, stop: threading.Event) -> Iterator["_Session"]:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            sandbox.start(scratch) as process,
        ):
            session = cls(process, sandbox, tasks, stop)
            try:
                session._exchange(b"", START_SECONDS)
            except _Lost:
                session._kill()
                reason = session.process.stderr.read().decode(errors="replace")
                raise ClassroomError(f"Python did not start in the sandbox.\n{reason}") from None
            else:
                yield session
            finally:
                session._kill()

    def ask(self, step: Step, hidden: bool) -> Result:
        token = secrets.token_hex()
        request = {
            "code": step.test if hidden else step.code,
            "test": str(step.cell) if step.test else "",
            "trusted": step.trusted,
            "defined": step.defined,
            "hidden": hidden,
            "token": token,
        }
        # The runner gives up on a hidden test by itself, and needs a moment to say so.
        line = self._exchange(json.dumps(request).encode() + b"\n", self.limits.patience + hidden)
        try:
            reply = json.loads(line)
            if reply["token"] == token and reply["outcome"] in OUTCOMES:
                output = clean_output(reply.get("text", ""), reply.get("figures", []))
                return Result(reply["outcome"], output)
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise _Lost(CRASHED)

    def _exchange(self, request: bytes, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        source, sink = self.process.stdout, self.process.stdin
        reply = bytearray()
        while not reply.endswith(b"\n"):
            self._watch(deadline)
            ready = select.select([source], [sink] if request else [], [], WATCH_SECONDS)
            if ready[1]:
                try:
                    request = request[sink.write(request) or 0 :]
                except BrokenPipeError:
                    raise _Lost(CRASHED) from None
            if ready[0]:
                reply += (chunk := source.read(2**16))
                if not chunk or len(reply) > MAX_REPLY:
                    raise _Lost(CRASHED)
        return bytes(reply)

    def _watch(self, deadline: float) -> None:
        if self.stop.is_set():
            raise CancelledError
        now = time.monotonic()
        if now > deadline:
            raise _Lost(TIMED_OUT)
        if now > self.watched + WATCH_SECONDS:
            self.watched = now
            if self.process.poll() is not None or self._greedy():
                raise _Lost(CRASHED)

    def _greedy(self) -> bool:
        """Whether the runner and its children together are past a limit."""
        runner = psutil.Process(self.process.pid)
        family = [runner, *runner.children(recursive=True)]
        if len(family) > self.tasks or _total(family, psutil.Process.num_threads) > self.tasks:
            return True
        # Resident sizes are quick to read, but count shared pages once for each process.
        return (
            _total(family, lambda process: process.memory_info().rss) > self.limits.memory
            and _total(family, _own_memory) > self.limits.memory
        )

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)


def _own_memory(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return process.memory_info().rss
    return getattr(memory, "pss", memory.uss)


def _total(processes: list[psutil.Process], measure: Any) -> int:
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):  # it has just ended
            total += measure(process)
    return total
