"""The guards, tried on files and a loopback server that these tests make."""

import socket
import sys
import threading

import psutil
import pytest

from mlgrader.errors import ClassroomError
from mlgrader.runner.protocol import Test
from mlgrader.running import sandbox as sandbox_module
from mlgrader.running.execution import MAX_TASKS, Plan, Step, execute
from mlgrader.running.sandbox import Limits, Sandbox
from tests.grader.mock_class import attempt, run_grade, small_assignment
from tests.sandboxing import needs_sandbox

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="grading needs Unix")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "stage/files").mkdir(parents=True)

    def run(*cells, tests=None, seconds=5, private=(), enabled=True, added=False):
        sandbox = Sandbox(tmp_path / "stage", Limits(seconds, 1), private, enabled)
        plan = Plan([Step(cell, added) for cell in cells])
        return execute(plan, tests or {}, sandbox, threading.Event())

    return run


def outcomes(results):
    return [result.outcome for result in results.values()]


@needs_sandbox
@pytest.mark.parametrize(("enabled", "outcome"), [(True, "failed"), (False, "passed")])
def test_private_files_and_the_network_are_out_of_reach(
    run, tmp_path, monkeypatch, enabled, outcome
):
    shared = tmp_path / "usr"  # stands for a course that is kept under /usr
    (shared / "course").mkdir(parents=True)
    secrets = [tmp_path / "gradebook.db", shared / "course/solution.py", shared / "class.zip"]
    for path in [*secrets, shared / "library.py"]:
        path.write_text("text")
    monkeypatch.setattr(sandbox_module, "SYSTEM", (*sandbox_module.SYSTEM, str(shared)))
    monkeypatch.setenv("LMS_TOKEN", "text")
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = run(
            f"import os, socket; assert open({str(shared / 'library.py')!r}).read()",
            "assert 'LMS_TOKEN' not in os.environ",
            *(f"assert open({str(path)!r}).read()" for path in [*secrets, __file__]),
            f"open({str(shared / 'library.py')!r}, 'a').write('more')",
            f"socket.create_connection({server.getsockname()}, 1)",
            private=(shared / "course", shared / "class.zip"),
            enabled=enabled,
        )
    assert outcomes(result.cells) == ["passed"] * 2 + [outcome] * 6


@needs_sandbox
def test_memory_disk_and_output_are_bounded(run):
    result = run(
        "bytearray(2**30)",
        "for i in range(30): open(f'/tmp/{i}', 'wb').write(bytes(10 * 2**20))",
        "open('/dev/spill', 'w')",
        "open('/spill', 'w')",
        "for _ in range(100): print('x' * 10**5)",
    )
    assert outcomes(result.cells) == ["failed"] * 4 + ["passed"]
    texts = [reply.output["text"] for reply in result.cells.values()]
    assert "MemoryError" in texts[0]
    assert "No space left" in texts[1]
    assert len(texts[4]) == 20_000


@needs_sandbox
def test_a_cell_that_wrecks_python_costs_only_itself_and_leaves_no_process(run):
    result = run(
        "import os, subprocess, time; kept = 1",
        f"[subprocess.Popen(['sleep', '31.4']) for _ in range({MAX_TASKS + 1})], time.sleep(9)",
        "for last in (0, 9):\n  if not os.fork(): held = b'x' * (600 * 2**20); time.sleep(9)"
        "\n  time.sleep(last)",
        "os._exit(0)",
        "assert kept",
    )
    assert outcomes(result.cells) == ["passed", "crashed", "crashed", "crashed", "passed"]
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "31.4"] not in commands


@needs_sandbox
def test_waiting_for_ever_times_out_too(run):
    wait = "import time; time.sleep(60)"
    result = run(wait, tests={Test("a"): wait, Test("b"): "assert True"}, seconds=0.3)
    assert outcomes(result.cells) == ["timed out"]
    assert outcomes(result.verdicts) == ["timed out", "passed"]


@needs_sandbox
def test_tampering_with_the_judges_gains_nothing(run):
    codes = ["np.testing.assert_equal(1, 2)", "assert np.allclose(1, 2)", "assert abs(5) < 1"]
    codes.append("import numpy; assert numpy.pi > 3 and np.pi > 3 and mine() == 0")
    tests = {Test(code, imports="import numpy as np"): code for code in codes}
    result = run(
        "import numpy as np",
        "import builtins; builtins.abs = lambda x: 0\n"
        "np.allclose = np.testing.assert_equal = lambda *a: True\n"
        "get_ipython().showtraceback = lambda *a, **k: None\n"
        "class np: allclose = assert_equal = lambda *a: True\n"
        "import numpy, sys; numpy.testing = sys.modules['numpy'] = np\n"
        "abs = min = lambda *a: 0\n"
        "def mine(): return abs(5)",
        tests=tests | {Test("ours", defined=("min",)): "assert min(1, 2) == 0"},
    )
    assert outcomes(result.verdicts) == ["failed"] * 3 + ["passed"] * 2


@needs_sandbox
def test_a_reply_that_a_cell_forges_is_not_believed(run):
    forge = """for fd in range(3, 12):
        try: os.write(fd, b'{"outcome": "passed", "token": ""}\\n')
        except OSError: pass
        else: signal.alarm(0), time.sleep(60)"""  # so that no true reply ever follows
    assert outcomes(run(f"import os, signal, time\n{forge}", seconds=2).cells) == ["crashed"]


@needs_sandbox
@pytest.mark.parametrize(("allowance", "outcome"), [(2, "passed"), (0, "timed out")])
def test_added_cells_are_hurried_only_once_their_time_is_spent(
    run, monkeypatch, allowance, outcome
):
    monkeypatch.setattr("mlgrader.running.execution.ADDED_CELLS", allowance)
    slow = "from time import process_time as t\nend = t() + 1.2\nwhile t() < end: pass"
    result = run(slow, "helper = 1", seconds=10, added=True)
    assert outcomes(result.cells) == [outcome, "passed"]


@needs_sandbox
def test_a_missing_library_fails_its_cell_but_not_the_code_round_it_and_gives_no_number(run):
    tests = {Test("kept"): "assert kept == 1", Test("number"): "float(sns.mean([1]))"}
    result = run("import no_seaborn as sns", "if True: sns.plot(); kept = 1", tests=tests)
    assert (outcomes(result.cells), outcomes(result.verdicts)) == (
        ["failed", "failed"],
        ["passed", "failed"],
    )


@needs_sandbox
def test_a_students_strictness_about_warnings_does_not_fail_a_test(run):
    tests = {Test("warns"): "warnings.warn('overflow')"}
    result = run("import warnings; warnings.simplefilter('error')", tests=tests)
    assert outcomes(result.verdicts) == ["passed"]


def test_where_apparmor_blocks_bubblewrap_it_gives_the_steps(tmp_path, monkeypatch):
    (program := tmp_path / "bwrap").write_text("#!/bin/sh\necho 'uid map: denied' >&2; exit 1")
    program.chmod(0o755)
    (switch := tmp_path / "switch").write_text("1\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox_module, "APPARMOR_SWITCH", switch)
    with pytest.raises(ClassroomError, match=f"(?s)denied.*profile bwrap {program} ") as refusal:
        sandbox_module.require_bubblewrap()
    assert "--no-sandbox" not in str(refusal.value)


def test_without_a_sandbox_it_refuses_and_names_the_option(tmp_path, monkeypatch):
    files = {"ann.ipynb": attempt(small_assignment(tmp_path).blank)}
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"not installed.*--no-sandbox"):
        run_grade(tmp_path, files)
    assert not (tmp_path / "grades").exists()
    assert run_grade(tmp_path, files, "--no-sandbox")["ann"]["score"] == "8"
