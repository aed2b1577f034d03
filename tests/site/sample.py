"""A book of a few pages that has one of everything, for the tests of the site's machinery."""

import base64
from functools import cache

import matplotlib.pyplot as plt
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import mlcourse as ml
from mlcourse.plots.style import _sharp_png
from scripts.refresh import METADATA

FRONT = """# Front

See [the end](task.ipynb#the-end), [a site](https://example.org/), [*the other*](other.md),
[its slides](slides/other.md) and [Exercise 1](task.ipynb#exercise-1-squares).
"""
OTHER = "# Other\n\n## Gauss's sum\n\n$$\n1 + 1 = 2\n$$\n"
TASK = r"""# Task

## Start

$$
a = b
$$

Try Exercises 1 and 2, but not `Exercise 1` or Exercise 7.2 of another book. Recall
[the sum](other.md#gausss-sum), and not $f[x](y)$.

:::{admonition} Try this
:class: tip
Look at

$$
c =
d
$$
:::
"""
DECK = r"""# A lecture

Why?

:::{notes} 1.5 min
Ask the room. Write $x^2$.
:::

## A figure

{{ figure line }}

See [the other](../other.md#gausss-sum).

:::{notes} 2 min
:::

## A derivation

:::{derivation}
A &= \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix} % by *definition*
e^{-x^2} &< 2 % second row
&= 3 % third row
:::

## A vote

:::{vote}
Which?

- Odd
- [x] Even

It halves.
:::

## Every frame

{{ stepper run }}

## Some frames

{{ stepper run stops=1,3-4,last handout=last method="damped Newton" }}

## Code

{{ code sum }}

|||

{{ output sum rows=1 }}

. . .

+ Later

## Source

{{ output source standardize }}

## A picture of one's own

![Logo](../_static/logo.svg)

|||

{{ figure tall }}
"""


def notebook(cells, **metadata):
    return nbformat.writes(new_notebook(cells=cells, metadata=METADATA | metadata))


def named(name, source, output):
    metadata = {"tags": [f"name:{name}"], "mystnb": {"image": {"alt": "A line rises"}}}
    return new_code_cell(source, outputs=[output], execution_count=1, metadata=metadata)


def figure(width=6.4):
    drawn, ax = plt.subplots(figsize=(width, 3.8))
    ax.plot([0, 1])
    png, sizes = _sharp_png(drawn)
    plt.close(drawn)
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": "<Figure>"}
    return new_output("display_data", data, metadata={"image/png": sizes})


def stepper():
    f = ml.Objective(lambda x: x**4 + x**2, lambda x: 4 * x**3 + 2 * x, lambda x: 12 * x**2 + 2)
    html = ml.widgets.newton_stepper(f, 5, other_starts=[1])._repr_mimebundle_()[0]["text/html"]
    return new_output("display_data", {"text/html": html, "text/plain": "<Stepper>"})


def source():
    shown = ml.show_source(ml.standardize, ml.newton_steps)
    data = {"text/markdown": shown._repr_markdown_(), "text/plain": shown.text}
    return new_output("display_data", data)


@cache
def sample_pages():
    task = [
        new_markdown_cell(TASK),
        named("line", "import matplotlib.pyplot as plt\n\nplt.plot([0, 1])\nplt.show()", figure()),
        named("run", "import mlcourse as ml", stepper()),
        named("sum", "print(1)\nprint(1 + 1)", new_output("stream", text="1\n2\n")),
        named("source", "ml.show_source(ml.standardize, ml.newton_steps)", source()),
        named("wide", "print('wide ' * 40)", new_output("stream", text="wide " * 40)),
        new_markdown_cell("## Exercises\n\n### Exercise 1: squares\n\nFind $x^2$."),
        new_markdown_cell("#### Solution"),
        new_markdown_cell("Multiply.\n\n$$\nx x\n$$"),
        named("tall", "plt.show()", figure(width=3)),
        named("answer", "float(6 * 7)", new_output("stream", text="42.0\n")),
        new_markdown_cell("### Exercise 2: cubes\n\n" + "\n\n".join(["Filler."] * 60)),
        new_markdown_cell("## The end\n\n:::{dropdown} (a) Even\n**Right.** It halves.\n:::"),
        new_markdown_cell("\n\n".join(["More filler."] * 25)),
    ]
    homework = [
        new_markdown_cell("# Homework\n\n## Rules\n\n## 1. A line\n\n$$\ny = 1\n$$"),
        new_code_cell("import mlcourse\n\nprint(open('data/numbers.txt').read())"),
    ]
    return {
        "front.md": FRONT,
        "other.md": OTHER,
        "task.ipynb": notebook(task),
        "homework.ipynb": notebook(homework, mlcourse={"files": ["data/numbers.txt"]}),
        "data/numbers.txt": "3 1 4",
        "slides/other.md": "# The other lecture\n\n## Borrowed\n\n{{ figure task/line }}\n",
        "slides/task.md": DECK,
    }
