"""Writes the benchmark's output into the manual's file of figures.

    test/run --benchmark M2 | python3 test/benchmark/figures.py doc/figures.txt
    test/benchmark/read_time | python3 test/benchmark/figures.py doc/figures.txt --host "the CPU's name"

Each row code of the benchmark is one section of the file. The sections that the run measured are replaced, and the
others are kept.
"""
import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

INTRODUCTION = """\
# dstl's measured figures

Each line gives the work, dstl's time, and a comparison. performance.md describes the method.
test/benchmark/figures.py writes this file from the benchmark's output.

- "1.50x as fast" is the other time divided by dstl's time. Below 1.00x, dstl is slower.
- "Copy bandwidth" is the bandwidth of a device-to-device cudaMemcpy.
- "An empty launch" is the time to launch an empty kernel and wait for it.
- u8, u32, i32, u64, f32 and f64 are unsigned, signed and floating-point types of that many bits.
- CUB's temporary memory is allocated before the timing starts. CUB gets a DoubleBuffer where it accepts one.
- A "Measured on" line applies to all the sections up to the next such line.
"""
WORST_SIZE = ("Each line shows the size n at which dstl does worst against Thrust, among odd sizes from 2^10 elements "
              "to 1 GiB.")
PLAIN_TABLE = "The plain table is a fixed-size table of u32 keys and values that reserves one key."

# For each row code, in the order of the file: the heading, and after a newline any note.
SECTIONS = {
    "S1": "Element-wise algorithms",
    "S2": "Reductions and searches",
    "S3": "One-byte elements",
    "S4": "Small inputs",
    "S5": "Pitched and misaligned ranges of f32\nA misaligned range starts at the second element of a 1 GiB vector.",
    "S6": "A kernel that uses views",
    "A1": "Reversal, scan and copy_if",
    "A3": "Scan, copy_if and sort of a million elements",
    "R13": "reduce_by_key",
    "G4": "Algorithms with keys, masks and filters\nThe input has 2^26 i32.",
    "G2": "Projections\nThe input has 2^26 structs of 16 bytes.",
    "G3": "Many binary searches\nEach call searches for 2^26 i32 in 2^26 sorted i32.",
    "R14": "search_n\nThe input has 2^28 i32.",
    "R11": "Histograms",
    "R12": "A histogram of equal values\nThe histogram has 20,000 bins.",
    "G5": "Random numbers",
    "G7": "Algorithms that run in one GPU thread",
    "P1": "A pipeline in one graph\nThe calls are copy_if, sort, unique and reduce_into, on a bounded vector. CUB fetches "
          "each count through pinned memory.",
    "P2": "A long pipeline in one graph\nThe same calls on ordinary vectors wait for each count.",
    "P3": "A pipeline with spare capacity",
    "P4": "A loop on the device: breadth-first search\nThe graph is a 2,048 x 2,048 grid. The other loop runs on the host.",
    "P5": "A loop on the device: conjugate gradients",
    "A2": "Sorting, compared with Thrust",
    "R1": "Sorting 32-bit keys",
    "R2": "Sorting 64-bit keys",
    "R5": "Sorting keys with values\nHere and in the next two sections, stable_sort_by_key has u32 values.",
    "R3": "Sorting ordered and skewed keys\nIn \"99% narrow\", 99% of the keys lie in 1/4096 of the range. In \"100 of "
          "each\", each key occurs about 100 times. In \"any magnitude\", each key has a random number of bits.",
    "R6": "Sorting smaller inputs",
    "R4": "Sorting small keys\nThe keys are below 1,000 for u32, and below 2^24 for u64.",
    "R7": "Sorting with a custom comparison",
    "G1": "Sorting structs by a projection",
    "A4": "nth_element and partial_sort",
    "R8": "The smallest 100 elements\ndstl runs partial_sort_copy, which sorts its result. CUB's top-k does not sort.",
    "V1": "Sorting strings\nThe strings have 4 to 20 random letters, after a prefix of 24 in the second line. CUB uses "
          "its merge sort.",
    "V2": "Sorting words, URLs and long strings\nThe text is generated. The words follow Zipf's law, and the URLs share "
          "200 prefixes of 29 letters.",
    "V3": "Sorting pairs of u32",
    "V4": "Sorting 16-bit floats",
    "V5": "Sorting u32 that are in order",
    "V6": "Wide elements",
    "V7": "Sorting short rows by key",
    "V8": "Running maxima and long patterns",
    "N1": "Scattering u32\ndstl's time includes its check of the indices.",
    "N2": "Permutations\nThrust runs a scatter. dstl's time includes its check of the permutation.",
    "N3": "Totals by index",
    "N4": "Indices that are not scattered\nscatter and scatter_reduce are given dstl::no_check.",
    "N5": "Histograms with many bins",
    "N6": f"Building a large hash map\n{PLAIN_TABLE}",
    "N7": "Totals by key in a new hash map\nCUB runs its radix sort and ReduceByKey.",
    "N8": "Totals of 2^26 values by key, with a custom operator\nCUB runs its radix sort and ReduceByKey.",
    "N9": "Joining distinct u32\nThe plain table inserts one side and finds the other.",
    "N10": "Other joins\nThe bandwidth counts both inputs and both outputs.",
    "C1": "Calls that are slow on some input\nEach input has 128 MiB. These calls take over five times as long as on "
          "their best input.",
    "M1": "Transposing a matrix of f32",
    "M2": "Row and column sums",
    "M7": "Row sums, by row length",
    "M3": "Row and column maxima",
    "M4": "Row and column scans",
    "M5": "Sorting each row",
    "R9": "Segments of different lengths",
    "R10": "Sorting segments of awkward lengths",
    "W1": "The top 50 of each long row",
    "W2": "The top 32 of each row",
    "W3": "The top 8 of each short row",
    "W4": "The top 2,048 of each row",
    "W5": "The top 50 of a few rows",
    "W7": "The top 50 of each row, inside a kernel",
    "W6": "The median of each row",
    "W8": "A loop over ragged segments",
    "B4": "Calls through dstl::thrust",
    "M6": "Assigning to a selection",
    "E1": "Dense addition",
    "E2": "Sparse addition",
    "G6": "Sparse matrix times vector",
    "K1": "In a kernel: a block's reductions and scans\nFrom here to \"a block's other algorithms\", each block has "
          "256 threads, and the kernel processes 2^26 u32 in global memory. Lines name the row length and the team.",
    "K2": "In a kernel: a block's sort\nCUB's time is that of its radix sort or its merge sort, whichever is faster.",
    "K3": "In a kernel: a block's stable sort with a custom comparison\nCUB uses its merge sort.",
    "K4": "In a kernel: a warp's algorithms",
    "K5": "In a kernel: one value from each thread",
    "K8": "In a kernel: a block's other algorithms\nThe plain loop for nth_element counts once for each bit. The one "
          "for histogram uses atomics on 256 bins in shared memory.",
    "K6": "In a kernel: one thread's algorithms\nEach thread passes its nine elements as a range or as two pointers.",
    "A5": "In a kernel: a block's reduction of long rows",
    "B1": "Sorted maps\nThe keys are distinct u32. The other times are those of dstl's own algorithms.",
    "B2": "Bitsets",
    "B3": "Rows stored as columns\nEach column has 4-byte elements. Thrust works on a zip of the columns.",
    "H1": "Loops on the host",
    "H2": "Appending from the host",
    "H3": "Appending from an algorithm",
    "H4": "Appending from a kernel",
    "H5": f"Hash maps\n{PLAIN_TABLE}",
    "H6": f"Hash maps of other sizes and key types\n{PLAIN_TABLE}",
    "H7": "Totals by key in a hash map",
    "H8": "Counting words\ndstl's text is already on the GPU. std::unordered_map runs on one core.",
    "T0": "The first large transfer\nThis transfer allocates the pinned buffers.",
    "T1": "Transfers to and from a std::vector\nThe bus bandwidth is that of a copy with pinned memory.",
    "T2": "A transfer that converts its elements",
    "T3": "Transfers, by size",
    "X1": f"Worst sizes: element-wise algorithms, reductions and scans\n{WORST_SIZE}",
    "X2": f"Worst sizes: selecting and rearranging\n{WORST_SIZE} gather and scatter are given dstl::no_check, because "
          "Thrust does not check indices.",
    "X3": f"Worst sizes: sorting and merging\n{WORST_SIZE}",
    "D1": "MPI on one rank",
    "G8": "Reading a Matrix Market file\nEach time is the median of nine reads of 5.9 million f64 entries (205 MB) "
          "into a host_coo_matrix.",
    "B6": "The simulator's checks\nEach time is the median of three, with every check on. Both programs are built with "
          "g++ -O1. The matrices are 384 x 384, the sort has 2^20 f32, and the others have 2^22 f32.",
    "S7": "Compile time\nEach time is nvcc's CPU time, the median of three, for a program that uses vector, fill, "
          "transform and max_element.",
}
HEADINGS = {code: text.partition("\n")[0] for code, text in SECTIONS.items()}

# The benchmark's short names, and the words that replace them.
WORK_NAMES = {
    r"^by_key": "stable_sort_by_key",
    r"^comparator,": "sort,",
    r"^least": "smallest",
    r"of (\d+) B$": r"elements of \1 bytes",
    r"(\d+) B,": r"\1 bytes each,",
    r"(\d+) a row": r"\1 entries per row",
    r"half in one row": "half of the entries in one row",
    r"a power law": "power-law row lengths",
    r"only the input one in": "only the input misaligned",
    r"one element in": "misaligned",
    r"in bin 10,000": "values, all in one bin",
    r"three families": "3 algorithm headers",
    r", P = (\d+ GB/s)": r" (bus: \1)",
}
PEER_NAMES = {
    "our sort": "dstl::sort",
    "a function": "a function object",
    "a ready vector": "a vector of the right size",
    "atomicAdd": "one atomicAdd counter",
    "plain table": "the plain table",
    "sort, reduce_by_key": "sorting + reduce_by_key",
    "by hand": "a plain loop",
    "one less": "rows one element shorter",
    "random": "on random values",
    "pointers": "raw pointers",
    "plain": "the call without MPI",
}
UNITS = {"% C": "% of copy bandwidth", "% P": "% of bus bandwidth", " L": " times an empty launch"}
GPU = re.compile(r"(.+): C = (\d+ GB/s), L = ([\d.]+ us), (.+)")


class Section(NamedTuple):
    machine: str
    lines: list[str]


def comparison(text: str) -> str:
    """Puts the figures after dstl's time into words, without the target that follows them."""
    if found := re.match(r"([\d.]+)(% C|% P| L)(?: +([A-Za-z]\S+) ([\d.]+%?) [CPL])?", text):
        return found[1] + UNITS[found[2]] + (f" ({found[3]}: {found[4]})" if found[3] else "")
    if found := re.match(r"([\d.]+x) +(.+?) ([\d.]+ us)", text):
        return f"{found[1]} as fast as {PEER_NAMES.get(found[2], found[2])} ({found[3]})"
    if found := re.match(r"([\d.]+)x +Thrust ([\d.]+ s)", text):
        return f"{found[1]} of Thrust's time ({found[2]})"
    if found := re.match(r"later (\d+ us)", text):
        return f"later copies take {found[1]}"
    if re.fullmatch(r"(\d+ [mu]s)? *(MISS)?", text):
        return ""
    raise ValueError(f"cannot read the figures '{text}'")


def plain_line(code: str, text: str, output: str) -> str:
    found = re.fullmatch(r"(.+?) +([\d.]+ u?s)\b *(.*)", text)
    if not found:
        raise ValueError(f"cannot read the line '{text}'")
    work, time, rest = found.groups()
    for short, full in WORK_NAMES.items():
        work = re.sub(short, full, work)
    if code == "G8":
        work = f"entries {work.removeprefix('entries ')}"
        read, converted = re.findall(r"[\d.]+ s\b", rest)
        scipy = re.search(r"SciPy [\d.]*\d", output)
        rest = f"{scipy[0] if scipy else 'SciPy'}: {read} for mmread, {converted} with tocsr"
    elif code == "B6":
        rest = rest.removesuffix("MISS")
    else:
        rest = comparison(rest)
    return f"  {work:50} {time:>11}  {rest}".rstrip()


def measured(output: str, host: str | None) -> dict[str, Section]:
    """The sections in the benchmark's output, by row code."""
    sections: dict[str, Section] = {}
    gpu = None
    for line in output.splitlines():
        if found := GPU.fullmatch(line):
            gpu = f"{found[1]} (copy bandwidth {found[2]}, empty launch {found[3]}), with {found[4]}"
        elif found := re.fullmatch(r"([A-Z]\d+) +(.+?) *", line):
            code, text = found.groups()
            if code not in SECTIONS:
                print(f"figures.py: leaving out a line of {code}, which is not in SECTIONS", file=sys.stderr)
                continue
            machine = host if code in ("G8", "B6", "S7") else gpu
            if not machine:
                raise ValueError(f"{code} needs the name of its machine: the output's first line, or --host")
            sections.setdefault(code, Section(machine, [])).lines.append(plain_line(code, text, output))
    if not sections:
        raise ValueError("the input is not the benchmark's output")
    return sections


def read(figures: str) -> dict[str, Section]:
    """The sections in a file of figures, by row code."""
    codes = {heading: code for code, heading in HEADINGS.items()}
    sections: dict[str, Section] = {}
    machine = ""
    lines: list[str] = []
    for line in figures.splitlines():
        if line.startswith("Measured on "):
            machine = line.removeprefix("Measured on ")
        elif line.startswith("## "):
            if line[3:] not in codes:
                raise ValueError(f"the heading '{line[3:]}' is not in SECTIONS")
            lines = []
            sections[codes[line[3:]]] = Section(machine, lines)
        elif line.startswith("  "):
            lines.append(line)
    return sections


def paragraphs(sections: dict[str, Section]) -> Iterator[str]:
    yield INTRODUCTION
    machine = ""
    for code in filter(sections.__contains__, SECTIONS):
        if sections[code].machine != machine:
            machine = sections[code].machine
            yield f"Measured on {machine}\n"
        heading, _, note = SECTIONS[code].partition("\n")
        yield "\n".join([f"## {heading}", *textwrap.wrap(note, 120), *sections[code].lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figures", type=Path, help="the file to update or create")
    parser.add_argument("--host", help="the machine that ran read_time or compile_time")
    arguments = parser.parse_args()
    try:
        kept = read(arguments.figures.read_text()) if arguments.figures.exists() else {}
        arguments.figures.write_text("\n".join(paragraphs(kept | measured(sys.stdin.read(), arguments.host))))
    except (OSError, ValueError) as error:
        sys.exit(f"figures.py: {error}")


if __name__ == "__main__":
    main()
