"""Stops a program in gdb, and compares what the printers show with its source's `gdb:` comments.

    python3 test/debugger/check.py GDB COMMAND SOURCE PROGRAM
"""
import re
import subprocess
import sys
from pathlib import Path

gdb, print_command, source, program = sys.argv[1:]
cases = re.findall(r"// gdb: (.+) => (.+)", re.sub(r"\n *// gdb\+", "", Path(source).read_text()))
commands = [f"source {Path(__file__).parents[2] / 'doc/gdb/dstl_gdb.py'}", "set print elements unlimited",
            "break stop_here", "run", "up 2", *(f"{print_command} {expression}" for expression, _ in cases)]
session = subprocess.run([gdb, "--batch", "--nx", *(f"--ex={command}" for command in commands), program],
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
shown = re.findall(r"^\$\d+ = (.*)", session.stdout, re.M)
if not cases or len(shown) != len(cases):
    sys.exit(f"gdb printed {len(shown)} of {len(cases)} values:\n{session.stdout}")
sys.exit("\n".join(f"{expression} is shown as\n  {actual}\nand not as\n  {expected}"
                   for (expression, expected), actual in zip(cases, shown) if actual != expected) or 0)
