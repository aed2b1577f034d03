"""What a solver is given: a variant as a reader sees it, without its keys."""

import math
import re
from dataclasses import dataclass

NUMBER = r"[-−+]?(?:\d+(?:,\d{3})*\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def number(text):
    return float(text.replace("−", "-").replace(",", "").removesuffix("%"))


def numbers(text):
    """Every number in a text, in order."""
    return [number(found) for found in re.findall(NUMBER, text)]


def as_on_paper(x):
    """Round as the Practice page allows between steps: three decimals, and three figures."""
    return round(x, max(3, 2 - math.floor(math.log10(abs(x))))) if x else x


@dataclass
class Shown:
    text: str
    alt: str
    prompts: list[str]
    options: list[list[str]]

    def find(self, template):
        """The numbers that stand for each # in a phrase of the text, the figure or a prompt."""
        pattern = re.escape(template).replace(r"\#", f"({NUMBER})")
        found = re.search(pattern, "\n".join([self.text, self.alt, *self.prompts]))
        assert found, f"{template!r} is not shown"
        values = [number(group) for group in found.groups()]
        return values[0] if len(values) == 1 else values

    def table(self, which=0):
        """The body of a table, as rows of cells. A cell that is a number comes as one."""
        block = re.findall(r"(?m)(?:^\|.*\|\n)+", self.text)[which]
        rows = [line[2:-2].split(" | ") for line in block.splitlines()[2:]]
        return [[number(c) if re.fullmatch(f"{NUMBER}%?", c) else c for c in row] for row in rows]

    def printed(self, which=0):
        return re.findall(r"(?s)```\n(.*?)\n```", self.text)[which]
