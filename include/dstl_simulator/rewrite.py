"""Compiles a CUDA file with an ordinary C++ compiler: `rewrite.py COMPILER ARGUMENT...`

`dstl_simulate` puts this script in front of each compile command. It runs the preprocessor, translates CUDA's syntax
in the output, and compiles that. Macros and headers have been expanded by then, and the preprocessor's line markers
keep each file's name and line numbers. runtime/launch.hpp describes what the syntax becomes.
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SIMULATOR = "::dstl::detail::simulator::"
# A line that the preprocessor left, and each kind of literal. Nothing inside these is syntax.
OPAQUE = (r'''^\#[^\n]*|(?<!\w)(?:u8|[uUL])?R"(?P<delimiter>[^\s(]*)\((?s:.*?)\)(?P=delimiter)"'''
          r'''|"(?:\\.|[^"\\\n])*"|(?<!\w)\d[\w.]*(?:'\w[\w.]*)+|'(?:\\.|[^'\\\n])+\'''')
CUDA_SYNTAX = re.compile(rf"{OPAQUE}|\boperator\s*<<|(?P<word><<\s*<|\b__(?:global|device|shared|constant|managed"
                         r"|noinline)__\b)", re.M)
TOKEN = re.compile(rf"{OPAQUE}|\w+|\S", re.M)
LINE_MARKER = re.compile(r'\n# (\d+) ("(?:\\.|[^"\\])*")([ \d]*)')
CLOSERS = {"(": ")", "[": "]", "{": "}"}
ATTRIBUTES = {"__attribute__", "alignas", "decltype", "__typeof__"}
# The part of a declaration that may stand before `__shared__`.
SPECIFIERS = re.compile(r"(?:(?:\b\w+\b|::|\*|<[^;{}<>]*>|alignas\s*\((?:[^()]|\([^()]*\))*\)"
                        r"|__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\))\s*|^#[^\n]*\n\s*)+\Z", re.M)
UNKNOWN_NAME = re.compile(r"^(.*?:\d+):\d+: .*error: (?:.*(?:undeclared identifier|unknown type name|no arguments to) "
                          r"\W|\W(?=\w+\W (?:was not declared|has not been declared|does not name a type)))"
                          r"(cuda[A-Z]\w*|__[a-z]\w*)", re.M)

ALIGNED_COPY = re.compile(rb"call void @llvm.memcpy[\w.]*\((ptr) align (?:16|32|64|128) ([%@][\w.]+), "
                          rb"(ptr) align (?:16|32|64|128) ([%@][\w.]+), i64 16, i1 false\)(, !dbg !\d+)?.*")
LOAD_AND_STORE = (rb"%copied.# = load <4 x i32>, \3 \4, align 16\5" b"\n"
                  rb"  store <4 x i32> %copied.#, \1 \2, align 16\5")

Token = re.Match[str]


class Rewriter:
    """Collects replacements for parts of the text. Each keeps the line breaks of the part that it replaces."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.edits: list[tuple[int, int, str]] = []

    def tokens(self, start: int) -> Iterator[Token]:
        return (token for token in TOKEN.finditer(self.text, start) if not token[0].startswith("#"))

    def outer_tokens(self, start: int) -> Iterator[Token]:
        """Yields the tokens from `start` on, without what is inside brackets."""
        depth = 0
        for token in self.tokens(start):
            depth -= token[0] in CLOSERS.values()
            if depth <= 0:
                yield token
            depth += token[0] in CLOSERS

    def end_of_group(self, opening: int) -> int:
        """Returns the position after the bracket that matches the one at `opening`."""
        return next((token.end() for token in self.outer_tokens(opening) if token.start() > opening), len(self.text))

    def place_of(self, position: int) -> tuple[int, str, str]:
        """Returns the line, the quoted file name and the system header flag at a position."""
        start = position
        while not (marker := LINE_MARKER.match(self.text, start := max(self.text.rfind("\n# ", 0, start), 0))):
            if start == 0:
                return 1, '""', ""
        return int(marker[1]) + self.text.count("\n", marker.end(), position) - 1, marker[2], " 3" * ("3" in marker[3])

    def marker_for(self, position: int) -> str:
        return "\n# {} {}{}\n".format(*self.place_of(position))

    def replace(self, start: int, end: int, text: str = "") -> None:
        """Replaces a part. Spaces fill any room that is left, so that columns stay as they were."""
        old = self.text[start:end]
        self.edits.append((start, end, text + self.marker_for(end) if "\n" in old else text.ljust(len(old))))

    def insert(self, position: int, text: str) -> None:
        self.edits.append((position, position, text))

    def launch(self, opening: Token) -> None:
        for token in self.outer_tokens(opening.end()):
            if closing := re.compile(r">\s*>\s*>\s*(?=\()").match(self.text, token.start()):
                end = self.end_of_group(closing.end())
                shape = self.text[opening.end():closing.start()]
                if "\n" in self.text[opening.start():end]:
                    shape = self.marker_for(opening.end()) + shape + self.marker_for(end)
                self.replace(opening.start(), closing.end())
                self.insert(end, f", {SIMULATOR}launch_prepared({shape})")
                return
            if token[0] == ";":
                return

    def kernel(self, word: Token) -> None:
        self.replace(*word.span())
        if re.search(r"[/\"]dstl/primitive/", self.place_of(word.start())[1]):  # dstl launches these without <<<>>>.
            return
        body = next((token for token in self.outer_tokens(word.end()) if token[0] in ";{"), None)
        if body and body[0] == "{":
            head = self.text[word.end():body.start()]
            references = "".join(f", &{name}" for name in re.findall(r"&\s*(?:__restrict__\s+)?(\w+)\s*[,)]", head))
            self.insert(body.start(), f"{{ {SIMULATOR}enter_kernel(__func__, [={references}]() mutable ")
            self.insert(self.end_of_group(body.start()), "); }")

    def declares_variable(self, start: int) -> bool:
        """Returns whether the declaration that continues at `start` is of a variable, and not of a function."""
        previous = ""
        for token in self.outer_tokens(start):
            if token[0] == "operator" or token[0] == "(" and previous not in ATTRIBUTES:
                return False
            if token[0] in ";={" or token[0] == "[" and not self.text.startswith("[[", token.start()):
                return previous not in ("", "mutable")
            previous = token[0]
        return False

    def variable(self, word: Token) -> None:
        """Tags a variable's symbol, so that the checks can tell which memory it is in.

        The alignment keeps such variables apart, so that an index past one does not reach the next.
        """
        following = self.text[word.end():word.end() + 40].split(maxsplit=1)
        is_redundant = word[0] == "__device__" and following[:1] in (["__constant__"], ["__managed__"])
        is_tagged = not is_redundant and self.declares_variable(word.end())
        self.replace(*word.span(),
                     f'__attribute__((used, aligned(16384), abi_tag("dstl_{word[0].strip("_")}")))' * is_tagged)

    def shared(self, word: Token) -> None:
        """Rewrites a declaration of shared memory as a reference to guarded storage."""
        before = SPECIFIERS.search(self.text, max(word.start() - 200, 0), word.start())
        start = before.start() if before else word.start()
        names: list[Token] = []
        kept: list[str] = []
        name, angles, is_extern, skipped_to, end = word, 0, False, start, start
        for token in self.outer_tokens(start):
            end = token.end()
            angles += (token[0] == "<") - (token[0] == ">")
            is_extern |= token[0] == "extern"
            if token[0] in ("__attribute__", "alignas"):  # All shared arrays get the widest alignment.
                kept.append(self.text[skipped_to:token.start()] + " ")
                skipped_to = self.end_of_group(next(self.tokens(end)).start())
            elif token[0] in ("extern", "static", "__shared__", "__device__"):
                kept.append(self.text[skipped_to:token.start()] + " ")
                skipped_to = end
            elif token[0] == ";" or token[0] == "," and angles == 0:
                names.append(name)
            elif token[0].isidentifier() and angles == 0:
                name = token
                if next(self.tokens(end))[0] in ("[", ",", ";", "__attribute__"):
                    kept.append(self.text[skipped_to:token.start()] + "dstl_type_of_")
                    skipped_to = token.start()
            if token[0] == ";":
                break
        text = "typedef " + "".join(kept) + self.text[skipped_to:end]
        for each in (name[0] for name in names):
            if not is_extern:
                text += (f' alignas(128) __attribute__((used, abi_tag("dstl_shared"))) static {SIMULATOR}'
                         f"guarded<dstl_type_of_{each}> dstl_guarded_{each};")
            memory = f"{SIMULATOR}dynamic_shared_array()" if is_extern else f"dstl_guarded_{each}.value"
            text += f' __attribute__((unused, abi_tag("dstl_reference"))) static dstl_type_of_{each}& {each} = {memory};'
        if self.edits and start <= self.edits[-1][0] < word.start():
            self.edits.pop()  # That was for the `__device__` before this word.
        self.replace(start, end, text)

    def run(self) -> str:
        for found in CUDA_SYNTAX.finditer(self.text):
            word = found["word"]
            if word == "__global__":
                self.kernel(found)
            elif word == "__shared__":
                self.shared(found)
            elif word == "__noinline__":
                if self.text[found.start() - 1] != "(":  # The standard library uses the word inside attributes.
                    self.replace(*found.span(), "__attribute__((noinline))")
            elif word and word.startswith("__"):
                if not self.edits or not self.edits[-1][0] < found.start() < self.edits[-1][1]:
                    self.variable(found)
            elif word:
                self.launch(found)
        pieces, done = [], 0
        for start, end, text in sorted(self.edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], text]
            done = end
        return "".join([*pieces, self.text[done:]])


def without(arguments: list[str], with_value: tuple[str, ...], alone: tuple[str, ...] = ()) -> list[str]:
    """Removes the options that take the next argument as their value, and those that start with one of `alone`."""
    return [argument for previous, argument in zip(["", *arguments], arguments)
            if argument not in with_value and previous not in with_value and not argument.startswith(alone)]


def compile_file(options: list[str], source: Path, output: str) -> subprocess.CompletedProcess[str]:
    """Compiles a file and deletes it.

    clang copies a `float4` with memcpy, which hides its alignment from the checks. So with clang's checking options,
    this stops at the intermediate code, and turns each such copy into one load and one store, as a GPU makes them.
    """
    has_two_steps = "-tsan-distinguish-volatile" in options and source.suffix == ".ii"
    code = source.with_suffix(".ll")
    goal = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", str(code)] if has_two_steps else ["-c", "-o", output]
    compiled = subprocess.run([*options, *goal, source], stderr=subprocess.PIPE, text=True, errors="replace")
    source.unlink()
    if not has_two_steps or compiled.returncode != 0:
        return compiled
    sys.stderr.write(compiled.stderr)
    code.write_bytes(ALIGNED_COPY.sub(lambda copy: copy.expand(LOAD_AND_STORE.replace(b"#", b"%d" % copy.start())),
                                      code.read_bytes()))
    return compile_file([*options, "-Wno-unused-command-line-argument"], code, output)


def main(command: list[str]) -> int:
    source, output = (command[command.index(option) + 1] for option in ("-c", "-o"))
    if not source.endswith(".cu"):
        return subprocess.run(command).returncode
    options = without(command, ("-c", "-o", "-x"))
    expanded = subprocess.run([*options, "-DDSTL_REWRITTEN", "-include", "cuda_runtime.h", "-E", "-x", "c++", source],
                              stdout=subprocess.PIPE)
    if expanded.returncode != 0:
        return expanded.returncode
    rewritten = Path(output + ".ii")
    # Latin-1 gives each byte back unchanged, whatever the file's encoding.
    rewritten.write_bytes(Rewriter(expanded.stdout.decode("latin-1")).run().encode("latin-1"))
    options = without(options, ("-MT", "-MF", "-include", "-isystem", "-idirafter"), ("-MD", "-MMD", "-I", "-D", "-U"))
    compiled = compile_file(options, rewritten, output)
    for place, name in dict.fromkeys(UNKNOWN_NAME.findall(compiled.stderr)):
        print(f"{place}: error: dstl's simulator does not have {name}", file=sys.stderr)
    sys.stderr.write(compiled.stderr)
    return compiled.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
