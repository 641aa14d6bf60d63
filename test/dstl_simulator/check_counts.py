"""Compares the simulator's counts for counts.cu with a GPU's, and checks its page: `check_counts.py PROGRAM`"""
import os
import re
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

ROW = re.compile(r":\d+ +(global|shared) (load|store) +(\d+) +\d+% +(\d+)")
ACCESSES = [("global", "load"), ("global", "store"), ("shared", "load"), ("shared", "store")]


class Page(HTMLParser):
    """The tags and the text of a page."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: Counter[str] = Counter()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags[tag] += 1
        assert not {"src", "href"} & dict(attrs).keys(), "the page must need no other file"

    def handle_data(self, data: str) -> None:
        self.text += data


def simulated_counts(table: str) -> dict[str, list[int]]:
    """Returns each kernel's requests and costs, in the order of the columns of counts.txt."""
    counts = {}
    for part in table.split("\nKernel ")[1:]:
        rows = ROW.findall(part)
        counts[part.split(",")[0]] = [sum(int(row[column]) for row in rows if row[:2] == access)
                                      for access in ACCESSES for column in (2, 3)]
    return counts


def main(program: str) -> None:
    table = subprocess.check_output([program], env={**os.environ, "DSTL_EXPLAIN": "counts.html"}, text=True)
    expected = {}
    for line in Path(__file__).with_name("counts.txt").read_text().splitlines():
        if not line.startswith("#"):
            name, *cells = line.split()
            expected[name] = [int(cell.split("/")[-1]) for cell in cells]
    counts = simulated_counts(table)
    assert counts == expected, {name: counts.get(name) for name in expected if counts.get(name) != expected[name]}

    page = Page(Path("counts.html").read_text())
    assert page.tags["script"] == 0 and '</td><script>alert("&amp;")</script>' in page.text
    assert page.tags["svg"] == table.count("not coalesced") + table.count("bank conflicts")


if __name__ == "__main__":
    main(sys.argv[1])
