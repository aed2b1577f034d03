"""The reference pages agree with the package, with the chapters and with the other libraries."""

import dataclasses
import inspect
import pkgutil
import re
import typing
from pathlib import Path

import nbformat
import numpy as np
import pytest
from myst_parser.mdit_to_docutils.base import default_slugify
from sklearn.metrics import adjusted_rand_score

import mlcourse as ml
import mlcourse.classroom
from mlcourse import core

REFERENCE = Path(__file__).parents[2] / "book" / "reference"


def read(page):
    return (REFERENCE / f"{page}.md").read_text(encoding="utf-8")


def table_rows(text):
    return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")]


PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (ml, ml.plots, ml.widgets, ml.datasets, mlcourse.classroom)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}
LISTED = re.findall(r"^\.\. (?:auto\w+|py:data):: ([\w.]+)", read("api"), re.M)
CLASSES = list(filter(inspect.isclass, map(pkgutil.resolve_name, LISTED)))


def result_classes():
    """The package's own classes that a public function returns or yields."""
    for function in filter(inspect.isfunction, PUBLIC.values()):
        returned = function.__annotations__.get("return")
        for kind in (returned, *typing.get_args(returned)):
            if inspect.isclass(kind) and kind.__module__.startswith("mlcourse"):
                yield kind


def test_the_api_page_lists_every_public_name_once():
    assert set(PUBLIC) - set(LISTED) == set()
    assert len(LISTED) == len(set(LISTED))


def test_the_api_page_lists_every_result_class():
    assert ml.Step in set(result_classes())
    assert [kind for kind in result_classes() if kind not in CLASSES] == []


def test_the_api_page_lists_the_modules_of_the_core_in_reading_order():
    rows = table_rows(read("api").partition("## The bare algorithms")[2])
    listed = re.findall(r"`(\w+)`", " ".join(row[1] for row in rows))
    assert sorted(listed) == sorted(module.name for module in pkgutil.iter_modules(core.__path__))
    assert listed == re.findall(r"^([a-z_]+)  ", core.__doc__, re.M)


def test_the_api_page_quotes_only_names_that_exist():
    quoted = " ".join(row[1] for row in table_rows(read("api").partition("\n## ")[0]))
    names = [name.split(".")[-1] for name in re.findall(r"`([\w.]+)`", quoted)]
    assert len(names) > 20 and [name for name in names if not hasattr(ml, name)] == []


def test_every_field_of_a_result_has_an_entry_of_its_own():
    """Sphinx garbles a shared entry: it shows "coef, se : Series" as "se (coef,)"."""
    missing = set()
    for kind in filter(dataclasses.is_dataclass, result_classes()):
        listed = [base for base in kind.__mro__ if base in CLASSES]
        entries = re.findall(r"^(\w+) : ", "\n".join(map(inspect.getdoc, listed)), re.M)
        fields = {field.name for field in dataclasses.fields(kind) if field.name[0] != "_"}
        missing |= {f"{kind.__name__}.{name}" for name in fields - set(entries)}
    assert missing == set()


def test_every_public_function_has_an_example():
    functions = {name: item for name, item in PUBLIC.items() if inspect.isfunction(item)}
    assert [name for name, item in functions.items() if ">>>" not in item.__doc__] == []


def anchors(path):
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = path.read_text(encoding="utf-8")
    return {default_slugify(title) for title in re.findall(r"^#{1,3} (.+)", text, re.M)}


@pytest.mark.parametrize("page", sorted(REFERENCE.glob("*.md")), ids=lambda page: page.stem)
def test_links_reach_a_heading(page):
    links = set(re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page.stem)))
    found = {file: anchors(REFERENCE / (file or page.name)) for file in {file for file, _ in links}}
    assert links
    assert [(file, anchor) for file, anchor in links if anchor and anchor not in found[file]] == []


@pytest.mark.parametrize("loader", [name for name in ml.datasets.__all__ if "load_" in name])
def test_the_data_page_gives_each_size(loader):
    sizes = {row[1]: row[2] for row in table_rows(read("data")) if len(row) == 3}
    stated = sizes[f"`{loader}`"]
    name = loader.removeprefix("load_")
    if name in ml.datasets.downloads.DOWNLOADS and not ml.datasets.downloads.is_cached(name):
        pytest.skip(f"run `make data` to fetch {name}")
    data = getattr(ml.datasets, loader)()
    table = data[0] if isinstance(data, tuple) else data
    assert stated == " × ".join(f"{length:,}" for length in table.shape)


def test_the_data_page_describes_each_shape():
    assert re.findall(r'^\| `"(.+)"` \|', read("data"), re.M) == list(ml.datasets.SHAPES)


def agree(result, ours, theirs):
    ours, theirs = (np.squeeze(np.asarray(each, dtype=float)) for each in (ours, theirs))
    if result == "clusters":
        return len(set(ours)) > 1 and adjusted_rand_score(ours, theirs) == 1
    if result.endswith("up to sign"):
        theirs = theirs * np.sign((ours * theirs).sum(axis=0))
    return ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-6)


def test_the_equivalents_run_and_agree():
    """Run the page's Python in order, and compare the two Python columns of each table."""
    names, compared = {}, 0
    for section in read("equivalents").split("\n#"):
        for code in re.findall(r"```python\n(.*?)```", section, re.S):
            exec(code, names)
        header, *rows = table_rows(section) or [[]]
        if header[:2] != ["result", "mlcourse"]:
            continue
        for result, ours, theirs, *_ in rows[1:]:
            ours = eval(ours.strip("`"), names)
            if header[2] != "R" and theirs != "none":
                assert agree(result, ours, eval(theirs.strip("`"), names)), (result, theirs)
                compared += 1
    assert compared >= 25
