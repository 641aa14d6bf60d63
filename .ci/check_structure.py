"""Checks the order of the layers, the macros that headers define, and the manual's snippets."""
import re
import sys
from pathlib import Path

LAYERS = ["runtime", "iterator", "memory", "execution", "algorithm", "container", "segmented",
          "sparse", "io", "mpi"]


def layer_problems():
    for rank, layer in enumerate(LAYERS):
        for header in Path("include/dstl", layer).rglob("*.hpp"):
            text = header.read_text()
            for included in re.findall(r"#include <dstl/([\w.]+)", text):
                if included not in LAYERS[:rank + 1]:
                    yield f"{header} includes from {included}, which comes after it"
            if "__global__" in re.sub(r"//.*", "", text) and "execution/cuda" not in str(header):
                yield f"{header} has a kernel outside execution/cuda"


def macro_problems():
    for header in Path("include/dstl").rglob("*.hpp"):
        for name in re.findall(r"#\s*define\s+(?!DSTL_)(\w+)", header.read_text()):
            yield f"{header} defines {name}, without the DSTL_ prefix"


def stripped_lines(text):
    return "\n" + "\n".join(line.strip() for line in text.strip().splitlines()) + "\n"


def manual_problems():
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
