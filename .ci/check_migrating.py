"""Prints a program of every dstl form in doc/migrating.md's two tables of algorithms.

It fails if they leave out a function or iterator of the Thrust whose folder it is given.
"""
import re
import sys
from pathlib import Path

NAMES = """#include <dstl/dstl.hpp>
struct unary { DSTL_FN int operator()(int x) const { return x; } };
struct binary { DSTL_FN int operator()(long a, int b) const { return a < b; } };
struct nullary { DSTL_FN int operator()() const { return 0; } };
struct by_key { DSTL_FN bool operator()(auto a, auto b) const { return get<0>(a) < get<0>(b); } };
using ints = dstl::vector<int>;
void forms(ints& v, ints& w, ints& out, ints& keys, ints& mask, ints::iterator first,
           ints::iterator middle, ints::iterator last, int x, int n, unary f, unary pred, binary op,
           binary is_first_set, by_key by_first, nullary generator, dstl::philox& engine,
           dstl::ragged_vector<int>& rows, dstl::vector<char>& text) {"""
NOT_ALGORITHMS = r"device_|allocate|complex|memory|version|per_device|zip_function"

page = Path("doc/migrating.md").read_text()
tables = page[page.index("## C++20's"):page.index("## Containers and habits")]
print(NAMES)
for row in re.findall(r"^\| (.*?) \|(.*?) \|", tables, re.M):
    names, forms = (re.findall(r"`(.*?)`", cell.replace(r"\|", "|")) for cell in row)
    for form in sorted({form.replace("…", name) for form in forms for name in names}):
        print(f"  static_cast<void>({form});")
print("}")

thrust = Path(sys.argv[1])
wanted = {header.stem for header in thrust.glob("iterator/*_iterator.h")}
for header in thrust.glob("*.h"):
    if not re.match(NOT_ALGORITHMS, header.name):
        code = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(), flags=re.S)
        wanted.update(re.findall(r"^(?![ #}])(?:[^\n(]*?\s)?([a-z_]+)\(", code, re.M))
listed = set(re.findall(r"`(\w+)`", tables[tables.index("## Thrust's"):]))
missing = sorted(wanted - listed - {"operator"})
sys.exit(f"doc/migrating.md lacks Thrust's {', '.join(missing)}" if missing else 0 if wanted else "no Thrust")
