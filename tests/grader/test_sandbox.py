"""The guards, tried on files and a loopback server that these tests make."""

import socket
import threading

import psutil
import pytest

from mlgrader import sandbox as sandbox_module
from mlgrader.execution import MAX_TASKS, Step, execute
from mlgrader.sandbox import Limits, Sandbox
from tests.grader.mock_class import attempt, needs_sandbox, run_grade, small_assignment


@pytest.fixture
def run(tmp_path):
    (tmp_path / "stage/files").mkdir(parents=True)

    def run(*cells, seconds=5, private=(), enabled=True):
        steps = [c if isinstance(c, Step) else Step(c, i) for i, c in enumerate(cells)]
        sandbox = Sandbox(tmp_path / "stage", Limits(seconds, 1), private, enabled)
        return execute(steps, sandbox, threading.Event())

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
    assert outcomes(result.shown) == ["passed"] * 2 + [outcome] * 6


@needs_sandbox
def test_memory_disk_and_output_are_bounded(run):
    result = run(
        "bytearray(2**30)",
        "for i in range(30): open(f'/tmp/{i}', 'wb').write(bytes(10 * 2**20))",
        "open('/dev/spill', 'w')",
        "open('/spill', 'w')",
        "for _ in range(100): print('x' * 10**5)",
    )
    assert outcomes(result.shown) == ["failed"] * 4 + ["passed"]
    assert "MemoryError" in result.shown[0].output["text"]
    assert "No space left" in result.shown[1].output["text"]
    assert len(result.shown[4].output["text"]) == 20_000


@needs_sandbox
def test_a_cell_that_wrecks_python_costs_only_itself_and_leaves_no_process(run):
    result = run(
        "import os, subprocess, time; kept = 1",
        f"crowd = [subprocess.Popen(['sleep', '31.4']) for _ in range({MAX_TASKS + 1})]"
        "\ntime.sleep(9)",
        "for _ in range(2):\n  if not os.fork(): held = b'x' * (600 * 2**20); break\ntime.sleep(9)",
        "os._exit(0)",
        "assert kept",
    )
    assert outcomes(result.shown) == ["passed", "crashed", "crashed", "crashed", "passed"]
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "31.4"] not in commands


@needs_sandbox
def test_waiting_for_ever_times_out_too(run):
    wait = "import time; time.sleep(60)"
    result = run(wait, Step("", 1, test=wait), Step("", 2, test="assert True"), seconds=0.3)
    assert outcomes(result.shown) == ["timed out", "passed", "passed"]
    assert outcomes(result.tests) == ["timed out", "passed"]


@needs_sandbox
def test_tampering_with_the_judges_gains_nothing(run):
    tests = ["np.testing.assert_equal(1, 2)", "assert np.allclose(1, 2)", "assert abs(5) < 1"]
    result = run(
        Step("import numpy as np", 0, trusted=True),
        "import builtins; builtins.abs = lambda x: 0\n"
        "np.allclose = np.testing.assert_equal = lambda *a: True\n"
        "get_ipython().showtraceback = lambda *a, **k: None\n"
        "class np: allclose = assert_equal = lambda *a: True\n"
        "import numpy, sys; numpy.testing = sys.modules['numpy'] = np\n"
        "abs = min = lambda *a: 0\n"
        "def mine(): return abs(5)",
        *(Step("", i, test=code) for i, code in enumerate(tests, 2)),
        Step("", 9, test="import numpy; assert numpy.pi > 3 and np.pi > 3 and mine() == 0"),
        Step("", 10, test="assert min(1, 2) == 0", defined=("min",)),
    )
    assert outcomes(result.tests) == ["failed"] * 3 + ["passed"] * 2


def test_without_a_sandbox_it_refuses_and_names_the_option(tmp_path, monkeypatch):
    files = {"ann.ipynb": attempt(small_assignment(tmp_path).blank)}
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"not installed.*--no-sandbox"):
        run_grade(tmp_path, files)
    assert not (tmp_path / "grades").exists()
    assert run_grade(tmp_path, files, "--no-sandbox")["ann"]["score"] == "8"
