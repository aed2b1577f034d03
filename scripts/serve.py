"""Serve the built site to this computer alone.

    python -m scripts.serve [--port N] [folder]

A browser runs no worker for a page opened from the disk, so Python in the page needs this.
"""

import argparse
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scripts.contents import ROOT

HOST = "127.0.0.1"
PORT = 8000  # the same each time if it is free, since a browser keeps saved work by address


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # a page built again shows at once
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing, so that the address stays in view."""

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left the page while it was loading
            super().handle()


def listen(folder: Path, port: int) -> ThreadingHTTPServer:
    """Return a server on this port, or on another if this one is taken."""
    handler = partial(Handler, directory=str(folder))
    try:
        return ThreadingHTTPServer((HOST, port), handler)
    except OSError as error:
        print(f"Port {port} cannot be used ({error.strerror}), so here is another.")
        return ThreadingHTTPServer((HOST, 0), handler)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the built site to this computer alone.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "_build/html")
    parser.add_argument("--port", type=int, default=PORT)
    options = parser.parse_args()
    if not (options.folder / "index.html").exists():
        parser.error(f"there is no site in {options.folder}. Run: make book")
    with listen(options.folder, options.port) as server, suppress(KeyboardInterrupt):
        print(f"The book is at http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
