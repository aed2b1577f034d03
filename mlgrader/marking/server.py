"""Serve the marking page to this machine alone, and carry each mark into the report."""

import contextlib
import json
import secrets
import signal
import sys
import threading
import webbrowser
from collections import Counter
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from mlgrader.errors import ClassroomError
from mlgrader.intake.archive import MB
from mlgrader.marking.page import page, pieces
from mlgrader.marking.scripts import Offer, Receipt, Scripts
from mlgrader.marking.summary import summary_page
from mlgrader.returning.report import Report, write_report
from mlgrader.store.opening import read_folder
from mlgrader.store.records import locked


def mark(out: Path, *, open_browser: bool = True) -> Counter[str]:
    """Serve the page until Ctrl-C, then count the students by status."""
    folder = read_folder(out)
    with locked(out), Server(Scripts(folder)) as server:
        if not server.scripts.keys:
            raise ClassroomError(f"{out} holds no graded notebook. See grades.csv there.")
        url = f"http://127.0.0.1:{server.server_port}/?token={server.token}"
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Mark at {url}\nMarks are saved as you enter them. Ctrl-C stops.", flush=True)
            if open_browser:  # in a thread, since a browser in the terminal would block
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            server.serve_forever()
        with server.writing:
            return write_report(folder)


class Server(ThreadingHTTPServer):
    """Listens on a free port of the loopback address."""

    def __init__(self, scripts: Scripts) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.scripts, self.token = scripts, secrets.token_urlsafe(24)
        self.writing = threading.Lock()
        self.report = Report(scripts.folder)
        for record in scripts.folder.records():
            self.report.add_row(record)

    def renew_report(self, script: str) -> None:
        try:
            self.report.update(self.scripts.record(script))
            self.report.save()
        except OSError as error:
            print(f"The mark is saved, but not the report: {error}", file=sys.stderr)


class Handler(BaseHTTPRequestHandler):
    """Reads pieces of the page and takes marks. It serves no file by name, and runs nothing."""

    server: Server

    def do_GET(self) -> None:
        if (path := self._path()) is None:
            return
        scripts = self.server.scripts
        if path in ("", "summary"):
            html = summary_page(scripts.folder) if path else page(scripts)
            self._reply(HTTPStatus.OK, html, "text/html")
        elif path == "names":
            names = {script: scripts.record(script).student for script in scripts.keys}
            self._reply(HTTPStatus.OK, json.dumps(names), "application/json")
        else:
            try:
                self._reply(HTTPStatus.OK, "".join(pieces(scripts, path)))
            except KeyError:
                self._reply(HTTPStatus.NOT_FOUND, "There is nothing here.")

    def do_POST(self) -> None:
        if self._path() is None:
            return
        try:
            size = min(abs(int(self.headers["Content-Length"])), MB)
            offer = Offer.read(json.loads(self.rfile.read(size)))
        except (TypeError, ValueError):
            return self._reply(HTTPStatus.BAD_REQUEST, "that is not a mark")
        with self.server.writing:
            try:
                receipt = self.server.scripts.take(offer)
            except OSError as error:
                return self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error.strerror))
            saved = receipt in (Receipt.TAKEN, Receipt.KNOWN)
            self._reply(HTTPStatus.OK if saved else HTTPStatus.CONFLICT, receipt.value)
            if receipt is Receipt.TAKEN:
                self.server.renew_report(offer.script)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet, and the token out of logs."""

    def _path(self) -> str | None:
        """The path asked for, or None after refusing a request that lacks the token."""
        url = urlsplit(self.path)
        token = parse_qs(url.query).get("token", [""])[0]
        if secrets.compare_digest(token.encode(), self.server.token.encode()):
            return unquote(url.path).strip("/")
        self._reply(HTTPStatus.FORBIDDEN, "Open the address that `mlcourse mark` last printed.")
        return None

    def _reply(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        content = text.encode()
        with contextlib.suppress(ConnectionError):  # the page has moved on
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("Referrer-Policy", "no-referrer")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            self.wfile.write(content)
