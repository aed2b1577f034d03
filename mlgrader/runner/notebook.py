"""A student's notebook as it runs. Each public method answers one kind of request.

Whenever the student checks a task, the process forks and the copy waits. Hidden tests are sent
only after every output that a student will see has been collected, so nothing about a hidden
test can reach the feedback.
"""

import ast
import builtins
import contextlib
import importlib
import threading
from collections.abc import Collection, Sequence
from functools import wraps

import mlcourse.classroom
from mlgrader.runner.imports import STAND_IN, stand_in
from mlgrader.runner.judging import Copy, judge_here, run_test
from mlgrader.runner.libraries import imports, library_names
from mlgrader.runner.modules import OwnFiles
from mlgrader.runner.protocol import FAILED, PASSED, Message, Test, Time
from mlgrader.runner.shell import Stream, attempt, outputs, start_shell
from mlgrader.runner.statements import Statement, compiled, execute, split
from mlgrader.runner.variables import Origin, Origins, Scope, Snapshot, behind, reads


class Notebook:
    """One student's variables, and a copy of them from when each task was last checked."""

    def __init__(self) -> None:
        self.shell = start_shell()
        self.origins: Origins = {}
        self.tests: dict[str, Test] = {}
        self.copies: dict[str, Copy] = {}
        self.seen: dict[str, Message] = {}  # by test: what the student saw when its copy was made
        self.guarded: set[str] = set()  # names of data and answers, which scratch may not change
        self.literal = False
        self.files = OwnFiles()

        # The open cell.
        self.number, self.file, self.quiet = 0, "", False
        self.statements: Sequence[Statement] = []
        self.snapshot: Snapshot | None = None
        self.checks: list[tuple[Test, object, Stream]] = []  # those that its last statement made

        setattr(builtins, STAND_IN, stand_in)
        self._watch_checks()

    def begin(self, tests: list[Message], modules: dict[str, str], literal: bool) -> Message:
        """Learn the tests' visible parts, and write the student's own Python files."""
        self.literal = literal
        self.files.write(modules)
        if not literal:
            self.files.forgive(self.shell)
        self.tests = {test["name"]: Test(**test) for test in tests}
        return {"outcome": PASSED}

    def open(
        self, number: int, code: str, added: bool, test: str, drawn: bool, time: Time
    ) -> Message:
        """Read a cell. If it is the visible part of a `test`, that task is checked here."""

        def read() -> None:
            importlib.invalidate_caches()  # an earlier cell may have written a module
            self.snapshot = Snapshot(self.shell.user_ns, self.guarded) if added else None
            self.statements, self.file = split(code, self.shell, literal=self.literal)
            self.shell.events.trigger("pre_execute")

        self.number, self.statements, self.quiet = number, [], code.endswith(";")
        self.shell.start_output(drawn=drawn)
        if test:
            self.seen[test] = self._makers(self.tests[test].asked)
            self._copy(test, {})
        return {"outcome": attempt(read, time), "count": len(self.statements)}

    def run(self, index: int, time: Time) -> Message:
        """Run one statement of the open cell."""
        statement, scope = self.statements[index], self.shell.user_ns
        shown = statement is self.statements[-1] and not self.quiet
        before, codes = dict(scope), []

        def act() -> None:
            codes.append(compiled(statement, self.file, self.shell, shown=shown))
            execute(codes[0], scope)

        self.checks = []
        outcome = attempt(act, time)
        for code in codes:
            bound = {name for name, value in scope.items() if before.get(name, before) is not value}
            if not self.snapshot:  # IPython keeps its own variables under names such as _ and __
                self.guarded |= {name for name in bound if not name.startswith("_")}
            self._note_origin(bound, Origin(self.number, statement, reads(code)))
            self._keep_checked(outcome, reads(code))
        return {"outcome": outcome}

    def close(self, undo: bool, time: Time) -> Message:
        """Draw the cell's figures. If it was added, see whether it changed what is guarded."""
        changes: Scope = {}

        def finish() -> None:
            self.shell.events.trigger("post_execute")
            changes.update(self.snapshot.changes() if self.snapshot else {})

        outcome = attempt(finish, time)
        if undo:
            self.shell.user_ns.update(changes)
        outcome = FAILED if outcome == PASSED and outputs.failed else outcome
        return {"outcome": outcome, "meddled": bool(changes)} | outputs.take()

    def recall(self, test: str) -> Message:
        """What the student saw when they last checked a task, if they did."""
        return {"outcome": PASSED, "count": int(test in self.seen)} | self.seen.get(test, {})

    def rehearse(self, test: str, time: Time) -> Message:
        """Run the visible part of a test on what the notebook ended with."""
        known = self.tests[test]

        def act() -> None:
            run_test(known.visible, known, self.shell, {})
            self.shell.events.trigger("post_execute")

        self.shell.start_output(drawn=True)
        return {"outcome": attempt(act, time)} | self._makers(known.asked) | outputs.take()

    def judge(self, test: str, code: str, at_end: bool, time: Time) -> Message:
        """Run a whole test cell, on what the notebook ended with or on what was last checked."""
        # A fork has no threads, so an answer that uses a pool of workers would wait for ever.
        if at_end and threading.active_count() > 1:
            return judge_here(code, self.tests[test], self.shell, {}, time)
        copy = Copy(self.tests[test], self.shell, {}) if at_end else self.copies.pop(test)
        return copy.judge(code, time)

    def _note_origin(self, bound: set[str], origin: Origin) -> None:
        imported = imports(origin.statement)  # an import does not make its cell part of an answer
        for name in bound:
            earlier = self.origins.get(name, []) if name in origin.names else []
            self.origins[name] = [] if name in imported else [*earlier, origin]

    def _makers(self, names: Collection[str]) -> Message:
        """The cells that made these answers, and what the answers take from libraries."""
        origins = behind(names, self.origins)
        mention = Origin(self.number, ast.Tuple([ast.Name(name) for name in names]), set(names))
        calls = []
        with contextlib.suppress(Exception):  # looking at a student's objects can run their code
            calls = library_names([mention, *origins], self.shell.user_ns, self.files)
        return {"cells": [origin.cell for origin in origins], "calls": calls}

    def _watch_checks(self) -> None:
        """Note each answer that is checked, by whatever name and in whichever cell."""
        check = mlcourse.classroom.check

        @wraps(check)
        def watched(name: str, answer: object) -> None:
            verdict = Stream()
            tests = [test for test in self.tests.values() if test.check and test.check == name]
            self.checks += [(test, answer, verdict) for test in tests]
            with contextlib.redirect_stdout(verdict):
                check(name, answer)
            print(verdict.getvalue(), end="")

        mlcourse.classroom.check = watched

    def _keep_checked(self, outcome: str, names: set[str]) -> None:
        """Keep the last answer to each task that earned a ✓, or else the last of all."""
        answers = {}
        for test, answer, verdict in self.checks:
            ticked = verdict.getvalue().endswith(f"✓ {test.check}: passed.\n")
            if ticked or not self.seen.get(test.name, {}).get("ticked"):
                lines = verdict.getvalue().splitlines()
                answers[test.name] = {test.subject: answer}
                makers = self._makers(names)
                self.seen[test.name] = makers | {
                    "outcome": PASSED if ticked else outcome,
                    "ticked": ticked,
                    "text": "".join(f"{line[:500]}\n" for line in lines[-30:]),
                    "cells": [self.number, *makers["cells"]],
                }
        for name, subject in answers.items():
            self._copy(name, subject)

    def _copy(self, test: str, answer: Scope) -> None:
        if test in self.copies:
            self.copies[test].end()
        self.copies[test] = Copy(self.tests[test], self.shell, answer)
