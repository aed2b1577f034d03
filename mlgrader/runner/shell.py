"""IPython without the cost of a kernel: its magics and figures, within limits of time and size."""

import base64
import io
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

import matplotlib
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mlgrader.runner.protocol import FAILED, PASSED, TIMED_OUT, Message, Time

MAX_TEXT = 20_000
MAX_FIGURES = 4_000_000


class OutOfTime(BaseException):
    """Not an Exception, so that ``except Exception`` in a student's loop lets it through."""


class Stream(io.StringIO):
    """Stands for `sys.stdout`, and answers a library's questions as a kernel's stream does."""

    encoding = "UTF-8"
    errors = "strict"

    def fileno(self) -> int:
        return 1


class Outputs(Stream):
    """The text and figures of the running cell, up to a limit, and what this machine lacked."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.figures: list[str] = []
        self.missing: list[str] = []  # the modules that could not be imported
        self.unread = False  # whether some code was not valid in this version of Python
        self.failed = False  # whether any error was reported, even one that stopped nothing

    def write(self, text: str) -> int:
        self.text += text[: MAX_TEXT - len(self.text)]
        return len(text)

    def getvalue(self) -> str:
        return self.text

    def show(self, data: Message) -> None:
        png = data.get("image/png")
        if png is None:
            self.write(data.get("text/plain", "") + "\n")
        elif sum(map(len, self.figures)) + len(png) < MAX_FIGURES:
            self.figures.append(png if isinstance(png, str) else base64.b64encode(png).decode())

    def report(self, error: BaseException | None) -> None:
        self.write("".join(traceback.format_exception_only(error)))
        self.failed = True
        self.note_cause(error)

    def note_cause(self, error: BaseException | None) -> None:
        """Remember an error that the student's own machine may not have raised."""
        self.unread |= isinstance(error, SyntaxError)
        if isinstance(error, ImportError) and (error.name or "a module") not in self.missing:
            self.missing.append(error.name or "a module")

    def take(self) -> Message:
        """Hand over all that there is, and begin again."""
        taken = {name: getattr(self, name) for name in ("text", "figures", "missing", "unread")}
        self.text, self.figures, self.missing = "", [], []
        self.unread = self.failed = False
        return taken


outputs = Outputs()


class Publisher(DisplayPublisher):
    def publish(self, data: Message, *args: Any, **kwargs: Any) -> None:
        outputs.show(data)


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """Leave out ``Out[n]:``."""

    def write_format_data(self, format_dict: Message, md_dict: Any = None) -> None:
        outputs.show(format_dict)


class Shell(InteractiveShell):
    """A shell whose figures are always inline PNG, whatever the notebook asks for."""

    def start_output(self, *, drawn: bool) -> None:
        """Begin a cell's outputs, with or without its figures."""
        formatter: Any = self.display_formatter
        formatter.active_types = ["text/plain", *["image/png"] * drawn]
        sys.stdout = sys.stderr = outputs
        sys.displayhook = self.displayhook
        outputs.take()

    def enable_gui(self, gui: Any = None) -> None:
        """There is no event loop to start."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        outputs.report(sys.exception())

    showsyntaxerror = showtraceback


def start_shell() -> Shell:
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False}),
        display_pub_class=Publisher,
        displayhook_class=LastValue,
    )
    shell.magics_manager.magics["line"]["config"] = lambda line: None
    matplotlib.use = lambda *_, **__: None
    return shell


def attempt(action: Callable[[], object], time: Time) -> str:
    """Do something within a time, and return the outcome. An error goes to the outputs."""
    timers = {signal.SIGPROF: signal.ITIMER_PROF, signal.SIGALRM: signal.ITIMER_REAL}
    try:
        try:
            for (number, timer), seconds in zip(timers.items(), time, strict=True):
                signal.signal(number, _out_of_time)
                signal.setitimer(timer, seconds)
            action()
        finally:
            for timer in timers.values():
                signal.setitimer(timer, 0)
    except BaseException as error:
        outputs.report(error)
        return TIMED_OUT if isinstance(error, OutOfTime) else FAILED
    return PASSED


def _out_of_time(*_: Any) -> None:
    raise OutOfTime("this took too long")
