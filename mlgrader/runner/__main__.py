"""Set the limits, and do one job: shrink a picture, or run a notebook."""

import os
import resource
import shutil
import sys
from json import dumps, loads

MAX_FILE = 64 * 2**20


def main() -> None:
    job, files, memory = sys.argv[1:]
    if job == "notebook":  # copy the data now, since it may exceed the limit on a file's size
        shutil.copytree(files, ".", dirs_exist_ok=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE, MAX_FILE))
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    if job == "picture":
        from mlgrader.runner.picture import smaller

        sys.stdout.buffer.write(smaller(sys.stdin.buffer.read()))
    else:
        serve()


def serve() -> None:
    """Answer requests, which are lines of JSON, until there are no more."""
    from mlgrader.runner.notebook import Notebook

    notebook = Notebook()
    sys.path.append(os.getcwd())
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "w") as replies:
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        print("{}", file=replies, flush=True)
        pid = os.getpid()
        for request in map(loads, requests):
            reply = getattr(notebook, request["action"])(**request["arguments"])
            if os.getpid() != pid:  # a student's cell forked, and only the parent may reply
                os._exit(0)
            print(dumps(reply | {"token": request["token"]}), file=replies, flush=True)


if __name__ == "__main__":
    main()
