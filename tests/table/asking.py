"""Ask the panel's Python as the page does, with the csv module in Papa Parse's place."""

import csv
import io
import json

import pandas as pd
from in_page.table import answer

FIELDS = {"standardise": True, "names": "", "colour": "", "k": 3, "eps": None, "minPoints": None}


def ask(do, **request):
    return json.loads(answer(json.dumps({"do": do, **request})))


def opened(text, separator=",", file="table.csv"):
    rows = [row or [""] for row in csv.reader(io.StringIO(text), delimiter=separator)]
    return ask("open", rows=rows, separator=separator, file=file)


def ticked(table):
    return [column["name"] for column in table["columns"] if column["ticked"]]


def run(table, method, **fields):
    return ask("run", method=method, **{"columns": ticked(table), **FIELDS, **fields})


def downloaded(what="download", **options):
    return pd.read_csv(io.StringIO(ask(what)["csv"]), skip_blank_lines=False, **options)


def executed(code):
    """The names that the code on show defines, when it is run in the current folder."""
    names = {}
    exec(code, names)
    return names
