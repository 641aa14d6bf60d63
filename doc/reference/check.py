"""Finds, in a built site, the public names that lack a comment, anything from `detail`, raw Markdown and broken links."""
import re
from collections.abc import Iterator
from pathlib import Path
from collections import defaultdict
from html import unescape
from xml.etree import ElementTree

# A member of one of these names means what the standard's does, unless its comment or its class's says more.
STANDARD_MEMBERS = set("""
    a allocate append_range assign assign_range at b back base begin capacity cbegin cend clear compare contains count
    crbegin crend data deallocate discard emplace emplace_back empty end ends_with erase fill find first front get
    get_allocator hash_function insert insert_or_assign insert_range lambda length max max_size mean min npos p param
    pop_back push_back rbegin rebind remove_prefix remove_suffix rend reserve reset resize second seed shrink_to_fit
    size starts_with stddev swap what""".split())


def words(element: ElementTree.Element) -> str:
    return " ".join("".join(part.itertext()) for tag in ("briefdescription", "detaileddescription")
                    for part in element.findall(tag))


def undocumented(folder: Path) -> list[str]:
    comments = defaultdict[str, str](str)
    for path in (folder / "xml").glob("*.xml"):
        scope = ElementTree.parse(path).find("compounddef")
        if scope is None:
            continue
        owner = scope.findtext("compoundname", "")
        is_class = scope.get("kind") in ("class", "struct")
        if (is_class or scope.get("kind") == "concept") and not owner.endswith("::rebind"):
            comments[owner] += words(scope)
        for member in scope.iter("memberdef"):
            name = member.findtext("name", "")
            if name.startswith("operator") and name != "operator<<":
                continue
            if not is_class:
                comments[member.findtext("qualifiedname") or name] += words(member)
            elif not (member.get("kind") == "typedef" or name in STANDARD_MEMBERS or name.startswith(("operator", "~"))
                      or name in owner.split("::")):
                comments[f"{owner}::{name}"] += words(member)
    return [f"{name} has no comment" for name, text in sorted(comments.items()) if not text.strip()]


def page_problems(folder: Path) -> Iterator[str]:
    pages = {path.name: path.read_text() for path in (folder / "html").glob("*.html")}
    anchors = {name: set(re.findall(r' (?:id|name)="([^"]+)"', text)) for name, text in pages.items()}
    for name, text in pages.items():
        if not name.startswith("page_") and re.search(r"\bdetail::", text):
            yield f"{name} shows something from dstl::detail"
        if re.search(r"ilinebr|`[^<>]*</a>", text):
            yield f"{name} shows Markdown that Doxygen did not understand"
        for target in set(re.findall(r' (?:href|src|data)="([^":]+)"', text)):
            file, _, anchor = unescape(target).partition("#")
            if not (folder / "html" / (file or name)).exists() or anchor and anchor not in anchors[file or name]:
                yield f"{name} links to {target}, which does not exist"


def problems(folder: Path) -> list[str]:
    return [*undocumented(folder), *page_problems(folder)]
