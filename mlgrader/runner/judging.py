"""Run an instructor's test on a student's variables, or on a waiting copy of them."""

import ast
import builtins
import math
import os
import signal
import sys
import traceback
import warnings
from multiprocessing import Pipe

import numpy.testing
from IPython.core.inputtransformer2 import TransformerManager

from mlgrader.runner.protocol import CRASHED, TIMED_OUT, Message, Test, Time
from mlgrader.runner.shell import Shell, attempt, outputs
from mlgrader.runner.statements import compiled, execute
from mlgrader.runner.variables import Scope

# Tests judge with these, so they are put back as they were before a hidden test runs.
JUDGES = builtins, math, numpy, numpy.linalg, numpy.testing
PRISTINE = [(module, dict(vars(module))) for module in JUDGES]
# The built-in names that a student may shadow. IPython itself shadows three, which are left out.
BUILTINS = {name for name in dir(builtins) if not name.startswith("_")} - {"exit", "quit", "open"}


def run_test(code: str, test: Test, shell: Shell, answer: Scope) -> None:
    """Run a test's code, and stop at its first error. `answer` stands in for its subject."""
    scope, ours = shell.user_ns, dict[str, object]()
    exec(test.imports, ours)
    del ours["__builtins__"]
    ours |= answer
    # A student may have redefined `abs` or `np`. Their code sees theirs, and the test sees ours.
    shadowed = scope.keys() & BUILTINS - set(test.defined)
    ours |= {name: getattr(builtins, name) for name in shadowed}
    if any(scope.get(name, scope) is not value for name, value in ours.items()):
        scope = scope | ours
    statements = ast.parse(TransformerManager().transform_cell(code)).body
    try:
        for statement in statements:
            execute(compiled(statement, "<test>", shell, shown=statement is statements[-1]), scope)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        if lines := [frame.lineno for frame in frames if frame.filename == "<test>"]:
            outputs.write(f"Line {lines[-1]}: ")
        raise


def judge_here(code: str, test: Test, shell: Shell, answer: Scope, time: Time) -> Message:
    """Run a whole test cell in this process, and leave none of its variables behind."""
    for module, contents in PRISTINE:
        vars(module).update(contents)
        sys.modules[module.__name__] = module
    warnings.simplefilter("ignore")
    outputs.take()
    before = dict(shell.user_ns)
    outcome = attempt(lambda: run_test(code, test, shell, answer), time)
    shell.user_ns.clear()
    shell.user_ns.update(before)
    return {"outcome": outcome, "text": outputs.text}


class Copy:
    """A fork of this process, which waits with the variables as they are now for one test."""

    def __init__(self, test: Test, shell: Shell, answer: Scope) -> None:
        self.pipe, theirs = Pipe()
        self.pid = os.fork()
        if self.pid:
            theirs.close()
            return
        try:
            self.pipe.close()
            code, time = theirs.recv()
            theirs.send(judge_here(code, test, shell, answer, time))
        finally:
            os._exit(0)

    def judge(self, code: str, time: Time) -> Message:
        """Have it run the whole test cell, and end it."""
        try:
            self.pipe.send((code, time))
            return self.pipe.recv() if self.pipe.poll(time[1]) else {"outcome": TIMED_OUT}
        except (EOFError, OSError):
            return {"outcome": CRASHED}
        finally:
            self.end()

    def end(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.pipe.close()
