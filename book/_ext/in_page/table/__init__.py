"""Answer the panel on Your own data. The reader's table stays in this worker's memory."""

import json
from typing import Any

from mlcourse._base.messages import InputError, counted
from mlcourse.widgets.encoding import playable

from . import writing
from .methods import METHODS, Result
from .reading import Sheet, Used, read

MOST_NAMED = 8  # rows that are left out


class Panel:
    """The open table, and the result on show. Each public method answers one kind of request."""

    sheet: Sheet
    used: Used
    result: Result

    def open(self, rows: list[list[str]], separator: str, file: str) -> dict[str, Any]:
        self.sheet = sheet = read(rows, separator, file)
        first = sheet.filled[:5]
        columns = [
            {"name": c.name, "kind": c.kind, "doubt": c.doubt, "levels": c.levels}
            | {"number": c.values is not None, "ticked": c.is_measurement, "names": c.is_id}
            | {"first": [c.cells[i][:80] for i in first]}
            for c in sheet.columns
        ]
        size = f"{counted(len(sheet.filled), 'row')} and {counted(len(columns), 'column')}"
        about = f"{size}, with the names in row {sheet.header + 1}"
        about += " and decimal commas" * (sheet.decimal == ",")
        return {"about": f"{about}.", "columns": columns, "rows": sheet.numbers(first)}

    def run(self, method: str, **options: Any) -> dict[str, Any]:
        self.used, self.result = used, result = METHODS[method](self.sheet, options)
        filled = self.sheet.filled
        left_out = self.sheet.numbers(sorted(set(filled) - set(used.rows.tolist())))
        rows = f"All {len(filled):,} rows are used."
        if left_out:
            more = ", …" * (len(left_out) > MOST_NAMED)
            rows = (
                f"{len(used.rows):,} of the {len(filled):,} rows are used. Left out for a gap: "
                f"{counted(len(left_out), 'row')} "
                f"({', '.join(map(str, left_out[:MOST_NAMED]))}{more})."
            )
        return {
            "summary": f"{rows} {result.summary}",
            "leftOut": left_out[:MOST_NAMED],
            "stepper": playable(result.title, result.scene),
            "tables": result.tables,
            "code": writing.code(self.sheet, used, result),
            "settings": result.settings,
        }

    def download(self) -> dict[str, str]:
        return {"csv": writing.extended(self.sheet, self.used, self.result.added)}

    def loadings(self) -> dict[str, str]:
        return {"csv": writing.csv_text(self.sheet, self.result.loadings)}


_panel = Panel()


def answer(request: str) -> str:
    """Take {do, …} as JSON, and return the reply or else an `error` to show."""
    asked = json.loads(request)
    try:
        return json.dumps(getattr(_panel, asked.pop("do"))(**asked))
    except InputError as refusal:
        return json.dumps({"error": str(refusal)})
