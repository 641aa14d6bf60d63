"""Checks that every kernel that host code launches has device code.

A kernel named only in the host branch of a __host__ __device__ function compiles, and fails at run
time. nvcc writes a host stub for each kernel that its device pass saw, so in such an object file the
kernels outnumber the stubs.
"""
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

KERNEL = re.compile(r"^(_ZL?\d+__device_stub_)?_ZN4dstl6detailL?\d+(?!launch_)([a-z][a-z_]*_kernel)I")


def kernels_without_code(path: Path) -> tuple[int, Counter[str]]:
    symbols = subprocess.run(["nm", "--format=just-symbols", path], capture_output=True, text=True,
                             check=True).stdout.split()
    launched, compiled = Counter[str](), Counter[str]()
    for symbol in symbols:
        if "." in symbol:  # A part that the optimiser split off.
            continue
        if match := KERNEL.match(symbol):
            (compiled if match[1] else launched)[match[2]] += 1
    return sum(launched.values()), launched - compiled


total = 0
problems = []
for path in Path(sys.argv[1]).rglob("*.cu.o"):
    count, missing = kernels_without_code(path)
    total += count
    problems += [f"{path}: {number} of {name} have no device code" for name, number in missing.items()]
print(f"{total} kernels checked")
sys.exit("\n".join(problems) or (0 if total > 0 else "no kernels found"))
