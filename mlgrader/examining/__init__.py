"""Quizzes and printed papers, drawn from the book's questions and a lecturer's own.

The questions' machinery belongs to the book, which builds its site with it. Commands run from the
top folder of the course, and take it from there.
"""

import sys
from pathlib import Path

from mlgrader.errors import ClassroomError

EXTENSIONS = Path("book/_ext")

if (EXTENSIONS / "question_bank").is_dir():
    sys.path.append(str(EXTENSIONS.resolve()))
else:
    raise ClassroomError("run this from the top folder of the instructors' repository.")
