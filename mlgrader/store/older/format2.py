"""Record what format 2 did not: the work that each comment and each assistant's share is about.

That is taken to be the work as it stands, so every mark and comment that counted still counts.
"""

import json
from dataclasses import replace

from mlgrader.store.marks import Given, read_marks, save_given, save_marks, script_code
from mlgrader.store.records import Folder
from mlgrader.store.uploads import possible_answers


def convert(folder: Folder) -> None:
    old_list = folder.path / "marks" / "given.list"
    rows = json.loads(old_list.read_bytes()) if old_list.exists() else []
    assistants = {(script, question): name for script, question, name in rows}
    given = {}
    for record in folder.records():
        names = [path.name for path in possible_answers(folder, record.key)]
        folder.save(replace(record, enclosures=[names] if names else []))
        marks, script = read_marks(folder, record.key), script_code(folder, record.key)
        for name, answer in record.answers.items():
            if name in marks and marks[name].score is not None:
                continue
            if name in marks:
                marks[name] = replace(marks[name], basis=answer["basis"])
            if (script, name) in assistants:
                given[script, name] = Given(assistants[script, name], answer["basis"])
        save_marks(folder, record.key, marks)
    save_given(folder, given)
