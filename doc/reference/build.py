"""`build.py FOLDER` builds the manual and the reference as one site, in FOLDER/html, and checks it."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import check
from interface import Interface

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# Each topic's headers. A header goes to the first that names it, or its folder.
TOPICS = {
    "executors": "execution/executor execution/launch algorithm/team algorithm/atomic",
    "graphs": "execution/graph algorithm/repeat_while container/bounded_vector container/bounded_view",
    "copying": "algorithm/copy algorithm/fill algorithm/transform algorithm/for_each algorithm/replace",
    "reductions": "algorithm/reduce algorithm/count algorithm/min_max algorithm/scan algorithm/histogram",
    "searching": "algorithm/find algorithm/compare algorithm/search algorithm/binary_search",
    "rearranging": "algorithm/remove algorithm/rotate algorithm/partition algorithm/permutation algorithm/shuffle",
    "sorting": "algorithm/sort algorithm/is_sorted algorithm/partial_sort algorithm/merge algorithm/set algorithm/heap",
    "keys": "algorithm/by_key algorithm/reduce_by_key algorithm/scan_by_key algorithm/masked algorithm/gather "
            "algorithm/no_check algorithm/scatter_reduce container/join container/unique_inverse utility/memberwise",
    "segments": "segmented",
    "projections": "ranges/algorithm",
    "pipes": "iterator/views ranges",
    "maps": "container/hash container/unordered_map container/unordered_set container/ragged_vector "
            "container/string_view container/split container/string container/keyed container/flat "
            "container/flat_map container/flat_set",
    "slices": "container/slice container/select container/seq container/assign container/transpose iterator/layout",
    "containers": "container iterator/back_inserter io/print io/print_containers",
    "iterators": "iterator",
    "matrices": "sparse io",
    "random_numbers": "random utility/philox",
    "frameworks": "dlpack pytorch",
    "distributed": "mpi",
    "streams": "runtime memory version utility/compiler",
    "values": "utility algorithm/scalar complex half",
}
UNSHOWN = ("simt/", "primitive/", "runtime/simulator/", "runtime/host/", "thrust")


def topic_of(name: str) -> str:
    return next((topic for topic, places in TOPICS.items()
                 if any(f"{name}/".startswith(f"{place}/") for place in places.split())), "")


def stage_headers(folder: Path) -> dict[str, str]:
    source = ROOT / "include/dstl"
    names = {path: path.relative_to(source).with_suffix("").as_posix() for path in sorted(source.rglob("*.hpp"))}
    interface = Interface(path for path, name in names.items() if not name.startswith(UNSHOWN))
    folder.mkdir()
    shown = set()
    for path in interface.texts:
        topic = topic_of(names[path])
        text = interface.header(path, topic)
        if not topic and "///" in text:
            sys.exit(f"{path} has public names, and no place in TOPICS")
        (folder / f"{names[path].replace('/', '_')}.hpp").write_text(text)
        # Doxygen shows no function's body, and so none of the tests that are made there.
        signatures = re.sub(r"//.*|(if constexpr|constexpr bool \w+ =).*", "", text)
        shown.update(re.findall(r"(?<![:.\w])\w+", signatures))
    return {name: comment for name, comment in interface.hidden_concepts.items() if name in shown}


def stage_constraints(path: Path, comments: dict[str, str]) -> None:
    """Explains each constraint that a signature shows by the first sentence of its comment."""
    if missing := [name for name, comment in comments.items() if not comment]:
        sys.exit(f"Public signatures show these concepts, which have no comment: {', '.join(missing)}")
    rows = "".join(f"| `{name}` | {comment.split('. ')[0].rstrip('.')} |\n"
                   for name, comment in sorted(comments.items()))
    path.write_text(f"/** @addtogroup constraints\n\n| Name | Accepts |\n|---|---|\n{rows}*/\n")


def label(path: Path, heading: str = "") -> str:
    return re.sub(r"\W", "_", f"page_{path.relative_to(ROOT)}_{heading}".rstrip("_"))


def for_doxygen(prose: str) -> str:
    """Doxygen shows the backticks in a link's text, and lets an apostrophe end a span of code."""
    prose = re.sub(r"\[[^][]*\]\(", lambda text: text[0].replace("`", ""), prose)
    return re.sub(r"`[^`]*`", lambda code: f"`{code[0]}`" if "'" in code[0] else code[0], prose)


def stage_pages(folder: Path) -> None:
    """Gives each heading and link a label, and each other file that a page links to a page of its own."""
    readme = ROOT / "README.md"
    listed = re.findall(r"^\| \[.*?\]\((doc/.*?\.md)\)", readme.read_text(), re.M)
    files = set()
    folder.mkdir()
    for number, page in enumerate([readme, *(ROOT / name for name in listed)]):
        def heading(found: re.Match[str]) -> str:
            anchor = re.sub(r"[^\w -]", "", found[2].lower()).replace(" ", "-") if len(found[1]) > 1 else ""
            return found[0] if page == readme and not anchor else f"{found[0]} {{#{label(page, anchor)}}}"

        def link(found: re.Match[str]) -> str:
            name, _, anchor = found[1].partition("#")
            target = (page.parent / name).resolve() if name else page
            if target.suffix in (".svg", ".png"):
                return f"]({target.name})"
            if target.suffix != ".md":
                files.add(target)
            return f"](@ref {'index' if target == readme else label(target, anchor)})"
        parts = re.split(r"(```.*?```)", page.read_text(), flags=re.S)
        parts[::2] = [re.sub(r"\]\(([\w./#-]+)\)", link, re.sub(r"^(#+) (.*)", heading, for_doxygen(part), flags=re.M))
                      for part in parts[::2]]
        (folder / f"{number:02}_{page.name}").write_text("".join(parts))
    (folder / "files.dox").write_text(
        "/** @page files Files that the manual names\n"
        + "".join(f"- @subpage {label(path)}\n" for path in sorted(files)) + "*/\n"
        + "".join(f"/** @page {label(path)} {path.relative_to(ROOT)}\n@verbinclude {path}\n*/\n" for path in files))


def main(folder: Path) -> str | int:
    for part in ("input", "html", "xml"):
        shutil.rmtree(folder / part, ignore_errors=True)
    (folder / "input").mkdir(parents=True)
    stage_constraints(folder / "input/dstl/constraints.dox", stage_headers(folder / "input/dstl"))
    stage_pages(folder / "input/pages")
    shutil.copy(HERE / "topics.dox", folder / "input")
    doxygen = subprocess.run([os.environ.get("DOXYGEN", "doxygen"), HERE / "Doxyfile"], cwd=folder,
                             env={**os.environ, "DSTL_ROOT": str(ROOT)})
    return "\n".join(check.problems(folder)) or doxygen.returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
