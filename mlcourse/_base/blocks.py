"""Work on a long table a few rows at a time, so that memory stays small and the cache warm."""

CELLS = 2**16  # half a megabyte of numbers


def blocks(n: int, width: int, least: int = 64) -> list[slice]:
    """Cut n rows, each of `width` numbers, into cache-sized blocks of at least `least` rows."""
    rows = max(least, CELLS // width)
    return [slice(start, start + rows) for start in range(0, n, rows)]
