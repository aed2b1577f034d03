"""Time what a marker waits for, in a made-up class of copies of the model answers to `pca`.

Run from the top folder: python -m benchmarks.marking [--students N]
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from mlgrader.files import write
from mlgrader.store.opening import read_folder
from scripts.chromium import chromium
from tests.grader.mock_marking import give, marking, press, run

# From a key to the frame that shows the next answer, in milliseconds.
NEXT_ANSWER = """async () => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    do await new Promise(requestAnimationFrame);
    while (document.getElementById("answer").ariaBusy === "true");
    return performance.now() - start;
}"""


def write_class(root: Path, students: int) -> Path:
    """Grade the source itself, and enrol it under many names, each with words of its own."""
    write(root / "class/model.ipynb", Path("assignments/source/pca/pca.ipynb").read_bytes())
    run("grade", "pca", root / "class", "--out", root / "model")
    model = read_folder(root / "model")
    folder = replace(model, path=root / "grades")
    folder.save_header()
    write(folder.path / "paper.json", (model.path / "paper.json").read_bytes())
    sheet = ["Student,ID,Section,pca (1)", f"Points Possible,,,{sum(model.points.values())}"]
    for number in range(100, 100 + students):
        record = model.record("model")
        notebook = model.notebook("submitted", record).read_bytes()
        record.student, record.file = f"s_{number}", f"s_{number}_9{number}_pca.ipynb"
        for answer in record.answers.values():
            answer["parts"][0]["source"] += f"\n\n# {number}"
        folder.save(record)
        write(folder.notebook("submitted", record), notebook)
        sheet.append(f"S,{number},A,")
    write(root / "sheet.csv", "\n".join(sheet).encode())
    return folder.path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    students, seconds = parser.parse_args().students, {}

    def timed(command: str, *words: object) -> None:
        start = time.process_time()
        run(command, out, *words)
        seconds[f"mlcourse {command}"] = time.process_time() - start

    with tempfile.TemporaryDirectory() as root:
        out, waits = write_class(Path(root), students), []
        with marking(out) as url, chromium() as browser:
            page = browser.new_page()
            page.goto(url)
            for _ in range(min(30, students - 1)):
                press(page, "a")
                waits.append(page.evaluate(NEXT_ANSWER) / 1000)
        seconds["from Enter to the next answer, median"] = statistics.median(waits)
        timed("share", "ana", "ben")
        for record in read_folder(out).records():
            give(out, record.student, **dict.fromkeys(record.answers, 1))
        timed("summary")
        timed("return", "--sheet", Path(root, "sheet.csv"))
    print(f"| {students} students | seconds |\n| --- | ---: |")
    for label, taken in seconds.items():
        print(f"| {label} | {taken:.2f} |")


if __name__ == "__main__":
    main()
