"""Talk to one runner in its sandbox, and watch what it uses from outside."""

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
from mlgrader.intake.notebooks import Output, clean_output
from mlgrader.runner.protocol import CRASHED, OUTCOMES, TIMED_OUT, Message
from mlgrader.running.sandbox import Sandbox

MAX_REPLY = 8 * 2**20
START_SECONDS = 120
WATCH_SECONDS = 0.2


@dataclass(frozen=True)
class Reply:
    """What came of a request."""

    outcome: str
    output: Output = field(default_factory=lambda: clean_output("", []))
    count: int = 0  # of a cell's statements, or of a test's waiting copies
    cells: tuple[int, ...] = ()  # the steps that made an answer
    missing: tuple[str, ...] = ()  # the modules that a cell could not import
    unread: bool = False  # whether a cell held code that this Python cannot read
    calls: tuple[str, ...] = ()  # what an answer takes from libraries
    meddled: bool = False  # whether an added cell changed the assignment's data, or an answer


class Lost(Exception):
    """The runner has to be killed. The argument is the outcome of the request that it was on."""


class Session:
    """One runner. A student could forge anything that it sends, so all is bounded and checked."""

    def __init__(self, process: Any, sandbox: Sandbox, tasks: int, stop: threading.Event) -> None:
        self.process, self.limits, self.tasks, self.stop = process, sandbox.limits, tasks, stop
        self.watched = time.monotonic()
        os.set_blocking(process.stdin.fileno(), False)

    @classmethod
    @contextlib.contextmanager
    def open(cls, sandbox: Sandbox, tasks: int, stop: threading.Event) -> Iterator["Session"]:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            sandbox.start("notebook", scratch) as process,
        ):
            session = cls(process, sandbox, tasks, stop)
            try:
                session._exchange(b"", START_SECONDS)
            except Lost:
                session._kill()
                reason = session.process.stderr.read().decode(errors="replace")
                raise ClassroomError(f"Python did not start in the sandbox.\n{reason}") from None
            else:
                yield session
            finally:
                session._kill()

    def ask(self, action: str, arguments: Message, seconds: float) -> Reply:
        """Call a method of the runner's `Notebook`, and wait so long by the clock."""
        token = secrets.token_hex()
        request = {"action": action, "arguments": arguments, "token": token}
        line = self._exchange(json.dumps(request).encode() + b"\n", seconds)
        try:
            reply = json.loads(line)
            if reply["token"] == token and reply["outcome"] in OUTCOMES:
                return Reply(
                    reply["outcome"],
                    clean_output(reply.get("text", ""), reply.get("figures", [])),
                    int(reply.get("count", 0)),
                    tuple(map(int, reply.get("cells", []))),
                    tuple(f"{name:.60}" for name in reply.get("missing", [])[:10]),
                    bool(reply.get("unread")),
                    tuple(f"{name:.100}" for name in reply.get("calls", [])[:500]),
                    bool(reply.get("meddled")),
                )
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            pass
        raise Lost(CRASHED)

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
                    raise Lost(CRASHED) from None
            if ready[0]:
                reply += (chunk := source.read(2**16))
                if not chunk or len(reply) > MAX_REPLY:
                    raise Lost(CRASHED)
        return bytes(reply)

    def _watch(self, deadline: float) -> None:
        if self.stop.is_set():
            raise CancelledError
        now = time.monotonic()
        if now > deadline:
            raise Lost(TIMED_OUT)
        if now > self.watched + WATCH_SECONDS:
            self.watched = now
            if self.process.poll() is not None or self._greedy():
                raise Lost(CRASHED)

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
