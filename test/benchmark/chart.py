"""Draws the manual's bar charts from the benchmark's output.

    python3 test/benchmark/chart.py doc/figures.txt doc/images

A chart whose rows the file lacks is not drawn.
"""
import re
import sys
from html import escape
from pathlib import Path
from typing import NamedTuple

CARD = re.compile(r"(.+): C = (\d+) GB/s")
BANDWIDTH = re.compile(r"(\w+) +(.+?) +[\d.]+ us +([\d.]+)% C +(\w+) ([\d.]+)% C")
SPEEDUP = re.compile(r"(\w+) +(.+?) +[\d.]+ us +([\d.]+)x +(\w+)")
WIDTH, LEFT, LONGEST, TOP = 790, 270, 400, 60
OURS, THEIRS, BEHIND = "#2b6cb0", "#b8bec6", "#c05621"
# A longer bar is cut short, so that one huge lead does not flatten the rest.
MOST_SPEEDUP = 4.5


class Line(NamedTuple):
    card: re.Match
    row: str
    work: str
    figures: tuple


def lines(output, form):
    card = None
    for line in output.splitlines():
        card = CARD.match(line) or card
        if card and (match := form.match(line)):
            yield Line(card, match[1], match[2], match.groups()[2:])


def text(x, y, content, attributes=""):
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(content)}</text>'


def label(y, work):
    return text(LEFT - 8, y, work, 'text-anchor="end"')


def bar(y, share, caption, colour):
    width = min(share, 1) * LONGEST
    return (f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="12" fill="{colour}"/>'
            + text(LEFT + width + 5, y + 10, caption, 'font-size="11"'))


def picture(title, subtitle, height, shapes):
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 22, title, 'font-weight="bold"'), text(12, 40, subtitle), *shapes, "</svg>\n"])


def bandwidth_chart(title, chosen):
    shapes = []
    for i, line in enumerate(chosen):
        y = TOP + 32 * i
        ours, peer, theirs = line.figures
        shapes += [label(y + 17, line.work),
                   bar(y, float(ours) / 110, f"dstl {float(ours):.0f}%", OURS),
                   bar(y + 13, float(theirs) / 110, f"{peer} {float(theirs):.0f}%", THEIRS)]
    card = chosen[0].card
    return picture(title, f"{card[1]}, where that copy moves {card[2]} GB/s", TOP + 32 * len(chosen) + 8, shapes)


def speedup_chart(title, chosen):
    bottom = TOP + 18 * len(chosen)
    shapes = []
    for i, line in enumerate(chosen):
        y = TOP + 18 * i
        speedup = float(line.figures[0])
        caption = f"{speedup:.2f}x" + (", bar cut" if speedup > MOST_SPEEDUP else "")
        shapes += [label(y + 11, line.work), bar(y, speedup / MOST_SPEEDUP, caption, OURS if speedup >= 1 else BEHIND)]
    level = LEFT + LONGEST / MOST_SPEEDUP
    mark = f'<path d="M{level:.0f} {TOP - 6}V{bottom}" stroke="black" stroke-dasharray="3"/>'
    return picture(title, f"{chosen[0].card[1]}. The dashed line is level with the peer.", bottom + 8, [*shapes, mark])


def by_type_and_size(line):
    size, kind = re.search(r"2\^(\d+) (\w+)", line.work).groups()
    return kind, int(size)


def charts(output):
    bandwidths, speedups = list(lines(output, BANDWIDTH)), list(lines(output, SPEEDUP))

    def rows(among, names, work=""):
        return [line for name in names.split() for line in among if line.row == name and re.search(work, line.work)]

    yield ("bandwidth", bandwidth_chart, "Bandwidth, as a share of a device-to-device cudaMemcpy",
           rows(bandwidths, "S1 S2 A1 M1 M2"))
    yield ("sort-sizes", speedup_chart, "Sorting by size: CUB's time over dstl's",
           sorted(rows(speedups, "R6 R1 R2", "^sort.*(u32|u64|f32, normal)"), key=by_type_and_size))
    yield ("sort-distributions", speedup_chart, "Sorting by distribution: CUB's time over dstl's",
           sorted(rows(speedups, "R1 R2 R5 R3", "u32|u64"), key=lambda line: line.work.split(",")[:2], reverse=True))
    yield ("in-kernels", speedup_chart, "Calls inside a kernel: the best peer's time over dstl's",
           rows(speedups, "K1 K2 K3 K4 K5 K6"))


if len(sys.argv) != 3:
    sys.exit(__doc__)
drawn = [(name, draw(title, chosen)) for name, draw, title, chosen in charts(Path(sys.argv[1]).read_text()) if chosen]
if not drawn:
    sys.exit(f"chart.py: {sys.argv[1]} is not the benchmark's output")
for name, svg in drawn:
    Path(sys.argv[2], f"{name}.svg").write_text(svg)
