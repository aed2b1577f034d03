"""The program that runs inside the sandbox: it executes the cells that it is sent.

Requests and replies are lines of JSON. At each test cell the process forks, and the copy waits.
The hidden tests are sent to those copies only after every output that a student will see has
been collected, so nothing about a hidden test can reach the feedback.
"""

import base64
import builtins
import importlib
import io
import os
import resource
import shutil
import signal
import sys
import traceback
from json import dumps, loads
from multiprocessing.connection import Connection, Pipe
from types import ModuleType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

Message = dict[str, Any]
MAX_TEXT = 20_000
MAX_FIGURES = 4_000_000
MAX_FILE = 64 * 2**20
# Tests judge with these, so they are put back as they were before a hidden test runs.
JUDGES = ("builtins", "math", "numpy", "numpy.linalg", "numpy.testing")
# Less the three that IPython itself shadows.
BUILTINS = {name for name in dir(builtins) if not name.startswith("_")} - {"exit", "quit", "open"}


class OutOfTime(BaseException):
    """Not an Exception, so that ``except Exception`` in a student's loop lets it through."""


class Outputs(io.TextIOBase):
    """The text and figures of the running cell, up to a limit."""

    def __init__(self) -> None:
        self.text = ""
        self.figures: list[str] = []

    def write(self, text: str) -> int:
        self.text += text[: MAX_TEXT - len(self.text)]
        return len(text)

    def show(self, data: Message) -> None:
        png = data.get("image/png")
        if png is None:
            self.write(data.get("text/plain", "") + "\n")
        elif sum(map(len, self.figures)) + len(png) < MAX_FIGURES:
            self.figures.append(png if isinstance(png, str) else base64.b64encode(png).decode())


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
    """IPython, so that magics and figures work, without the cost of starting a kernel."""

    def enable_gui(self, gui: Any = None) -> None:
        """Let ``%matplotlib inline`` pass: there is no event loop to start."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        outputs.write("".join(traceback.format_exception_only(sys.exception())))

    showsyntaxerror = showtraceback


class Runner:
    """One student's variables, and a waiting copy of them for each test."""

    def __init__(self, seconds: float, patience: float) -> None:
        self.seconds, self.patience = seconds, patience
        self.shell = Shell.instance(
            config=Config(
                HistoryManager={"enabled": False},
                DisplayFormatter={"active_types": ["text/plain", "image/png"]},
            ),
            display_pub_class=Publisher,
            displayhook_class=LastValue,
        )
        modules = [importlib.import_module(name) for name in JUDGES]
        self.judges = [(module, dict(vars(module))) for module in modules]
        self.imports: dict[str, ModuleType] = {}
        self.copies: dict[str, tuple[int, Connection]] = {}

    def run(self, request: Message) -> Message:
        """Run a cell whose output the student may see."""
        if request["test"]:
            self._fork(request["test"])
        before = dict(self.shell.user_ns)
        reply = self._attempt(lambda: self.shell.run_cell(request["code"]).raise_error())
        if request["trusted"]:
            for name, value in self.shell.user_ns.items():
                if isinstance(value, ModuleType) and before.get(name) is not value:
                    self.imports[name] = value
        return reply

    def judge(self, request: Message) -> Message:
        """Have the waiting copy run a whole test cell."""
        pid, copy = self.copies.pop(request["test"])
        try:
            copy.send(request)
            reply = copy.recv() if copy.poll(self.patience) else {"outcome": "timed out"}
        except (EOFError, OSError):
            reply = {"outcome": "crashed"}
        os.kill(pid, signal.SIGKILL)
        return reply

    def _fork(self, test: str) -> None:
        ours, theirs = Pipe()
        if pid := os.fork():
            self.copies[test] = pid, ours
            theirs.close()
            return
        try:
            ours.close()
            request = theirs.recv()
            for module, contents in self.judges:
                vars(module).update(contents)
                sys.modules[module.__name__] = module
            self.shell.user_ns.update(self.imports)
            theirs.send(self._attempt(lambda: self._test(request["code"], request["defined"])))
        finally:
            os._exit(0)

    def _test(self, code: str, defined: list[str]) -> None:
        """Use plain exec: a student's cell may have told the shell to overlook errors."""
        code = TransformerManager().transform_cell(code)
        scope = self.shell.user_ns
        # A student's own `abs` or `list` serves their functions, but not the test.
        if shadowed := scope.keys() & BUILTINS - set(defined):
            scope = {name: value for name, value in scope.items() if name not in shadowed}
        try:
            exec(compile(code, "<test>", "exec"), scope)
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == "<test>"]
            where = f"Line {lines[0]}: " if lines else ""
            outputs.write(where + "".join(traceback.format_exception_only(error)))
            raise

    def _attempt(self, action: Any) -> Message:
        outputs.text, outputs.figures = "", []
        sys.stdout = sys.stderr = outputs
        outcome = "passed"
        try:
            signal.signal(signal.SIGPROF, _out_of_time)
            signal.setitimer(signal.ITIMER_PROF, self.seconds)
            action()
        except OutOfTime:
            outcome = "timed out"
        except BaseException:
            outcome = "failed"
        signal.setitimer(signal.ITIMER_PROF, 0)
        return {"outcome": outcome, "text": outputs.text, "figures": outputs.figures}


def _out_of_time(*_: Any) -> None:
    raise OutOfTime("this cell took too long")


def main() -> None:
    """Fill the working folder, set the limits, and answer requests until there are no more."""
    files, seconds, patience, memory = sys.argv[1:]
    shutil.copytree(files, ".", dirs_exist_ok=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE, MAX_FILE))
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    runner = Runner(float(seconds), float(patience))
    sys.path.append(os.getcwd())
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "w") as replies:
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        print("{}", file=replies, flush=True)
        pid = os.getpid()
        for request in map(loads, requests):
            reply = runner.judge(request) if request["hidden"] else runner.run(request)
            if os.getpid() != pid:  # the cell forked
                os._exit(0)
            print(dumps(reply | {"token": request["token"]}), file=replies, flush=True)


if __name__ == "__main__":
    main()
