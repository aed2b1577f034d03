"""A book of little more than the panel, and how a reader opens a table in it."""

from tests.building import small_book

PAGES = {
    "intro.md": "# Front\n",
    "clustering/kmeans.md": "# k-means\n\n## Summary\n\nAssign, and update.\n",
    "own-data.md": "# Your own data\n\nAn opening.\n\n## Look at the file first\n",
}
IDLE = "!document.querySelector('.mlcourse-table').ariaBusy"


def lay_out(folder):
    return small_book(folder, PAGES)


def choose_file(page, content, name="table.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator(".mlcourse-table [type=file]").set_input_files(file)
    page.wait_for_function(IDLE)


def choose_method(page, method):
    page.get_by_label("Method", exact=True).select_option(method)
    page.wait_for_function(IDLE)
