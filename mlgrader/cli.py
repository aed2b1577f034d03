"""The ``mlcourse`` command, for instructors. Each command imports what it needs."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from mlgrader.errors import ClassroomError

ROOT = Path()
EXTRA = ("nbgrader", "psutil", "tqdm")


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command from the top folder of the course."""
    args = _parser().parse_args(argv)
    try:
        if not all(map(find_spec, EXTRA)):
            raise ClassroomError('this needs the grading extra. Run: pip install -e ".[grading]"')
        if sys.platform == "win32" and args.run in (_grade, _mark):
            raise ClassroomError("on Windows, grade in WSL: even --no-sandbox needs Unix.")
        args.run(args)
    except (ClassroomError, OSError) as error:
        sys.exit(f"mlcourse: {error}")
    except KeyboardInterrupt:
        sys.exit("mlcourse: interrupted. Run the same command again to carry on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlcourse", description="Set and grade assignments.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: object, name: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser

    source = "the assignment in assignments/source/NAME/NAME.ipynb"
    add = command(_release, "release", "run an assignment, and write its page").add_argument
    add("name", metavar="NAME", help=source)

    add = command(_grade, "grade", "grade a class, and write grades.csv and feedback").add_argument
    add("name", metavar="NAME", help=source)
    add("download", metavar="ZIP_OR_FOLDER", type=Path, help="from Canvas or Moodle, or your own")
    add("--out", metavar="DIR", type=Path, required=True, help="one folder for each assignment")
    add("--timeout", metavar="S", type=positive, default=20, help="CPU seconds for a cell (20)")
    add("--memory", metavar="GB", type=positive, default=2, help="memory for a submission (2)")
    add("--no-sandbox", action="store_true", help="run students' code with all your own rights")

    add = command(_mark, "mark", "mark written answers in nbgrader's grading page").add_argument
    add("out", metavar="DIR", type=Path, help="the --out folder of `mlcourse grade`")
    add("--no-browser", action="store_true", help="only print the page's address")

    add = command(_export, "export", "write the students' copy of the repository").add_argument
    add("target", metavar="DIR", type=Path, help="a new or empty folder")
    return parser


def positive(text: str) -> float:
    """Read a limit. argparse quotes this function's name when it refuses one."""
    if not 0 < (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


def _release(args: argparse.Namespace) -> None:
    from mlgrader.assignment import load_assignment
    from mlgrader.release import release

    print("Wrote", release(load_assignment(args.name, ROOT), ROOT))


def _grade(args: argparse.Namespace) -> None:
    from mlgrader.assignment import load_assignment
    from mlgrader.grading import grade
    from mlgrader.sandbox import Limits

    assignment = load_assignment(args.name, ROOT)
    limits = Limits(args.timeout, args.memory)
    statuses = grade(assignment, args.download, args.out, limits, sandboxed=not args.no_sandbox)
    _summarise(statuses, args.out)


def _mark(args: argparse.Namespace) -> None:
    from mlgrader.marking import mark

    _summarise(mark(args.out, open_browser=not args.no_browser), args.out)


def _export(args: argparse.Namespace) -> None:
    from mlgrader.export import export

    export(ROOT, args.target)
    print(f"Wrote the students' copy to {args.target}. Publish that, and keep this one private.")


def _summarise(statuses: Counter[str], out: Path) -> None:
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"Wrote {out / 'grades.csv'} and {out / 'feedback'}: {counts}.")
    if statuses["awaiting written marks"]:
        print(f"To mark the written answers, run: mlcourse mark {out}")
