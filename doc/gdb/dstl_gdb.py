"""gdb pretty-printers that show the elements of dstl's containers, slices, views and proxies.

Load them with `source dstl_gdb.py`. `print` only reads memory, so it works on a core file and never
runs the program. `dstl-print` also shows elements in GPU memory, by making the program copy them.
"""
from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterator

import gdb
import gdb.printing

Children = Iterator[tuple[str, object]]

GPU_MEMORY = " in GPU memory"
MOST_BYTES = 32768  # The most to read at once. It must not exceed gdb's `max-value-size`.


def uses_cuda() -> bool:
    """Returns whether the program uses CUDA.

    If it does, device memory must not be read directly, because it may appear to hold zeros.
    """
    try:
        gdb.execute("info address cudaMalloc", to_string=True)
    except gdb.error:
        return False
    return True


class PrintFromGpu(gdb.Command):
    """Like `print`, but also shows elements in GPU memory: dstl-print EXPRESSION

The command makes the stopped program call cudaMemcpy, which first waits for the default stream."""

    is_running = False

    def invoke(self, expression: str, from_tty: bool) -> None:
        PrintFromGpu.is_running = uses_cuda()
        try:
            gdb.execute(f"print {expression}", from_tty)
        except gdb.error as error:
            raise gdb.GdbError(error) from None
        finally:
            PrintFromGpu.is_running = False


def copied_from_gpu(address: int, size: int) -> memoryview:
    """Makes the program copy `size` bytes from the GPU, and returns them."""
    copy = int(gdb.parse_and_eval(f"((void* (*)(unsigned long)) malloc)({size})"))
    try:
        memcpy_default = 4
        error = int(gdb.parse_and_eval("((int (*)(long, long, unsigned long, int)) cudaMemcpy)"
                                       f"({copy}, {address}, {size}, {memcpy_default})"))
        if error:
            raise gdb.MemoryError(f"cudaMemcpy from {address:#x} gave error {error}")
        return gdb.selected_inferior().read_memory(copy, size)
    finally:
        gdb.parse_and_eval(f"((void (*)(long)) free)({copy})")


def read(first: gdb.Value, count: int) -> gdb.Value:
    """Returns the `count` elements at the pointer `first`, as an array."""
    array_type = plain(first.type).target().array(count - 1)
    if PrintFromGpu.is_running:
        return gdb.Value(copied_from_gpu(int(first), array_type.sizeof), array_type)
    return first.cast(array_type.pointer()).dereference()


def each(first: gdb.Value, count: int) -> Iterator[gdb.Value]:
    """Yields the `count` elements at the pointer `first`, reading them in chunks."""
    most = max(1, MOST_BYTES // plain(first.type).target().sizeof)
    for done in range(0, count, most):
        piece = read(first + done, min(most, count - done))
        yield from (piece[i] for i in range(min(most, count - done)))


def at(address: gdb.Value) -> gdb.Value:
    """Returns the element at `address`, copying it from the GPU under `dstl-print`."""
    return read(address, 1)[0] if PrintFromGpu.is_running else address.dereference()


def plain(type_: gdb.Type) -> gdb.Type:
    return type_.strip_typedefs().unqualified()


def base_of(type_: gdb.Type) -> gdb.Type:
    return next(field.type for field in plain(type_).fields() if field.is_base_class)


def is_host_space(space: gdb.Value) -> bool:
    return str(space).endswith("raw")


def is_host_memory(buffer: gdb.Value) -> bool:
    return plain(buffer["allocator_"].type).name.startswith(
        ("std::allocator<", "std::pmr::", "dstl::pinned_allocator<"))


def numbers(per_axis: gdb.Value) -> list[int]:
    values = per_axis["values"]
    return [int(values[axis]) for axis in range(values.type.range()[1] + 1)]


def add_bytes(pointer: gdb.Value, count: int) -> gdb.Value:
    return gdb.Value(int(pointer) + count).cast(pointer.type)


def row_major(extents: list[int], size: int, pitch: int | None = None) -> list[int]:
    """Returns row-major strides for elements of `size` bytes, with rows `pitch` bytes apart."""
    pitch = extents[-1] * size if pitch is None else pitch
    return [pitch * math.prod(extents[axis + 1:-1]) for axis in range(len(extents) - 1)] + [size]


class Text:
    def __init__(self, text: object) -> None:
        self.text = text

    def to_string(self) -> object:
        return self.text


class Elements(Text):
    """Prints a title, followed by the (name, value) pairs that `children()` yields.

    gdb stops asking for pairs when it reaches its `print elements` limit.
    """

    def __init__(self, title: str, children: Callable[[], Children], hint: str | None = None) -> None:
        super().__init__(title)
        self.children = children
        self.display_hint = lambda: hint


def unless_on_gpu(title: str, is_readable: bool, make: Callable[[], Text]) -> Text:
    """Returns the printer `make()`, or only a title if the elements cannot be read."""
    return make() if is_readable or PrintFromGpu.is_running or not uses_cuda() else Text(title + GPU_MEMORY)


def grid(kind: str, data: gdb.Value, extents: list[int], strides: list[int], is_readable: bool,
         tables: list[gdb.Value] | None = None) -> Text:
    """Returns a printer for a multidimensional array whose strides are in bytes.

    If an axis has an entry in `tables`, index `i` on that axis refers to position `table[i]`.
    """

    def children() -> Children:
        for element in range(math.prod(extents)):
            position = [element // step % extent for step, extent in zip(row_major(extents, 1), extents)]
            places = [int(at(table + i)) if table else i for i, table in zip(position, tables or itertools.repeat(None))]
            offset = sum(place * stride for place, stride in zip(places, strides))
            yield f"[{','.join(map(str, position))}]", at(add_bytes(data, offset))

    title = f"dstl::{kind} of {'x'.join(map(str, extents))}"
    return unless_on_gpu(title, is_readable, lambda: Elements(title, children, "array" if len(extents) == 1 else None))


def container(kind: str, value: gdb.Value, extents: list[int], row_alignment: int = 1) -> Text:
    memory = value["memory_"]
    size = plain(memory["data_"].type).target().sizeof
    pitch = -(-extents[-1] * size // row_alignment) * row_alignment
    return grid(kind, memory["data_"], extents, row_major(extents, size, pitch), is_host_memory(memory))


def vector(value: gdb.Value) -> Text:
    return container("vector", value, [int(value["size_"])])


def bounded(kind: str, data: gdb.Value, capacity: int, size: gdb.Value) -> Text:
    """Returns a printer for elements whose number is in device memory, at the pointer `size`."""

    def elements() -> Text:
        count = min(int(at(size)), capacity) if size else 0
        return grid(kind, data, [count], [plain(data.type).target().sizeof], False)

    return unless_on_gpu(f"dstl::{kind} with room for {capacity}", False, elements)


def bounded_vector(value: gdb.Value) -> Text:
    room = value["room_"]
    return bounded("bounded_vector", room["memory_"]["data_"], int(room["size_"]), value["size_"]["memory_"]["data_"])


def bounded_view(value: gdb.Value) -> Text:
    target = value["target_"]
    return bounded("bounded_view", target["places"], int(target["parts"]["room"]), target["counts"])


def array(value: gdb.Value) -> Text:
    return container("array", value, [int(value["memory_"]["size_"])])


def tensor(value: gdb.Value) -> Text:
    extents = numbers(value["extents_"])
    allocator, row_alignment = value["memory_"]["allocator_"], 1
    if base_of(value.type).template_argument(3).name == "dstl::pitched":
        # g++ omits pitch_allocator's row_alignment from the debug information.
        is_ours = plain(allocator.type).name.startswith("dstl::pitch_allocator<")
        row_alignment = 512 if is_ours else int(allocator["row_alignment"])
    return container({2: "matrix", 3: "cube"}.get(len(extents), "tensor"), value, extents, row_alignment)


def basic_slice(value: gdb.Value, is_in_kernel: bool = False) -> Text:
    data, extents = value["data_"], numbers(value["extents_"])
    has_strides = "per_axis<" in plain(value["strides_"].type).name
    strides = numbers(value["strides_"]) if has_strides else row_major(extents, plain(data.type).target().sizeof)
    space = "view" if is_in_kernel else str(plain(value.type).template_argument(3)).rpartition(":")[2]
    return grid({"raw": "host_slice", "view": "view"}.get(space, "slice"), data, extents, strides,
                space == "raw" or is_in_kernel)


def selection(value: gdb.Value) -> Text:
    first, extents = value["first_"], numbers(value["extents_"])
    tables = [first["map_"]["tables"][axis] for axis in range(len(extents))]
    return grid("selection", first["origin_"], extents, numbers(first["map_"]["grid"]["strides"]),
                is_host_space(plain(value.type).template_argument(2)), tables)


def host_copy(value: gdb.Value) -> Text:
    copy, extents = value["copy_"], numbers(value["shape_"])
    data = copy["first_"] if "::no_copy<" in plain(copy.type).name else copy["copy_"]["data_"]
    return grid("host_slice", data, extents, row_major(extents, plain(data.type).target().sizeof), True)


def proxy(value: gdb.Value) -> Text:
    return unless_on_gpu("an element", False, lambda: Text(at(value["address_"])))


def pointer(value: gdb.Value) -> Text:
    return Text(f"dstl::device_ptr to {int(value['address_']):#x}")


def letters(kind: str, data: gdb.Value, size: int) -> Text:
    def text() -> object:
        return read(data, size) if PrintFromGpu.is_running else data.lazy_string(length=size)

    return unless_on_gpu(f"dstl::{kind} of {size}", size == 0, lambda: Text(text() if size else '""'))


def string_view(value: gdb.Value) -> Text:
    return letters("string_view", value["data_"], int(value["size_"]))


def string(value: gdb.Value) -> Text:
    return letters("string", value["letters_"]["memory_"]["data_"], int(value["letters_"]["size_"]))


def ragged(kind: str, values: gdb.Value, offsets: gdb.Value, rows: int, is_readable: bool) -> Text:
    def children() -> Children:
        for row in range(rows):
            begin, end = map(int, each(offsets + row, 2))
            yield f"[{row}]", read(values + begin, end - begin) if end > begin else "{}"

    title = f"dstl::{kind} of {rows}"
    return unless_on_gpu(title, is_readable, lambda: Elements(title, children, "array"))


def ragged_vector(value: gdb.Value) -> Text:
    values, offsets = value["values_"]["memory_"], value["offsets_"]
    rows = max(int(offsets["size_"]) - 1, 0)
    return ragged("ragged_vector", values["data_"], offsets["memory_"]["data_"], rows, is_host_memory(values))


def ragged_view(value: gdb.Value) -> Text:
    first = value["first_"]
    rows = int(value["last_"]["offsets_"] - first["offsets_"])
    return ragged("ragged_view", first["values_"]["address_"], first["offsets_"], rows, False)


def is_packed(slot_type: gdb.Type) -> bool:
    return slot_type.name.startswith("dstl::detail::packed_slot<")


def full_slots(slots: gdb.Value, count: int) -> Iterator[gdb.Value]:
    """Yields the occupied slots, following the rules in primitive/hash_table/slots.hpp."""
    slot_type = plain(plain(slots.type).target())
    if not is_packed(slot_type):
        return (slot for slot in each(slots, count) if int(slot["tag"]) < 1 << 30)
    keys = 1 << 8 * slots.dereference()["key"].type.sizeof
    marks = 3 if slot_type.sizeof > 8 else 2
    return (slot for i, slot in enumerate(each(slots - marks, marks + count), -marks)
            if (int(slot["key"]) % keys >= keys - marks) == (i < 0))


def table(value: gdb.Value, slots: gdb.Value, count: int) -> Text:
    name = plain(value.type).name.partition("<")[0]
    is_map = "map" in name

    def children() -> Children:
        for slot in full_slots(slots, count) if count else ():
            yield "key", slot["key"]
            if is_map:
                yield "value", slot["value"]

    return unless_on_gpu(name, False, lambda: Elements(name, children, "map" if is_map else "array"))


def table_view(value: gdb.Value) -> Text:
    return table(value, value["table_"]["slots"], int(value["table_"]["slot_count"]))


def hash_container(value: gdb.Value) -> Text:
    """Prints a map or set. Its slots end its allocation, as in container/hash/storage.hpp."""
    storage = value["storage_"]
    units, count = storage["memory_"], int(storage["slot_count_"])
    slot_pointer = plain(plain(storage.type).template_argument(0)["slots"].type)
    slot_units = -(-count * slot_pointer.target().sizeof // plain(units["data_"].type).target().sizeof)
    return table(value, (units["data_"] + (int(units["size_"]) - slot_units)).cast(slot_pointer), count)


def elements_of(column: gdb.Value) -> Iterator[gdb.Value]:
    return each(column["memory_"]["data_"], int(column["size_"]))


def sorted_entries(value: gdb.Value, keys: Iterator[gdb.Value], values: Callable[[], Iterator[gdb.Value]]) -> Text:
    name = plain(value.type).name.partition("<")[0]
    is_map = "map" in name

    def children() -> Children:
        rest = values() if is_map else None
        for key in keys:
            yield "key", key
            if rest:
                yield "value", next(rest)

    return unless_on_gpu(name, False, lambda: Elements(name, children, "map" if is_map else "array"))


def flat_container(value: gdb.Value) -> Text:
    columns = value["columns_"]
    return sorted_entries(value, elements_of(columns["keys"]), lambda: elements_of(columns["values"]))


def flat_view(value: gdb.Value) -> Text:
    size = int(value["sorted_"]["size"])
    return sorted_entries(value, each(value["sorted_"]["data"], size), lambda: each(value["values_"], size))


def bits(kind: str, blocks: gdb.Value, size: int) -> Text:
    """Returns a printer that lists the positions of the set bits."""

    def children() -> Children:
        for number, block in enumerate(map(int, each(blocks, -(-size // 64)))):
            yield from (("bit", 64 * number + bit) for bit in range(block.bit_length()) if block >> bit & 1)

    title = f"dstl::{kind} of {size}"
    return unless_on_gpu(title, False, lambda: Elements(title, children, "array"))


def dynamic_bitset(value: gdb.Value) -> Text:
    return bits("dynamic_bitset", value["blocks_"]["memory_"]["data_"], int(value["size_"]))


def leaves(members: gdb.Value) -> list[gdb.Value]:
    """Returns the members of a `tuple_leaves`."""
    return [members.cast(field.type)["value"] for field in plain(members.type).fields() if field.is_base_class]


def in_columns(kind: str, columns: list[gdb.Value], size: int) -> Text:
    def children() -> Children:
        for number, column in enumerate(columns if size else ()):
            yield f"column {number}", read(column, min(size, MOST_BYTES // plain(column.type).target().sizeof))

    title = f"dstl::{kind} of {size}"
    return unless_on_gpu(title, False, lambda: Elements(title, children))


def soa_vector(value: gdb.Value) -> Text:
    columns = leaves(value["columns_"])
    return in_columns("soa_vector", [column["memory_"]["data_"] for column in columns], int(columns[0]["size_"]))


def soa_view(value: gdb.Value) -> Text:
    columns = value["columns_"]
    return in_columns("soa_view", leaves(columns.cast(base_of(columns.type))), int(value["size_"]))


def sparse(value: gdb.Value, rows: gdb.Value, columns: gdb.Value, values: gdb.Value) -> Text:
    form = str(plain(value.type).template_argument(0)).rpartition(":")[2]
    arrays = [("row_offsets" if form == "csr" else "row_indices", rows), ("column_indices", columns), ("values", values)]
    return Elements(f"dstl {form} matrix of {'x'.join(map(str, numbers(value['extents_'])))}", lambda: iter(arrays))


def sparse_matrix(value: gdb.Value) -> Text:
    return sparse(value, *(value["entries_"][name] for name in ("rows", "columns", "values")))


def sparse_view(value: gdb.Value) -> Text:
    return sparse(value, value["rows_"], value["columns_"], value["values_"])


PRINTERS: dict[str, Callable[[gdb.Value], Text]] = {
    "dstl::vector": vector,
    "dstl::bounded_vector": bounded_vector,
    "dstl::bounded_view": bounded_view,
    "dstl::array": array,
    "dstl::inline_array": lambda value: Text(value["elements"] if plain(value.type).template_argument(1) else "{}"),
    "dstl::tensor": tensor,
    "dstl::detail::basic_slice": basic_slice,
    # Inside a kernel, cuda-gdb reports type names without their namespace.
    "basic_slice": lambda value: basic_slice(value, True),
    "dstl::detail::accessed": host_copy,
    "dstl::detail::selection": selection,
    "dstl::device_reference": proxy,
    "dstl::device_ptr": pointer,
    "dstl::string_view": string_view,
    "dstl::ragged_vector": ragged_vector,
    "dstl::ragged_view": ragged_view,
    "dstl::unordered_map": hash_container,
    "dstl::unordered_set": hash_container,
    "dstl::map_view": table_view,
    "dstl::set_view": table_view,
    "dstl::flat_map": flat_container,
    "dstl::flat_set": flat_container,
    "dstl::flat_map_view": flat_view,
    "dstl::flat_set_view": flat_view,
    "dstl::basic_string": string,
    "dstl::basic_soa_vector": soa_vector,
    "dstl::soa_view": soa_view,
    "dstl::dynamic_bitset": dynamic_bitset,
    "dstl::detail::basic_bitset_view": lambda value: bits("bitset_view", value["blocks_"], int(value["size_"])),
    "dstl::detail::sparse_matrix": sparse_matrix,
    "dstl::detail::basic_sparse_view": sparse_view,
}


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Text | None:
        if value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        name = plain(value.type).tag or ""
        template, bracket, _ = name.partition("<")
        template = re.sub(r"::with(out)?_kernels", "", template)
        is_member_type = bracket and not name.endswith(">")
        return None if is_member_type or template not in PRINTERS else PRINTERS[template](value)


gdb.printing.register_pretty_printer(None, Printers("dstl"), replace=True)
PrintFromGpu("dstl-print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
