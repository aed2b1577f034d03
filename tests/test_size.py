import pytest

from scripts import size

SOURCE = '''"""A docstring
of two lines."""

# A comment
TEXT = """Text that is used
counts."""


def f(x):  # so does this line
    """But not this one."""
    return x
'''


def test_only_code_is_counted():
    assert size.lines_of_code(SOURCE) == 4


def test_one_line_past_the_cap_fails(tmp_path):
    (tmp_path / "full.py").write_text("x = 1\n" * size.MOST_LINES)
    size.main(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/more.py").write_text("x = 1\n")
    with pytest.raises(SystemExit, match="9,901 lines"):
        size.main(tmp_path)
