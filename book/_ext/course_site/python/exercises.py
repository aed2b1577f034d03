"""Turn each cell of a chapter that is tagged `exercise` into an editor."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from mlcourse.classroom.exercises import EXERCISES

from .editors import code_cells, editor, marked

# The last line of a starter or a solution, such as: attempt("lloyd", assign, update)
ATTEMPT = re.compile(r'\s*^attempt\("(?P<name>\w+)"(?P<functions>(, \w+)+)\)\s*\Z', re.MULTILINE)


def add_editors(app: Sphinx, doctree: nodes.document) -> None:
    for node, cell in code_cells(app.env, doctree):
        call = ATTEMPT.search(cell["source"])
        if "exercise" not in cell["metadata"].get("tags", []):
            # A solution. Its picture is the one that the reader gets by running it.
            for picture in marked(node, "mime_bundle") if call else []:
                picture.parent.remove(picture)
        elif call and call["name"] in EXERCISES and "id" in cell:
            task = {"name": call["name"], "functions": call["functions"].split(", ")[1:]}
            task |= {"cells": [cell["id"]], "ending": call[0]}
            starter, (check, _) = cell["source"][: call.start()], EXERCISES[call["name"]]
            node.parent.replace(node, editor(app.env, task, starter, [check]))
        else:
            problem = 'An exercise needs a cell id, and a last line attempt("name", function) '
            problem += "that names a check in mlcourse/classroom/exercises/."
            logging.getLogger(__name__).warning(problem, location=node)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_editors)
