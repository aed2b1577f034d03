"""The ``mlcourse`` command, for instructors. Each command imports what it needs."""

import argparse
import io
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mlgrader.errors import ClassroomError

ROOT = Path()
MOST_VARIANTS = 100


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command from the top folder of the course."""
    if argv is None:
        _allow_any_name()
    args = _parser().parse_args(argv)
    try:
        if sys.platform == "win32" and args.run is _grade:
            raise ClassroomError("on Windows, grade in WSL: even --no-sandbox needs Unix.")
        args.run(args)
    except ModuleNotFoundError as error:
        sys.exit(f'mlcourse: {error.name} is not installed. Run: pip install -e ".[grading]"')
    except (ClassroomError, OSError) as error:
        sys.exit(f"mlcourse: {error}")
    except KeyboardInterrupt:
        sys.exit("mlcourse: interrupted. Run the same command again to carry on.")


def _allow_any_name() -> None:
    """Students' names become file names and are printed, whatever the locale can spell."""
    # The encoding of file names can be chosen only as Python starts.
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlcourse", description="Set and grade assignments.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: object, name: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser

    source = "the assignment in assignments/source/NAME/NAME.ipynb"
    add: Callable[..., argparse.Action]
    add = command(_release, "release", "run an assignment, and write its page").add_argument
    add("name", metavar="NAME", help=source)

    add = command(_grade, "grade", "grade a class, and write grades.csv and feedback").add_argument
    add("name", metavar="NAME", help=source)
    add("download", metavar="ZIP_OR_FOLDER", type=Path, help="from Canvas or Moodle, or your own")
    add("--out", metavar="DIR", type=Path, required=True, help="one folder for each assignment")
    add("--timeout", metavar="S", type=positive, default=20, help="CPU seconds a statement (20)")
    add("--memory", metavar="GB", type=positive, default=2, help="memory for a submission (2)")
    add("--no-sandbox", action="store_true", help="run students' code with all your own rights")

    def folder_command(run: object, name: str, summary: str) -> Callable[..., argparse.Action]:
        add = command(run, name, summary).add_argument
        add("out", metavar="DIR", type=Path, help="the --out folder of `mlcourse grade`")
        return add

    add = folder_command(_mark, "mark", "mark written answers in a browser, a question at a time")
    add("--no-browser", action="store_true", help="only print the page's address")

    add = folder_command(_share, "share", "write a marking page for each assistant")
    add("names", metavar="ASSISTANT", nargs="+", help="a short name")
    add("--by", choices=["question", "student"], default="question", help="what is kept together")
    add("--questions", metavar="ID", nargs="+", default=[], help="share only these")
    add("--afresh", action="store_true", help="also share out what was sent to someone before")

    add = folder_command(_merge, "merge", "take in the marks that assistants sent back")
    add("files", metavar="FILE", type=Path, nargs="+", help="saved from an assistant's page")

    folder_command(_summary, "summary", "write the class at a glance, as DIR/class.html")

    add = folder_command(_return, "return", "write the marks and the feedback for Canvas or Moodle")
    add("--sheet", metavar="FILE", type=Path, required=True, help="the LMS's own grade sheet")
    add("--column", metavar="TITLE", help="the column to fill in, if that is in doubt")
    add("--scheme", action="store_true", help="show students the scheme's lines that they earned")
    add("--scale", action="store_true", help="scale the marks to the sheet's maximum")
    add("--out-of", metavar="N", type=positive, help="that maximum, if the sheet does not show it")

    def bank_command(run: object, name: str, summary: str) -> Callable[..., argparse.Action]:
        add = command(run, name, summary).add_argument
        add("names", metavar="CHAPTER", nargs="+", help="newton, or one question: newton/one_step")
        return add

    length = "choose questions to fill this time (else all)"
    secret = "to make the same again (by default it is new and secret)"
    add = bank_command(_quiz, "quiz", "write variants of questions for Moodle or Canvas to mark")
    add("--format", choices=["moodle", "canvas"], required=True, help="Moodle XML, or a QTI zip")
    add("--out", metavar="FILE", type=Path, required=True, help="a new file, outside book/")
    add("--minutes", metavar="M", type=count, help=length)
    add("--variants", metavar="N", type=several, default=20, help="of each question (20)")
    add("--seed", metavar="N", type=count, help=secret)

    add = bank_command(_exam, "exam", "write versions of a paper as PDFs, with keys and solutions")
    add("--versions", metavar="N", type=several, required=True, help="each has other numbers")
    add("--out", metavar="DIR", type=Path, required=True, help="a new folder, outside book/")
    add("--minutes", metavar="M", type=count, help=length)
    add("--problems", metavar="P", nargs="+", default=[], help="newton/1; newton/1:8 for 8 marks")
    add("--reuse", action="store_true", help="allow a Problem that an earlier paper or draft set")
    add("--title", default="Examination", help="for the cover")
    add("--seed", metavar="N", type=count, help=secret)

    bank_command(_try, "try", "try questions on many seeds, and show a few variants")

    add = command(_export, "export", "write the students' copy of the repository").add_argument
    add("target", metavar="DIR", type=Path, help="a new or empty folder")
    return parser


def positive(text: str) -> float:
    """Read a limit. argparse quotes this function's name when it refuses one."""
    if not 0 < (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


def count(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def several(text: str) -> int:
    if (number := count(text)) > MOST_VARIANTS:
        raise argparse.ArgumentTypeError(f"ask for at most {MOST_VARIANTS}")
    return number


def _release(args: argparse.Namespace) -> None:
    from mlgrader.publishing.assignment import load_assignment
    from mlgrader.publishing.contents import hand_out
    from mlgrader.publishing.release import release

    print("Wrote", release(load_assignment(args.name, ROOT), ROOT))
    if notebook := hand_out(args.name, ROOT):
        print(
            "It is not in _toc.yml, so the site and the students' copy leave it out.\n"
            f"To set it through the LMS, hand out {notebook}, with any files beside it."
        )


def _grade(args: argparse.Namespace) -> None:
    from mlgrader.grading import grade
    from mlgrader.publishing.assignment import load_assignment
    from mlgrader.running.sandbox import Limits

    assignment = load_assignment(args.name, ROOT)
    limits = Limits(args.timeout, args.memory)
    statuses = grade(assignment, args.download, args.out, limits, sandboxed=not args.no_sandbox)
    _summarise(statuses, args.out)


def _mark(args: argparse.Namespace) -> None:
    from mlgrader.marking.server import mark

    _summarise(mark(args.out, open_browser=not args.no_browser), args.out)


def _share(args: argparse.Namespace) -> None:
    from mlgrader.marking.sharing import share
    from mlgrader.store.opening import read_folder
    from mlgrader.store.records import locked

    folder = read_folder(args.out)
    options = {"by_student": args.by == "student", "afresh": args.afresh}
    with locked(args.out):
        _say(share(folder, args.names, args.questions, **options))


def _merge(args: argparse.Namespace) -> None:
    from mlgrader.marking.sharing import merge
    from mlgrader.returning.report import write_report
    from mlgrader.store.opening import read_folder
    from mlgrader.store.records import locked

    folder = read_folder(args.out)
    with locked(args.out):
        _say(merge(folder, args.files))
        _summarise(write_report(folder), args.out)


def _summary(args: argparse.Namespace) -> None:
    from mlgrader.files import write
    from mlgrader.marking.summary import summary_page
    from mlgrader.store.opening import read_folder

    write(args.out / "class.html", summary_page(read_folder(args.out)).encode())
    print(f"Wrote {args.out / 'class.html'}. It names students, so keep it private.")


def _return(args: argparse.Namespace) -> None:
    from mlgrader.returning.lms import return_marks
    from mlgrader.store.opening import read_folder
    from mlgrader.store.records import locked

    folder = read_folder(args.out)
    options = {"scheme": args.scheme, "scale": args.scale, "out_of": args.out_of}
    with locked(args.out):
        _say(return_marks(folder, args.sheet, args.column, **options))


def _quiz(args: argparse.Namespace) -> None:
    from mlgrader.examining.quiz import write_quiz

    options = {"variants": args.variants, "minutes": args.minutes, "seed": args.seed}
    _say(write_quiz(args.names, args.format, args.out, ROOT, **options))


def _exam(args: argparse.Namespace) -> None:
    from mlgrader.examining.exam import write_exam

    keys = ("versions", "minutes", "problems", "reuse", "title", "seed")
    options = {key: vars(args)[key] for key in keys}
    _say(write_exam(args.names, args.out, ROOT, **options))


def _try(args: argparse.Namespace) -> None:
    from mlgrader.examining.trying import try_questions

    _say(try_questions(args.names, ROOT))


def _export(args: argparse.Namespace) -> None:
    from mlgrader.publishing.export import export

    export(ROOT, args.target)
    print(f"Wrote the students' copy to {args.target}. Publish that, and keep this one private.")


def _say(lines: Iterable[str]) -> None:
    """Print lines that quote students' names, without letting those control the terminal."""
    for line in lines:
        print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", line))


def _summarise(statuses: Counter[str], out: Path) -> None:
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"Wrote {out / 'grades.csv'} and {out / 'feedback'}: {counts}.")
    if statuses["awaiting written marks"]:
        print(f"To mark the written answers, run: mlcourse mark {out}")
