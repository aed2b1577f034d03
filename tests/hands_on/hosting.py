"""A static host like GitHub Pages, which a test can watch and can make fail."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

PREFIX = "/a course/2027"


@dataclass
class Host:
    """`instead` maps part of a path to a function that answers for it, given the handler."""

    site: Path
    address: str = ""
    requests: list[str] = field(default_factory=list)
    instead: dict = field(default_factory=dict)

    def files_sent(self):
        paths = (unquote(urlsplit(path).path).removeprefix(f"{PREFIX}/") for path in self.requests)
        return {self.site / path for path in paths if (self.site / path).is_file()}

    def runtime_requests(self):
        """The roles of the runtime's files that have been asked for, such as "wasm"."""
        names = (path.partition("/_static/python/")[2] for path in self.requests)
        return sorted(name.partition("-")[0] for name in names if name)


@contextmanager
def hosted(site):
    """Serve a site under a sub-path, and let browsers cache everything for ten minutes."""
    host, prefix = Host(site), quote(PREFIX)

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            with suppress(ConnectionError):
                super().__init__(*args, directory=host.site)

        def do_GET(self):
            host.requests.append(self.path)
            if not self.path.startswith(prefix):
                return self.send_error(404)
            self.path = self.path.removeprefix(prefix)
            answers = (answer for part, answer in host.instead.items() if part in self.path)
            next(answers, SimpleHTTPRequestHandler.do_GET)(self)

        def send_response(self, code, message=None):
            super().send_response(code, message)
            self.send_header("Cache-Control", "max-age=600" if code == 200 else "no-cache")

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        host.address = f"http://127.0.0.1:{server.server_port}{prefix}/"
        try:
            yield host
        finally:
            server.shutdown()
