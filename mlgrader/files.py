"""Write a file whole or not at all."""

from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """Replace a file in one move, so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
