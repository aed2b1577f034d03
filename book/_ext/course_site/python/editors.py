"""The HTML of an editor, which _static/exercises.js brings alive, and the digest of its task."""

import ast
import inspect
import json
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment

from .bundle import digest

Check = Callable[..., None]

EDITOR = """<div class="mlcourse-exercise mathjax_ignore" data-task="{task}">
<textarea aria-label="Your Python code" rows="{rows}" wrap="off" spellcheck="false"
 autocapitalize="off" autocomplete="off">
{starter}</textarea>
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


def editor(
    env: BuildEnvironment, task: dict[str, Any], starter: str, checks: list[Check]
) -> nodes.raw:
    """Return an editor whose task has a digest, so that a page can tell when it has changed."""
    for check in checks:
        env.note_dependency(inspect.getfile(check))
    code = [ast.unparse(part) for check in checks for part in definitions(check)]
    task = task | {"digest": digest("\n".join([starter, *code]).encode())}
    markup = EDITOR.format(
        task=escape(json.dumps(task)), rows=starter.count("\n") + 2, starter=escape(starter)
    )
    return nodes.raw("", markup, format="html")


def definitions(check: Check) -> list[ast.stmt]:
    """Return a check's definition, and those in its file that it uses, such as tables."""
    file = ast.parse(inspect.getsource(inspect.getmodule(check) or check))
    defined = {part.name: part for part in file.body if isinstance(part, ast.FunctionDef)}
    assigned = [part for part in file.body if isinstance(part, ast.Assign)]
    named = defined | {name: part for part in assigned for name in _names(part.targets)}
    used: list[ast.stmt] = [defined[check.__name__]]
    for part in used:  # which grows, until nothing more is needed
        used += [
            named[name] for name in _names([part]) if name in named and named[name] not in used
        ]
    return used


def _names(trees: Iterable[ast.AST]) -> list[str]:
    return sorted({n.id for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Name)})


def code_cells(env: BuildEnvironment, doctree: nodes.document) -> list[tuple[nodes.container, Any]]:
    """Pair each code cell of this page with the notebook's own, whose source is one string."""
    shown = marked(doctree, "cell_code")
    path = Path(env.doc2path(env.docname))
    cells = json.loads(path.read_bytes())["cells"] if path.suffix == ".ipynb" else []
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    return [(node, cells[node["cell_index"]]) for node in shown if cells]


def marked(parent: nodes.Element, kind: str) -> list[nodes.container]:
    """Return the parts of a notebook that myst-nb has marked as being of this kind."""
    return [node for node in parent.findall(nodes.container) if node.get("nb_element") == kind]
