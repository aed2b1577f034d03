"""Serve nbgrader's grading page, and carry each mark entered there into the report."""

import contextlib
import os
import tempfile
from collections import Counter
from pathlib import Path

from jupyter_server.auth import Authorizer
from jupyter_server.serverapp import ServerApp
from tornado.ioloop import PeriodicCallback
from traitlets.config import Config

from mlgrader.records import locked, read_folder
from mlgrader.report import write_report

REFRESH_MS = 2000


class MarkingOnly(Authorizer):
    """Deny Jupyter's own services, such as kernels, which would run code outside the sandbox."""

    def is_authorized(self, *args: object, **kwargs: object) -> bool:
        return False


def mark(out: Path, *, open_browser: bool = True) -> Counter[str]:
    """Serve the page on this machine alone until Ctrl-C, then count the students by status."""
    folder = read_folder(out.resolve())
    database = folder.path / "gradebook.db"
    reported = None

    def refresh() -> None:
        nonlocal reported
        if (changed := database.stat().st_mtime_ns) != reported:
            reported = changed
            write_report(folder)

    def announce() -> None:
        url = f"{server.connection_url}{page}?token={server.identity_provider.token}"
        print(f"Mark at {url}\nMarks are saved as you enter them. Ctrl-C stops.", flush=True)
        PeriodicCallback(refresh, REFRESH_MS).start()

    with locked(folder.path), contextlib.chdir(folder.path), tempfile.TemporaryDirectory() as empty:
        # The page lists the folders in source/ as the assignments.
        (folder.path / "source" / folder.assignment).mkdir(parents=True, exist_ok=True)
        os.environ["JUPYTER_CONFIG_DIR"] = empty  # the user's own settings name another course
        Path(empty, "nbgrader_config.py").write_text(f"c.Exchange.root = {empty!a}")
        page = f"formgrader/gradebook/{folder.assignment}/{folder.assignment}"
        server = _server(folder.path, page, open_browser)
        server.io_loop.add_callback(announce)
        server.start()
        return write_report(folder)


def _server(root: Path, page: str, open_browser: bool) -> ServerApp:
    """A Jupyter server with nothing but the grading page: it opens no notebook."""
    settings = {
        "ip": "127.0.0.1",
        "root_dir": str(root),
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True},
        "reraise_server_extension_failures": True,
        "default_url": f"/{page}",
        "open_browser": open_browser,
        "authorizer_class": MarkingOnly,
        "allow_root": True,
        "answer_yes": True,
        "log_level": "ERROR",
    }
    # Without a path, the page's login cookie would not cover the requests that save marks.
    login = {"cookie_options": {"path": "/"}}
    server = ServerApp.instance(config=Config(ServerApp=settings, IdentityProvider=login))
    server.log.addFilter(lambda record: "To access the server" not in record.getMessage())
    server.initialize([], find_extensions=False)
    return server
