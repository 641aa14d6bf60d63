"""Prints a program that compiles only if doc/migrating.md and dstl::thrust are complete.

The program has every dstl form in the page's table of standard algorithms. It also names, in dstl::thrust, every
function and iterator of the Thrust whose folder is the argument, unless the page lists it as left out.
"""
import re
import sys
from pathlib import Path

NAMES = """#include <dstl/dstl.hpp>
#include <dstl/thrust.hpp>
struct unary { DSTL_FN int operator()(int x) const { return x; } };
struct binary { DSTL_FN int operator()(long a, int b) const { return a < b; } };
struct nullary { DSTL_FN int operator()() const { return 0; } };
using ints = dstl::vector<int>;
void forms(ints& v, ints& w, ints& out, ints::iterator first, ints::iterator middle, ints::iterator last, int x, int n,
           unary f, unary pred, binary op, nullary generator, dstl::philox& engine, dstl::ragged_vector<int>& rows,
           dstl::vector<char>& text) {"""
# These declare members and helpers at the start of a line, where the others declare only public functions.
NOT_READ = ("complex.h", "system_error.h", "version.h", "zip_function.h", "allocate_unique.h")

page = Path("doc/migrating.md").read_text()


def rows_under(heading: str) -> list[tuple[str, str]]:
    """Returns the first two cells of each row in a section."""
    section = page[page.index(heading):].split("\n#")[0]
    return re.findall(r"^\| (.*?) \|(.*?) \|", section, re.M)


def thrust_names(folder: Path) -> set[str]:
    names = {header.stem for header in folder.glob("iterator/*_iterator.h")}
    for header in folder.glob("*.h"):
        if header.name not in NOT_READ:
            code = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(), flags=re.S)
            names.update(re.findall(r"^(?![ #}])(?:[^\n(]*?\s)?([a-z_]+)\(", code, re.M))
    return names - {"operator"}


print(NAMES)
for row in rows_under("## C++20's"):
    names, forms = (re.findall(r"`(.*?)`", cell.replace(r"\|", "|")) for cell in row)
    for form in sorted({form.replace("…", name) for form in forms for name in names}):
        print(f"  static_cast<void>({form});")
print("}")

wanted = thrust_names(Path(sys.argv[1]))
left_out = {name for cell, _ in rows_under("### What is left out") for name in re.findall(r"`(\w+)`", cell)}
print("namespace every_name_of_thrust {")
for name in sorted(wanted - left_out):
    print(f"using dstl::thrust::{name};")
print("}")
sys.exit(0 if wanted else "no Thrust")
