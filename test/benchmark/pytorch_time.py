"""Times calls through dstl::pytorch beside the plain calls, and PyTorch's medians. It needs a GPU."""
from functools import partial
from pathlib import Path

import torch
from torch.utils import benchmark, cpp_extension

HERE = Path(__file__).resolve().parent

cpp_extension.load("dstl_benchmark", [str(HERE / "pytorch.cu"), str(HERE / "main.cu")],
                   extra_include_paths=[str(HERE.parents[1] / "include")], is_python_module=False,
                   extra_cuda_cflags=["-std=c++20", "--extended-lambda", "-O3"])
for rows in (1, 64, 2048):
    torch.ops.dstl_benchmark.compare_calls(torch.rand(rows, 131072, device="cuda"))
for columns in (131072, 4096, 256):
    x = torch.rand((1 << 28) // columns, columns, device="cuda")
    seconds = benchmark.Timer("work()", globals={"work": partial(x.median, 1)}).timeit(9).median
    print(f"torch.median of {len(x)}x{columns} f32: {1e6 * seconds:.0f} us")
