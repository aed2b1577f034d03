"""Turn a slip in a lecturer's question into a message that names its file and line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from question_bank.model import QuestionError

from mlgrader.errors import ClassroomError


@contextmanager
def blaming(name: str = "") -> Iterator[None]:
    """Blame the last line of a question that ran, or failing that the question of this name."""
    try:
        yield
    except ClassroomError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            cause = f"SyntaxError: {error.msg}"
        elif isinstance(error, QuestionError):
            cause = str(error).removeprefix(f"{name}: ")
        for file, line in places:
            if Path(file).parent.name == "questions":
                name = f"{file}, line {line}"
        if not name:
            raise
        raise ClassroomError(f"{name}: {cause}") from None
