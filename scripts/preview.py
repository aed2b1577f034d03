"""Build a few pages or decks alone, and take pictures of them.

    python -m scripts.preview book/logistic/newton.ipynb book/slides/newton.md

A deck is also checked for overflow and small type. Links to other pages show as plain text.
"""

import argparse
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from PIL import Image
from playwright.sync_api import Page

from scripts.chromium import CHROMIUM, MISSING, chromium, settle, unfold
from scripts.contents import DECKS, ROOT, pages
from scripts.decks import minutes, open_deck, slide_faults
from scripts.serve import HOST, listen

FOLDER = ROOT / "_build/preview"
SITE = FOLDER / "_build/html"
STRIP = 1600  # the height of one picture of a page
THUMBNAIL, GAP, ACROSS, DOWN = (640, 360), 8, 3, 4  # a contact sheet


def page_of(source: Path) -> str:
    """Return the page that must be built to see this file. For a deck, that is its chapter."""
    if source.parent != DECKS:
        return source.relative_to(ROOT).with_suffix("").as_posix()
    others = [path for path in sorted(DECKS.parent.rglob("*.ipynb")) if path.stem == source.stem]
    for page in [*pages(), *map(page_of, others)]:
        if Path(page).name == source.stem:
            return page
    sys.exit(f"A deck is named after its chapter, but there is none named {source.stem}.")


def build(names: list[str]) -> bool:
    """Build the front page and these, and return whether it went without a warning."""
    front = pages()[0]
    chapters = [{"file": name} for name in dict.fromkeys(names) if name != front]
    contents = {"format": "jb-book", "root": front}
    parts = {"parts": [{"numbered": 2, "chapters": chapters}]} if chapters else {}
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "_toc.yml").write_text(yaml.safe_dump(contents | parts), encoding="utf-8")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [str(ROOT), "--toc", str(FOLDER / "_toc.yml"), "--path-output", str(FOLDER)]
    result = subprocess.run([*command, "--all", "--quiet"], capture_output=True, text=True)
    print(result.stderr, end="", file=sys.stderr)
    if result.returncode:
        sys.exit("The build failed.")
    return not result.stderr


@contextmanager
def served() -> Iterator[str]:
    """Yield the preview's address. From the disk, a stepper would hide some of its controls."""
    with listen(SITE, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/"
        finally:
            server.shutdown()


def contact_sheets(pictures: list[Path], folder: Path) -> None:
    width, height = (side + GAP for side in THUMBNAIL)
    for sheet_number, start in enumerate(range(0, len(pictures), ACROSS * DOWN), 1):
        sheet = Image.new("RGB", (ACROSS * width - GAP, DOWN * height - GAP), "grey")
        for i, path in enumerate(pictures[start : start + ACROSS * DOWN]):
            with Image.open(path) as picture:
                sheet.paste(picture.resize(THUMBNAIL), (i % ACROSS * width, i // ACROSS * height))
        sheet.save(folder / f"sheet-{sheet_number}.png")


def photograph_deck(page: Page, url: str, folder: Path) -> list[str]:
    open_deck(page, url)
    faults, pictures = [], []
    for number, found in enumerate(slide_faults(page), 1):
        faults += found
        pictures.append(folder / f"{number:02}.jpg")
        page.screenshot(path=pictures[-1], quality=90)
    contact_sheets(pictures, folder)
    print(f"{folder.name}: {len(pictures)} slides, {minutes(page):g} minutes")
    return faults


def photograph_page(page: Page, url: str, folder: Path, width: int) -> None:
    page.set_viewport_size({"width": width, "height": STRIP})
    page.goto(url)
    page.add_style_tag(content="#pst-back-to-top { display: none !important }")
    settle(page)
    unfold(page)
    height = page.evaluate("document.documentElement.scrollHeight")
    for number, top in enumerate(range(0, max(height - 100, 1), STRIP - 100), 1):
        page.evaluate("top => scrollTo({ top, behavior: 'instant' })", top)
        settle(page)
        page.screenshot(path=folder / f"{number:02}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description="Build some pages or decks, and photograph them.")
    parser.add_argument("sources", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--phone", action="store_true", help="show pages 390 px wide")
    parser.add_argument("--dark", action="store_true", help="show pages in the dark theme")
    options = parser.parse_args()
    for source in options.sources:
        if not (source.is_file() and source.is_relative_to(DECKS.parent)):
            parser.error(f"{source} is not a file under book/")
    if CHROMIUM is None:
        parser.error(MISSING)
    clean = build([page_of(source) for source in options.sources])
    faults: list[str] = []
    with served() as site, chromium() as browser:
        page = browser.new_page(color_scheme="dark" if options.dark else "light")
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        for source in options.sources:
            folder = FOLDER / source.parent.name / source.stem
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            if source.parent == DECKS:
                found = photograph_deck(page, f"{site}slides/{source.stem}.html", folder)
                faults += [f"{source.name}, {fault}" for fault in found]
            else:
                width = 390 if options.phone else 1280
                photograph_page(page, f"{site}{page_of(source)}.html", folder, width)
            print(f"{folder}: {' '.join(sorted(path.name for path in folder.iterdir()))}")
    print("\n".join(faults) or "The browser found no fault.")
    return int(bool(faults) or not clean)


if __name__ == "__main__":
    sys.exit(main())
