"""Checks the order of the layers, the macros that headers define, and the manual's snippets."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["utility", "runtime", "iterator", "memory", "simt", "execution", "primitive", "dispatch",
          "algorithm", "container", "segmented", "ranges", "sparse", "random", "io", "mpi", "thrust"]

# What code may hold, and the only places that may hold it.
CONFINED = [
    (r"\b__global__\b", "a kernel", ("primitive/", "runtime/simulator/")),
    (r"\basm\b", "asm", ("simt/", "runtime/one_back_end.hpp")),
    (r"\b__shfl\w*", "a raw shuffle", ("simt/intrinsics.hpp", "runtime/simulator/")),
    (r"\b__shared__\b", "raw shared memory", ("simt/intrinsics.hpp", "runtime/simulator/")),
    # If the user has a template of that name, nvcc reads the `<` as the start of its arguments.
    (r"(\.|->)\w+ < ", "a member before `<`", ()),
    (r"SIMULATOR|simulator", "a test for the simulator", ("runtime/", "simt/")),
]


def layer_problems() -> Iterator[str]:
    for header in Path("include/dstl").glob("*/**/*.hpp"):
        name = header.relative_to("include/dstl").as_posix()
        layer = name.split("/")[0]
        if layer not in LAYERS:
            yield f"{header} is in a folder that has no place in the order of layers"
            continue
        code = re.sub(r'//.*|"[^"\n]*"', "", header.read_text())
        for included in re.findall(r"#include <dstl/([\w.]+)", code):
            if included not in LAYERS[:LAYERS.index(layer) + 1]:
                yield f"{header} includes from {included}, which comes after it"
        for pattern, what, places in CONFINED:
            if re.search(pattern, code) and not name.startswith(places):
                yield f"{header} has {what}, which belongs in {' or '.join(places) or 'no header'}"


def macro_problems() -> Iterator[str]:
    for header in Path("include/dstl").rglob("*.hpp"):
        if header.match("runtime/simulator/language.hpp") or header.match("thrust/keywords.hpp"):  # CUDA's keywords.
            continue
        for name in re.findall(r"#\s*define\s+(?!DSTL_)(\w+)", header.read_text()):
            yield f"{header} defines {name}, without the DSTL_ prefix"


def stripped_lines(text: str) -> str:
    return "\n" + "\n".join(line.strip() for line in text.strip().splitlines()) + "\n"


def manual_problems() -> Iterator[str]:
    compiled = [stripped_lines(source.read_text())
                for folder in ("example", "test", "include") for source in Path(folder).rglob("*")
                if source.suffix in (".cu", ".cpp", ".hpp")]
    for page in [Path("README.md"), *Path("doc").glob("*.md")]:
        text = page.read_text()
        for snippet in re.findall(r"```cpp\n(.*?)```", text, re.S):
            if not any(stripped_lines(snippet) in source for source in compiled):
                yield f"{page} has a snippet that no compiled file holds: {snippet.splitlines()[0]}"
        for target in re.findall(r"\]\(([^)#:]+)[)#]", re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.S)):
            if not (page.parent / target).exists():
                yield f"{page} links to {target}, which does not exist"


problems = [*layer_problems(), *macro_problems(), *manual_problems()]
sys.exit("\n".join(problems) or 0)
