"""Give an editor to each task of an assignment that the page can check, and label the rest.

A task is an answer cell of code, with the cells straight after it that are one call of `check`.
"""

import ast
import re
from html import escape
from itertools import takewhile

from docutils import nodes
from sphinx.application import Sphinx

from mlcourse.classroom.verdicts import CHECKS

from .editors import code_cells, definitions, editor, marked

CHECK = re.compile(r'\s*check\("([\w.]+)", (\w+)\)\s*')
GUARDED = re.compile(r"\bpassed\(")  # a cell that waits for the student's functions
PROMPT = "YOUR ANSWER HERE"

NOTICE = """<div class="admonition note assignment-notice">
<p class="admonition-title">Start on this page, and finish in a notebook</p>
<p>Each editor below runs the notebook's own checks. It has NumPy, as <code>np</code>, and your
answers in the editors above it. This browser keeps what you type.</p>
<p><strong>These need a notebook:</strong> {tasks}the written questions, and the cells that load
and analyse the data.</p>
<p>The notebook that you download holds the code that you have written here. Finish that file, and
hand it in: this page sends nothing to your instructor. A notebook that you launch starts blank.</p>
<p class="exercise-buttons"><button type="button">Download my notebook</button></p>
</div>"""


def add_editors(app: Sphinx, doctree: nodes.document) -> None:
    cells, tasks, others = code_cells(app.env, doctree), [], []
    for i, (node, cell) in enumerate(cells):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            tests = list(takewhile(lambda pair: CHECK.fullmatch(pair[1]["source"]), cells[i + 1 :]))
            checks = [CHECK.findall(test["source"])[0] for _, test in tests]
            if checks and all(_needs_only_numpy(name) for name, _ in checks):
                tasks.append((node, cell, tests, checks))
            else:
                others.append((node, tests))
    if not tasks:
        return
    titles = "".join(dict.fromkeys(f"{_title(node)}, " for node, _ in others))
    _put_before(cells[0][0], NOTICE.format(tasks=escape(titles)))
    for node, tests in others:
        _send_to_notebook("Do this task in the notebook.", node, *(test for test, _ in tests))
    for node, cell in cells:
        if GUARDED.search(cell["source"]):
            _send_to_notebook("This cell runs in the notebook, with your answers.", node)
    for prompt in list(doctree.findall(nodes.paragraph)):
        if prompt.astext() == PROMPT:
            _send_to_notebook("Write this answer in the notebook.", prompt)
            prompt.parent.remove(prompt)
    for node, cell, tests, checks in tasks:
        task = {"name": cell["metadata"]["nbgrader"]["grade_id"], "title": _title(node)}
        task |= {"checks": checks, "cells": [cell["id"], *(test["id"] for _, test in tests)]}
        functions = [CHECKS[name] for name, _ in checks]
        node.parent.replace(node, editor(app.env, task, cell["source"], functions))
        for test, _ in tests:
            test.parent.remove(test)


def _needs_only_numpy(check: str) -> bool:
    """A check that needs another library imports it in its body, so that the rest load without."""
    return check in CHECKS and not any(
        isinstance(node, ast.Import | ast.ImportFrom)
        for part in definitions(CHECKS[check])
        for node in ast.walk(part)
    )


def _title(cell: nodes.Element) -> str:
    """Return the heading that a cell is under, up to its colon: "Task 1.2"."""
    return str(cell.parent.next_node(nodes.title).astext()).partition(":")[0]


def _send_to_notebook(note: str, *parts: nodes.Element) -> None:
    """Put a note before these parts, and drop the outputs that they have in a blank notebook."""
    _put_before(parts[0], f'<p class="needs-notebook">{note}</p>')
    for output in [output for part in parts for output in marked(part, "cell_code_output")]:
        output.parent.remove(output)


def _put_before(node: nodes.Element, markup: str) -> None:
    node.parent.insert(node.parent.index(node), nodes.raw("", markup, format="html"))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_editors)
