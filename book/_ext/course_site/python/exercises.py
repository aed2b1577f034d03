"""Turn each cell tagged `exercise` into an editor, which _static/exercises.js brings alive."""

import json
import re
from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

# The last line of a starter or a solution, such as: attempt("lloyd", assign, update)
ATTEMPT = re.compile(r'\s*^attempt\("(?P<name>\w+)"(?P<functions>(, \w+)+)\)\s*\Z', re.MULTILINE)

EXERCISE = """<div class="mlcourse-exercise mathjax_ignore" data-task="{task}">
<textarea aria-label="Your Python code" rows="{rows}" wrap="off" spellcheck="false"
 autocapitalize="off" autocomplete="off">{starter}</textarea>
<div class="exercise-buttons">
<button type="button" name="run">Run</button>
<button type="button" name="again">Start again</button>
<button type="button" name="undo" hidden>Undo</button>
<span class="exercise-keys">Shift+Enter runs. Esc, then Tab, leaves the editor.</span>
</div>
<div class="exercise-python"></div>
<div class="exercise-verdict" role="status"></div>
<pre class="exercise-printed" hidden></pre>
<div class="exercise-picture"></div>
</div>"""


def editor(call: re.Match[str]) -> nodes.raw:
    starter = call.string[: call.start()]
    task = {"name": call["name"], "functions": call["functions"].split(", ")[1:]}
    markup = EXERCISE.format(
        task=escape(json.dumps(task)), rows=starter.count("\n") + 2, starter=escape(starter)
    )
    return nodes.raw("", markup, format="html")


def add_editors(app: Sphinx, doctree: nodes.document) -> None:
    for cell in _marked(doctree, "cell_code"):
        source = cell.next_node(nodes.literal_block)
        call = source and ATTEMPT.search(source.astext())
        if "tag_exercise" not in cell["classes"]:
            # A solution. Its picture is the one that the reader gets by running it.
            for picture in _marked(cell, "mime_bundle") if call else []:
                picture.parent.remove(picture)
        elif call:
            cell.parent.replace(cell, editor(call))
        else:
            problem = 'An exercise must end in a line such as attempt("name", function).'
            logging.getLogger(__name__).warning(problem, location=cell)


def _marked(parent: nodes.Element, kind: str) -> list[nodes.container]:
    """Return the parts of a notebook that myst-nb has marked as being of this kind."""
    return [node for node in parent.findall(nodes.container) if node.get("nb_element") == kind]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_editors)
