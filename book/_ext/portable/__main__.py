"""Add the portable notebooks, which the Colab button opens, to a students' copy of the book.

In book/_ext:  python -m portable FOLDER
"""

import sys
from pathlib import Path, PurePosixPath

from .notebook import portable
from .places import FOLDER, Places


def main(root: Path) -> None:
    try:
        places = Places.from_environment(root)
    except ValueError as error:
        sys.exit(str(error))
    if not places.package_sources():
        print(
            "This copy has no notebooks for the Colab button, because they must know its address. "
            "Set BOOK_REPO_URL=https://github.com/OWNER/NAME, and export again."
        )
        return
    for page in places.pages:
        source = PurePosixPath(f"{page}.ipynb")
        if (root / source).exists():
            target = root / FOLDER / source
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(portable(source, places).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
