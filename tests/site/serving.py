"""Serve a built site under a sub-path, as GitHub Pages does."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def served(site):
    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            self.extensions_map = {".ipynb": "application/x-ipynb+json"}
            super().__init__(*args, directory=site.parent)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()
