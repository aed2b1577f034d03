"""How long each notebook takes to run, and the most memory that its kernel holds."""

import time

import nbformat
from nbclient import NotebookClient

from mlcourse.datasets.downloads import DOWNLOADS, is_cached
from scripts.contents import ROOT, pages

from .measure import duration, megabytes, print_table, verdict

# Linux only. getrusage would start from the peak of the process that launched the kernel.
PEAK = 'print(1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))'


def notebooks(seed):
    def row(page):
        path = ROOT / f"{page}.ipynb"
        if "assignments" in path.parts:  # the released copy has no answers, so it does no work
            path = ROOT / "assignments/source" / path.stem / path.name
        text = path.read_text(encoding="utf-8")
        if any(f"load_{name}(" in text and not is_cached(name) for name in DOWNLOADS):
            return [page, "", "", "needs `make data`"]
        notebook = nbformat.reads(text, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            extra_arguments=["--log-level=ERROR"],
            store_widget_state=False,
            resources={"metadata": {"path": path.parent}},
        )
        start = time.perf_counter()
        client.execute()
        seconds, peak = time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text)
        within = verdict("15 s and 1 GB", seconds < 15 and peak < 1e9)
        return [page, duration(seconds), megabytes(peak), within]

    found = (page for page in pages() if (ROOT / f"{page}.ipynb").exists())
    print_table(["notebook", "time", "peak memory", "target"], map(row, found))
