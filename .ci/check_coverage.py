"""Checks that the simulator's suite runs 95% of the lines of primitive/ and simt/.

It reads the counts that a Clang build with DSTL_COVERAGE has left in the folder that it is given.
"""
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEAST_PERCENT = 95
ROOT = Path("include/dstl").resolve()
HEADERS = {str(path) for folder in ("primitive", "simt") for path in (ROOT / folder).rglob("*.hpp")}


def counts_in(data: Path) -> list[tuple[tuple[str, int], int]]:
    report = subprocess.run(["llvm-cov-22", "gcov", "--stdout", data], capture_output=True, check=True, text=True).stdout
    counts, source = [], None
    for count, number, text in (line.split(":", 2) for line in report.splitlines()):
        if int(number) == 0 and text.startswith("Source:"):
            source = text.removeprefix("Source:")
        elif source in HEADERS and count.strip() != "-":
            counts.append(((source, int(number)), 0 if "#" in count else int(count)))
    return counts


lines: set[tuple[str, int]] = set()
ran: set[tuple[str, int]] = set()
with ThreadPoolExecutor(2) as pool:
    for counts in pool.map(counts_in, Path(sys.argv[1]).rglob("*.gcda")):
        lines.update(place for place, _ in counts)
        ran.update(place for place, count in counts if count > 0)

for header, number in sorted(lines - ran):
    print(f"never ran: {Path(header).relative_to(ROOT)}:{number}")
# A template that nothing instantiates has no lines to count, so each kernel must be seen to run.
idle = [f"{header}:{number} has a kernel that never ran" for header in sorted(HEADERS)
        for number, text in enumerate(Path(header).read_text().splitlines(), 1)
        if text.startswith("__global__") and not any((header, number + i) in ran for i in range(6))]
percent = 100 * len(ran) / max(len(lines), 1)
print(f"the suite ran {len(ran)} of {len(lines)} lines: {percent:.1f}%")
sys.exit("\n".join(idle) or (0 if percent >= LEAST_PERCENT else f"that is under {LEAST_PERCENT}%"))
