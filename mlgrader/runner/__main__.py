"""Set the limits, and answer requests, which are lines of JSON, until there are no more."""

import os
import resource
import shutil
import sys
from json import dumps, loads

from mlgrader.runner.notebook import Notebook

MAX_FILE = 64 * 2**20


def main() -> None:
    files, memory = sys.argv[1:]
    shutil.copytree(files, ".", dirs_exist_ok=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE, MAX_FILE))
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    notebook = Notebook()
    sys.path.append(os.getcwd())
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "w") as replies:
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        print("{}", file=replies, flush=True)
        pid = os.getpid()
        for request in map(loads, requests):
            reply = getattr(notebook, request["action"])(**request["arguments"])
            if os.getpid() != pid:  # the cell forked
                os._exit(0)
            print(dumps(reply | {"token": request["token"]}), file=replies, flush=True)


if __name__ == "__main__":
    main()
