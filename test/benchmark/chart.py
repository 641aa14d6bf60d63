"""Draws the manual's bar charts from the file that figures.py writes.

    python3 test/benchmark/chart.py doc/figures.txt doc/images

A chart whose sections the file lacks is not drawn.
"""
import re
import sys
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

import figures

GPU = re.compile(r"(.+) \(copy bandwidth (\d+) GB/s")
BANDWIDTH = re.compile(r" +(.+?) +[\d.]+ us +([\d.]+)% of copy bandwidth \((\w+): ([\d.]+)%")
SPEEDUP = re.compile(r" +(.+?) +[\d.]+ us +([\d.]+)x as fast")
WIDTH, LEFT, LONGEST, TOP = 830, 310, 400, 60
OURS, THEIRS, BEHIND = "#2b6cb0", "#b8bec6", "#c05621"
# A longer bar is cut short, so that one huge lead does not flatten the rest.
MOST_SPEEDUP = 4.5


class Line(NamedTuple):
    gpu: str
    copy_bandwidth: str
    work: str
    figures: tuple[str, ...]


Draw = Callable[[str, list[Line]], str]


def text(x: float, y: int, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(content)}</text>'


def label(y: int, work: str) -> str:
    return text(LEFT - 8, y, work, 'text-anchor="end"')


def bar(y: int, share: float, caption: str, colour: str) -> str:
    width = min(share, 1) * LONGEST
    return (f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="12" fill="{colour}"/>'
            + text(LEFT + width + 5, y + 10, caption, 'font-size="11"'))


def picture(title: str, subtitle: str, height: int, shapes: list[str]) -> str:
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 22, title, 'font-weight="bold"'), text(12, 40, subtitle), *shapes, "</svg>\n"])


def bandwidth_chart(title: str, chosen: list[Line]) -> str:
    shapes = []
    for i, line in enumerate(chosen):
        y = TOP + 32 * i
        ours, peer, theirs = line.figures
        shapes += [label(y + 17, line.work),
                   bar(y, float(ours) / 110, f"dstl {float(ours):.0f}%", OURS),
                   bar(y + 13, float(theirs) / 110, f"{peer} {float(theirs):.0f}%", THEIRS)]
    subtitle = f"{chosen[0].gpu}, where that copy moves {chosen[0].copy_bandwidth} GB/s"
    return picture(title, subtitle, TOP + 32 * len(chosen) + 8, shapes)


def speedup_chart(title: str, chosen: list[Line]) -> str:
    bottom = TOP + 18 * len(chosen)
    shapes = []
    for i, line in enumerate(chosen):
        y = TOP + 18 * i
        speedup = float(line.figures[0])
        caption = f"{speedup:.2f}x" + (", bar shortened" if speedup > MOST_SPEEDUP else "")
        shapes += [label(y + 11, line.work), bar(y, speedup / MOST_SPEEDUP, caption, OURS if speedup >= 1 else BEHIND)]
    level = LEFT + LONGEST / MOST_SPEEDUP
    mark = f'<path d="M{level:.0f} {TOP - 6}V{bottom}" stroke="black" stroke-dasharray="3"/>'
    subtitle = f"{chosen[0].gpu}. Where a bar passes the dashed line, dstl is faster."
    return picture(title, subtitle, bottom + 8, [*shapes, mark])


def by_type_and_size(line: Line) -> tuple[str, int]:
    size, kind = re.findall(r"2\^(\d+) (\w+)", line.work)[0]
    return kind, int(size)


def by_call_and_type(line: Line) -> tuple[bool, str]:
    call, keys = line.work.split(",")[:2]
    return call == "sort", keys


def charts(sections: dict[str, figures.Section]) -> Iterator[tuple[str, Draw, str, list[Line]]]:
    def lines(form: re.Pattern[str], codes: str, work: str = "") -> list[Line]:
        return [Line(gpu[1], gpu[2], found[1], found.groups()[1:])
                for code in codes.split() if code in sections and (gpu := GPU.match(sections[code].machine))
                for line in sections[code].lines if (found := form.match(line)) and re.search(work, found[1])]

    yield ("bandwidth", bandwidth_chart, "Bandwidth, as a percentage of a device-to-device cudaMemcpy",
           lines(BANDWIDTH, "S1 S2 A1 M1 M2"))
    yield ("sort-sizes", speedup_chart, "Sorting by size: CUB's time divided by dstl's",
           sorted(lines(SPEEDUP, "R6 R1 R2", "^sort.*(u32|u64|f32, normal)"), key=by_type_and_size))
    yield ("sort-distributions", speedup_chart, "Sorting by distribution: CUB's time divided by dstl's",
           sorted(lines(SPEEDUP, "R1 R2 R5 R3", "u32|u64"), key=by_call_and_type, reverse=True))
    yield ("grouping", speedup_chart, "Scattering, grouping and sorting text: the other library's time divided by dstl's",
           lines(SPEEDUP, "N1 N2 N3 N6 N7 N9 V1 V3 V4"))
    yield ("in-kernels", speedup_chart, "Calls inside a kernel: CUB's best time divided by dstl's",
           lines(SPEEDUP, "K1 K2 K3 K4 K5 K6"))


if len(sys.argv) != 3:
    sys.exit(__doc__)
try:
    measured = figures.read(Path(sys.argv[1]).read_text())
except (OSError, ValueError) as error:
    sys.exit(f"chart.py: {error}")
drawn = [(name, draw(title, chosen)) for name, draw, title, chosen in charts(measured) if chosen]
if not drawn:
    sys.exit(f"chart.py: {sys.argv[1]} has no figures to draw; figures.py writes such a file")
for name, svg in drawn:
    Path(sys.argv[2], f"{name}.svg").write_text(svg)
