"""Draws the benchmark's bandwidth rows that have a peer, as an SVG bar chart.

    test/run --benchmark | python3 test/benchmark/chart.py > doc/images/bandwidth.svg
"""
import re
import sys
from html import escape

ROWS = ("S1", "S2", "A1", "M1", "M2")
LINE = re.compile(r"^(\w+) +(.+?) +[\d.]+ us +([\d.]+)% C +(\w+) ([\d.]+)% C", re.M)
LEFT, TOP, STEP, SCALE = 230, 56, 32, 4


def text(x, y, content, attributes=""):
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(content)}</text>'


def bar(y, name, percent, colour):
    width = float(percent) * SCALE
    return (f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="12" fill="{colour}"/>'
            + text(LEFT + width + 5, y + 10, f"{name} {float(percent):.0f}%", 'font-size="11"'))


def chart(output):
    card = re.search(r"^(.+): C = (\d+) GB/s", output, re.M)
    rows = [row for row in LINE.findall(output) if row[0] in ROWS]
    if not card or not rows:
        sys.exit("chart.py: the input is not the benchmark's output")
    rows.sort(key=lambda row: ROWS.index(row[0]))
    height = TOP + STEP * len(rows) + 8
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" '
           'font-family="sans-serif" font-size="13">')
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(12, 22, "Bandwidth, as a share of a device-to-device cudaMemcpy", 'font-weight="bold"')
    yield text(12, 40, f"{card[1]}, where that copy moves {card[2]} GB/s")
    for i, (_, work, ours, peer, theirs) in enumerate(rows):
        y = TOP + STEP * i
        yield text(LEFT - 8, y + 17, work, 'text-anchor="end"')
        yield bar(y, "dstl", ours, "#2b6cb0") + bar(y + 13, peer, theirs, "#b8bec6")
    yield "</svg>"


print("\n".join(chart(sys.stdin.read())))
