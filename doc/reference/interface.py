"""Rewrites dstl's headers as a user sees them: with no `detail`, and with what a class takes from there.

It splits code by lines and braces, and so relies on clang-format's layout.
"""
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Members that are public only for the library's own use.
PROTOCOL = {"advance", "distance_from", "unwrapped", "for_each_footprint", "memory_space", "contiguous", "members",
            "cursor", "table_type", "arrays", "format", "row_array", "words", "draw", "range", "is_half_open",
            "wrapped_reference_hint", "owns_text"}
STORAGE = {"parameter_set", "tuple_leaves"}
MORE_AXES = r"requires\(Rank (>|== [23])|using \w*(row|column|depth|[xyz]{2})_type"
PUBLIC_MACROS = r"#define (DSTL_FN __host__|DSTL_VERSION)"


@dataclass
class Declaration:
    comment: str
    code: str

    def __str__(self) -> str:
        comment = re.sub(r"\. It(\n///)? differs", ".\n///\n/// It differs", self.comment)
        return comment.replace("/// ", "/// @brief ", 1) + self.code


def declarations(text: str) -> Iterator[Declaration]:
    """The declarations of one scope, each with the `///` comment before it."""
    comment, code, depth = "", "", 0
    for line in text.splitlines(keepends=True):
        bare = re.sub(r'''"(\\.|[^"\\])*"|'(\\.|[^'\\])'|//.*''', "", line).strip()
        if not code and not bare:
            if line.lstrip().startswith("///"):
                comment += line
            continue
        code += line
        depth += bare.count("{") - bare.count("}")
        if code.lstrip().startswith("#"):
            ends = not bare.endswith("\\")
        else:
            ends = depth == 0 and bool(re.fullmatch(r"(public|protected|private):|DSTL_\w+\(.*\)", bare)
                                       or bare.endswith((";", "}")) and not bare.startswith("requires"))
        if ends:
            yield Declaration(comment, code)
            comment, code, depth = "", "", 0


def without_macros(text: str) -> str:
    """Expands the macros that a header defines for itself and then undefines."""
    text = re.sub(r"/// \\cond.*?/// \\endcond\n|^ *DSTL_EITHER_SIDE *\\?\n", "", text, flags=re.S | re.M)
    text = re.sub(r"^DSTL_(?:BINARY|UNARY)_FUNCTION\((\w+), (\S+),",
                  r"/// Applies `\2`, as `std::\1` does.\n\g<0>", text, flags=re.M)
    for name in re.findall(r"#undef (DSTL_\w+)", text):
        found = re.search(rf"#define {name}\((.*?)\) *\\\n((?:.*\\\n)*.*\n)", text)
        if not found:
            continue
        text = text.replace(found[0], "")
        if name == "DSTL_FROM_SLICE":
            continue

        def expand(call: re.Match[str], parameters: str = found[1],
                   body: str = re.sub(r" *\\\n", "\n", found[2])) -> str:
            values = dict(zip(parameters.split(", "), call[1].split(", ")))
            return re.sub(r"\w+", lambda word: values.get(word[0], word[0]), textwrap.dedent(body))
        text = re.sub(rf"^ *{name}\((.*)\)\n", expand, text, flags=re.M)
    return text


def without_template(code: str) -> str:
    """What follows `template <...>` and its `requires` line."""
    code = code.lstrip()
    if not code.startswith("template"):
        return code
    return re.sub(r"^\s*requires.*\n(?: {4,}.*\n)*", "", after_brackets(code)).lstrip()


def after_brackets(text: str) -> str:
    depth = 0
    for i, letter in enumerate(text):
        depth += (letter == "<") - (letter == ">")
        if letter == ">" and depth == 0:
            return text[i + 1:]
    return text


@dataclass
class Class:
    template: str
    key: str
    name: str
    bases: str
    body: str

    @staticmethod
    def parse(code: str) -> "Class | None":
        rest = without_template(code)
        found = re.fullmatch(r"(class|struct) ([\w:]+)([^{;]*)\{(.*)\};\s*", rest, re.S)
        return Class(code[:code.index(rest)], *found.groups()) if found else None


class Interface:
    def __init__(self, headers: Iterable[Path]) -> None:
        self.texts = {path: without_macros(path.read_text()) for path in headers}
        self.hidden: dict[str, list[Class]] = {}
        self.hidden_aliases: set[str] = set()
        self.hidden_concepts: dict[str, str] = {}
        for text in self.texts.values():
            self.find_hidden(text, False)

    def find_hidden(self, text: str, is_hidden: bool) -> None:
        for each in declarations(text):
            if scope := namespace(each.code):
                self.find_hidden(scope[2], is_hidden or "detail" in scope[1])
            elif is_hidden and (found := Class.parse(each.code)):
                self.hidden.setdefault(found.name, []).append(found)
            elif is_hidden and (alias := re.match(r"using (\w+) =", without_template(each.code))):
                self.hidden_aliases.add(alias[1])
            elif is_hidden and (concept := re.match(r"concept (\w+)", without_template(each.code))):
                self.hidden_concepts[concept[1]] = " ".join(each.comment.replace("///", "").split())

    def names_hidden_type(self, code: str) -> bool:
        return "typename " in code or any(name in self.hidden or name in self.hidden_aliases
                                          for name in re.findall(r"(?<!std::)\b\w+(?=<)", code))

    def members(self, owner: Class, shown_as: str, constructors: bool = True) -> list[Declaration]:
        """The public members of a class, then those of its hidden bases that it does not replace."""
        own, is_public = [], owner.key == "struct"
        for each in declarations(owner.body):
            if label := re.fullmatch(r"\s*(public|protected|private):\s*", each.code):
                is_public = label[1] == "public"
            elif forwarded := re.match(r"\s*DSTL_FROM_SLICE\((.*)\)", each.code):
                own += [member for member in self.members(self.hidden["basic_slice"][0], "slice")
                        if name_of(member.code) == forwarded[1]]
            elif is_public and not is_plumbing(each.code) and (constructors or name_of(each.code) != owner.name):
                code = re.sub(rf"\b(Derived|{owner.name})\b(?!<)", shown_as, each.code)
                if (alias := re.match(r"(\s*using \w+ =)(.*)", code, re.S)) and self.names_hidden_type(alias[2]):
                    code = f"{alias[1]} unspecified;\n"
                own.append(Declaration(each.comment, code))
        names = {name_of(each.code) for each in own} - {shown_as, "swap"}
        for base in re.findall(r"\w+", owner.bases):
            is_base = re.search(rf"(: |public |distribution<)(detail::)?{base}\b", owner.bases)
            if is_base and base in self.hidden and base not in STORAGE:
                for hidden in self.hidden[base]:
                    for member in self.members(hidden, shown_as, "using base::base" in owner.body):
                        if name_of(member.code) not in names:
                            own.append(member)
                    names |= {name_of(member.code) for member in own} - {shown_as}
        return own

    def as_class(self, comment: str, template: str, key: str, name: str, owner: Class) -> str:
        public_bases = "" if "detail::" in owner.bases or owner.name != name else re.sub(r"^<.*>", "", owner.bases)
        has_one_axis = "T, 1, dense" in owner.bases
        members = "".join(str(each) for each in self.members(owner, name)
                          if not (has_one_axis and re.search(MORE_AXES, each.code)))
        return str(Declaration(comment, f"{template}{key} {name}{public_bases} {{\n public:\n{members}}};\n"))

    def scope(self, text: str, topic: str) -> str:
        shown, of_branches = "", ""
        announced: dict[str, tuple[str, str]] = {}
        for each in declarations(text):
            if inner := namespace(each.code):
                name = re.sub(r"(::inline )?DSTL_PER_\w+|conversions", "", inner[1])
                if not re.search(r"\b(detail|parameter|std)\b", name):
                    body = self.scope(inner[2], topic)
                    shown += str(Declaration(each.comment, f"namespace {name} {{\n{body}}}\n")) if name else body
            elif each.code.startswith(("#if", "#el", "#endif")):
                shown += each.code
                if not each.code.startswith("#el"):  # A comment before `#if` is for each branch.
                    of_branches = each.comment
            elif forward := re.fullmatch(r"(.*)(?:class|struct) (\w+);\s*", each.code, re.S):
                if each.comment:  # The definition is a specialisation, with other parameters.
                    announced[forward[2]] = each.comment, forward[1]
            elif public := self.public_form(Declaration(each.comment or of_branches, each.code), announced, topic):
                shown += f"/** @addtogroup {topic}\n @{{ */\n{public}/** @}} */\n"
        return shown

    def public_form(self, declared: Declaration, announced: dict[str, tuple[str, str]],
                    topic: str) -> Declaration | str | None:
        rest = without_template(declared.code)
        comment, template = declared.comment, declared.code[:declared.code.index(rest)]
        if found := Class.parse(declared.code):
            if found.name in announced:
                return self.as_class(*announced[found.name], found.key, found.name, found)
            is_specialisation = "::" in found.name or found.bases.startswith("<")
            return None if is_specialisation else self.as_class(comment, template, found.key, found.name, found)
        if (alias := re.match(r"using (\w+) =\s+detail::(\w+)<", rest)) and alias[2] in self.hidden:
            return self.as_class(comment, template, "class", alias[1], self.hidden[alias[2]][0])
        if function := re.fullmatch(r"(?:DSTL_CONSTANT|inline constexpr)\s+detail::.*\s(\w+)\{\};\s*", rest, re.S):
            if comment and topic == "projections":
                comment += f"///\n/// See dstl::{function[1]}.\n"
            return Declaration(comment, f"{template}constexpr function_object {function[1]};\n")
        is_unshown = re.match(r"#|extern|using (namespace|conversions)|(\w+)\(.*\) -> \2<", rest)
        return None if is_unshown and not re.match(PUBLIC_MACROS, rest) else declared

    def header(self, path: Path, topic: str) -> str:
        text = self.scope(self.texts[path], topic)
        for pattern, replacement in [(r",\s+class Device = (detail::)?device_executor", ""),
                                     (r"\bdetail::index\b|(?<=[ (<])index(?= \w+[,)]|>)", "std::ptrdiff_t"),
                                     (r"(::)?(dstl::)?detail::", ""), (r"DSTL_CONSTANT", "constexpr"),
                                     (r"basic_slice(<[^()]*?>(?=\s+\w+\())?", "slice"),
                                     (r"noexcept\(!base::\w+\)", ""), (r"bulk_executor", "on_stream"),
                                     (r"\[\[\w+\]\] |__device__ (?!$)|(?<!define )(?<!`)DSTL_FN ", ""),
                                     (r"explicit\(.*?\)|^ *requires.*sizeof\.\.\..*\n", ""),  # Doxygen misreads them.
                                     (r"/\*(\w+)\*/", r"\1"), (r"  // .*", "")]:
            text = re.sub(pattern, replacement, text, flags=re.M)
        return text


def namespace(code: str) -> re.Match[str] | None:
    return re.fullmatch(r"(?:inline )?namespace ([\w: ]+) \{\n(.*)\}[^}]*", code, re.S)


def name_of(code: str) -> str | None:
    head = re.sub(r"\[\[\w+\]\]|explicit\(.*?\)|decltype\(auto\)", "", without_template(code))
    found = re.search(r"operator(\(\)|[^(]+)(?=\()|\w+(?=\s*[(=;{\[])", head)
    return found[0] if found else None


def is_plumbing(code: str) -> bool:
    rest = without_template(code)
    return bool(name_of(code) in PROTOCOL or "trusted_strides /*" in code
                or re.match(r"using (typename )?\w+::|static_assert|#undef|friend \w[\w:]*;", rest))
