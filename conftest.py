"""What every test shares: the rules for skipping, a browser, and the built site."""

from functools import cache

import matplotlib.pyplot as plt
import pytest

from mlcourse.datasets.downloads import DOWNLOADS, is_cached

pytest_plugins = ["tests.browser", "tests.building", "tests.sandboxing"]

# A script and some examples, which doctest collection would run.
collect_ignore = ["tests/install/first_use.py", "tests/widgets/cases"]

# A test that needs one of these, even through another fixture, is left out of `make test-fast`.
HEAVY_FIXTURES = {
    "browser",
    "working_sandbox",
    "site_build",
    "sample_site",
    "small_site",
    "own_site",
}

NO_DATA = "run `make data`"
NOT_APPLICABLE = "does not apply here"

plt.switch_backend("agg")


def pytest_addoption(parser):
    parser.addoption(
        "--allow-skips",
        choices=["any", "data", "none"],
        default="any",
        help="fail the run if a test that applies is skipped: 'data' excuses a missing download",
    )


@cache
def downloads_loaded_by(path):
    text = path.read_text(encoding="utf-8") if path.suffix == ".ipynb" else ""
    return {name for name in DOWNLOADS if f"load_{name}(" in text}


def pytest_itemcollected(item):
    fixtures = getattr(item, "fixturenames", ())
    if item.path.suffix == ".ipynb" or HEAVY_FIXTURES.intersection(fixtures):
        item.add_marker("heavy")


def pytest_collection_modifyitems(items):
    """Skip the tests that cannot apply, and those that need a download, which no test makes."""
    missing = {name for name in DOWNLOADS if not is_cached(name)}
    for item in items:
        for mark in item.iter_markers("not_applicable"):
            reason = f"{NOT_APPLICABLE}: {mark.kwargs['reason']}"
            item.add_marker(pytest.mark.skipif(*mark.args, reason=reason))
        marked = {name for mark in item.iter_markers("needs_data") for name in mark.args}
        for name in sorted(missing & (marked | downloads_loaded_by(item.path))):
            item.add_marker(pytest.mark.skip(reason=f"needs the {name} data set: {NO_DATA}"))


def pytest_sessionfinish(session):
    allowed = session.config.getoption("--allow-skips")
    if allowed == "any" or hasattr(session.config, "workerinput"):
        return
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    reasons = [str(report.longrepr) for report in reporter.stats.get("skipped", [])]
    excuses = [NOT_APPLICABLE, NO_DATA] if allowed == "data" else [NOT_APPLICABLE]
    if count := sum(not any(excuse in reason for excuse in excuses) for reason in reasons):
        reporter.write(f"\n--allow-skips={allowed} forbids {count} of the skips.\n", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
