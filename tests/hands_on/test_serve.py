"""`make serve` prints an address on this computer, at which the site answers."""

import re
import socket
import subprocess
import sys
from urllib.request import urlopen

from scripts.contents import ROOT

SERVE = [sys.executable, "-m", "scripts.serve"]


def test_it_serves_on_another_port_if_its_own_is_taken(tmp_path):
    (tmp_path / "index.html").write_text("the front page")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*SERVE, tmp_path, "--port", str(taken.getsockname()[1])]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert "cannot be used" in server.stdout.readline()
                address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
                with urlopen(address) as response:
                    assert response.read() == b"the front page"
                    assert response.headers["Cache-Control"] == "no-cache"
            finally:
                server.terminate()


def test_it_says_when_there_is_no_site(tmp_path):
    result = subprocess.run([*SERVE, tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode and "make book" in result.stderr
