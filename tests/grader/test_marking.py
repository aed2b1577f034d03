"""A mark entered in nbgrader's own page, in a real browser, reaches the CSV and the feedback."""

import os
import re
import signal
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.browser import visit
from tests.grader.mock_class import (
    attempt,
    needs_sandbox,
    read_grades,
    run_grade,
    small_assignment,
)

ANSWER = "<script>window.ran = 1</script>\n\n<img src=x onerror='window.ran = 1'> $a < b$ *é*"
SHOWS_HTML = """from IPython.display import HTML
total = sum(X)
HTML('<script>window.ran = 1</script>')"""


@needs_sandbox
def test_a_mark_from_the_grading_page_reaches_the_report(tmp_path, browser):
    notebook = attempt(small_assignment(tmp_path).blank, why=ANSWER, total=SHOWS_HTML)
    run_grade(tmp_path, {"Zoë <b>_7_assignsubmission_file/hw1.ipynb": notebook})
    out = tmp_path / "grades"
    command = [sys.executable, "-c", "from mlgrader.cli import main; main()"]
    with subprocess.Popen(
        [*command, "mark", out, "--no-browser"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")},
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
            with pytest.raises(HTTPError, match="403"):
                build_opener(ProxyHandler({})).open(url.split("formgrader")[0] + "api/me")
            with visit(browser, url) as (page, _):
                page.get_by_role("link", name="Submission #1").click()
                page.wait_for_selector("#why.needs_manual_grade")
                assert page.locator(".own").inner_text() == ANSWER
                assert "secret scheme" in page.inner_text("body")
                assert page.evaluate("window.ran") is None
                assert page.evaluate("fetch('/api/kernels').then(reply => reply.status)") == 403
                for field, text in (("#why", "1.5"), ("#why-comment", "Say <why>.")):
                    with page.expect_response(lambda reply: reply.request.method == "PUT"):
                        page.fill(field, text)
                        page.locator(field).blur()
        finally:
            server.send_signal(signal.SIGINT)
            summary = server.communicate(timeout=60)[0]
    assert "1 graded" in summary
    row = read_grades(out)["Zoë <b>_7"]
    assert (row["status"], row["score"], row["why"]) == ("graded", "9.5", "1.5")
    assert "Say &lt;why&gt;." in (out / row["feedback"]).read_text()
