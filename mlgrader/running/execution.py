"""Run cells in a sandbox, one statement at a time, and then the tests."""

import contextlib
import threading
import time
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mlgrader.intake.notebooks import Output
from mlgrader.runner.protocol import PASSED, TIMED_OUT, Test
from mlgrader.running.sandbox import Limits, Sandbox
from mlgrader.running.session import Lost, Reply, Session

MAX_TASKS = 64  # processes and threads, besides one for each test
# Times by the clock, in multiples of what one statement may take.
RUN_CELLS = 15  # after this, the rest of a run is skipped
ADDED_CELLS = 2  # after this in the cells that a student added, those get little time


@dataclass(frozen=True, eq=False)
class Step:
    """A cell to run."""

    code: str
    added: bool = False  # it is neither the assignment's nor an answer, so it may be scratch work
    test: str = ""  # the test whose visible part it is
    drawn: bool = True  # someone will see its figures, which are slow to draw


@dataclass(frozen=True)
class Plan:
    """One way to run a notebook."""

    steps: list[Step]
    modules: dict[str, str] = field(default_factory=dict)  # the student's own files, by path
    undo: bool = False  # what an added cell does to the data or the answers is undone
    literal: bool = False  # a cell stops at its first failure, as in Jupyter


@dataclass(frozen=True)
class Verdict:
    """What came of a test. Students may see its `output`, but not its `detail`."""

    outcome: str
    steps: list[Step]  # those that made the answer that was judged
    output: Output
    detail: str = ""
    calls: tuple[str, ...] = ()  # what the answer takes from libraries


@dataclass
class Run:
    cells: dict[Step, Reply] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)


def execute(plan: Plan, tests: dict[Test, str], sandbox: Sandbox, stop: threading.Event) -> Run:
    """Run a plan, then each test's whole code. If a request wrecks the runner, start without it."""
    driver = _Driver(plan, sandbox.limits)
    while True:
        with (
            Session.open(sandbox, MAX_TASKS + len(tests), stop) as driver.session,
            contextlib.suppress(Lost),
        ):
            return driver.run(tests)


class _Driver:
    """The requests of one run, and what it remembers from one runner to the next."""

    session: Session

    def __init__(self, plan: Plan, limits: Limits) -> None:
        self.plan, self.limits = plan, limits
        self.deadline = time.monotonic() + RUN_CELLS * limits.patience
        self.added_seconds = ADDED_CELLS * limits.patience
        self.skipped: dict[tuple, Reply] = {}

    def run(self, tests: dict[Test, str]) -> Run:
        known = [asdict(test) for test in tests]
        self._ask(("begin",), tests=known, modules=self.plan.modules, literal=self.plan.literal)
        run = Run({step: self._cell(number) for number, step in enumerate(self.plan.steps)})
        visible = {test.name: self._candidates(test.name, run) for test in tests}
        # From here on the runner has seen hidden tests, and nothing that it prints is shown.
        for test, code in tests.items():
            run.verdicts[test.name] = self._judge(test.name, code, visible[test.name])
        return run

    def _cell(self, number: int) -> Reply:
        """Run every statement of a cell. Its outcome is that of the first that does not pass."""
        step = self.plan.steps[number]
        opened = self._ask(("open", number), self.limits, number=number, **asdict(step))
        outcomes = [opened.outcome]
        for index in range(min(opened.count, len(step.code))):
            limits = self.limits.hasty if step.added and self.added_seconds < 0 else self.limits
            started = time.monotonic()
            try:
                outcomes.append(self._ask(("run", number, index), limits, index=index).outcome)
            finally:
                self.added_seconds -= (time.monotonic() - started) * step.added
        closed = self._ask(("close", number), self.limits, undo=self.plan.undo)
        failures = [outcome for outcome in [*outcomes, closed.outcome] if outcome != PASSED]
        outcome = TIMED_OUT if TIMED_OUT in failures else [*failures, PASSED][0]
        return replace(closed, outcome=outcome)

    def _candidates(self, test: str, run: Run) -> dict[bool, Reply]:
        """What a test shows of the final answer (True), and of the last one checked (False)."""
        candidates, limits = {}, self.limits
        if (checked := self._ask(("recall", test), test=test)).count:
            if cells := [reply for step, reply in run.cells.items() if step.test == test]:
                checked = replace(cells[-1], cells=checked.cells, calls=checked.calls)
            candidates[False] = checked
            limits = limits.hasty if checked.outcome == TIMED_OUT else limits
        return {True: self._ask(("rehearse", test), limits, test=test)} | candidates

    def _judge(self, test: str, code: str, candidates: dict[bool, Reply]) -> Verdict:
        """The verdict on the first candidate that passes, or else on the last."""
        limits = self.limits
        for at_end, shown in candidates.items():
            hidden = shown
            if shown.outcome == PASSED:
                key = "judge", test, at_end
                hidden = self._ask(key, limits, test=test, code=code, at_end=at_end)
            if hidden.outcome == PASSED:
                break
            limits = limits.hasty if hidden.outcome == TIMED_OUT else limits
        steps = [step for number, step in enumerate(self.plan.steps) if number in shown.cells]
        return Verdict(hidden.outcome, steps, shown.output, hidden.output["text"], shown.calls)

    def _ask(self, key: tuple, limits: Limits | None = None, **arguments: Any) -> Reply:
        """Make a request, unless it wrecked an earlier runner. `key` is its action and place."""
        if key in self.skipped:
            return self.skipped[key]
        if time.monotonic() > self.deadline:
            return Reply(TIMED_OUT)
        if limits:
            arguments["time"] = limits.seconds, limits.patience
        try:  # the runner gives up by itself if it can, and needs a moment to say so
            return self.session.ask(key[0], arguments, (limits or self.limits).patience + 1)
        except Lost as lost:
            self.skipped[key] = Reply(lost.args[0])
            raise
