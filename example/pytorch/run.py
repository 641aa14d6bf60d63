"""Builds the extensions, checks their operators against PyTorch's own, and prints both times.

Without a GPU, it builds them for dstl's host back end, and uses CPU tensors.
"""
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent
INCLUDE = str(HERE.parents[1] / "include")
HAS_GPU = torch.cuda.is_available()
DEVICE = "cuda" if HAS_GPU else "cpu"
TYPES = (torch.float32, torch.float16, torch.bfloat16)
OURS = torch.ops.dstl_example


def build(name: str) -> None:
    if HAS_GPU:
        cpp_extension.load(f"dstl_{name}", [str(HERE / f"{name}.cu")], extra_include_paths=[INCLUDE],
                           extra_cuda_cflags=["-std=c++20", "--extended-lambda"], is_python_module=False)
    else:
        cpp_extension.load_inline(f"dstl_{name}_on_cpu", f'#include "{name}.cu"', no_implicit_headers=True,
                                  extra_include_paths=[INCLUDE, str(HERE)], is_python_module=False,
                                  extra_cflags=["-std=c++20", "-O2", "-DDSTL_BACKEND_HOST"])


def stable_top_k(x: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """torch.topk leaves the order of ties open, so the check uses a stable sort."""
    values, positions = x.sort(dim=1, descending=True, stable=True)
    return values[:, :k], positions[:, :k]


def top_p(weights: Tensor, p: float, draws: Tensor) -> Tensor:
    ordered, order = weights.float().sort(dim=1, descending=True, stable=True)
    totals = ordered.cumsum(dim=1)
    last = torch.searchsorted(totals, p * totals[:, -1:])
    drawn = torch.searchsorted(totals, draws[:, None] * totals.gather(1, last), right=True)
    return order.gather(1, drawn.minimum(last))[:, 0]


def whole_numbers(rows: int, columns: int, dtype: torch.dtype) -> Tensor:
    """Their sums are exact, and so do not depend on the order of the additions."""
    return torch.randint(0, 200, (rows, columns), device=DEVICE).to(dtype)


def layouts(dtype: torch.dtype) -> Iterator[Tensor]:
    x = whole_numbers(70, 20001, dtype)
    yield from (x, x.t(), x[3::2, 1::3], x[:1].expand(5, -1), x[:0])


def same(ours: object, theirs: object) -> None:
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)


def check(x: Tensor) -> None:
    draws = torch.rand(len(x), device=DEVICE)
    same(OURS.top_k(x, 50), stable_top_k(x, 50))
    same(OURS.top_p(x, 0.75, draws), top_p(x, 0.75, draws))
    same(OURS.unique_inverse(x), torch.unique(x, return_inverse=True))


def check_in_graph(dtype: torch.dtype) -> None:
    """Like torch.unique, unique_inverse must wait for a size, so a graph cannot capture it."""
    x = whole_numbers(4, 50000, dtype)
    draws = torch.rand(len(x), device=DEVICE)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        greatest = OURS.top_k(x, 50)
        drawn = OURS.top_p(x, 0.75, draws)
    for _ in range(2):
        x.copy_(whole_numbers(4, 50000, dtype))
        graph.replay()
        same(greatest, stable_top_k(x, 50))
        same(drawn, top_p(x, 0.75, draws))


def check_on_gpu() -> None:
    for dtype in TYPES:
        check_in_graph(dtype)
    with torch.cuda.stream(torch.cuda.Stream()):
        check(whole_numbers(70, 20001, torch.float32))
    # PyTorch's cache now takes nearly all free memory, so that only its allocator has room for a sort.
    x = whole_numbers(1024, 65536, torch.float32)
    torch.empty(torch.cuda.mem_get_info()[0] - (256 << 20), dtype=torch.uint8, device=DEVICE)
    same(OURS.unique_inverse(x), torch.unique(x, return_inverse=True))
    torch.cuda.empty_cache()


def microseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(9 if HAS_GPU else 3):
        start = time.perf_counter()
        work()
        if HAS_GPU:
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def compare(name: str, x: Tensor, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    shape = " x ".join(map(str, x.shape))
    print(f"{name:16} {shape:15} {x.dtype!s:15} {microseconds(ours):10.0f} {microseconds(theirs):10.0f}")


def print_times(dtype: torch.dtype) -> None:
    for rows, columns, k in ((2048, 131072, 50), (65536, 4096, 32), (1 << 20, 256, 8), (1024, 131072, 2048),
                             (1, 131072, 50), (64, 131072, 50)):
        x = torch.rand(rows if HAS_GPU else rows // 256 + 1, columns, device=DEVICE).to(dtype)
        compare(f"top {k}", x, partial(OURS.top_k, x, k), partial(torch.topk, x, k))
    draws = torch.rand(len(x), device=DEVICE)
    compare("top_p", x, partial(OURS.top_p, x, 0.9, draws), partial(top_p, x, 0.9, draws))
    compare("unique_inverse", x, partial(OURS.unique_inverse, x), partial(torch.unique, x, return_inverse=True))


def main() -> None:
    build("minimal")
    build("extension")
    torch.manual_seed(1)
    for x in layouts(torch.float32):
        same(torch.ops.minimal.greatest(x, 3), stable_top_k(x, 3))
    for dtype in TYPES:
        for x in layouts(dtype):
            check(x)
    if HAS_GPU:
        check_on_gpu()
    print(f"The results equal PyTorch's, on {torch.cuda.get_device_name() if HAS_GPU else 'the CPU'}.")
    print(f"{'':48} {'dstl, us':>10} {'torch, us':>10}")
    for dtype in TYPES:
        print_times(dtype)


if __name__ == "__main__":
    main()
