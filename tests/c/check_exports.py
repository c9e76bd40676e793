#!/usr/bin/python3
"""Checks that a library exports exactly the functions that these C headers declare.

Usage: check_exports.py OBJDUMP LIBRARY HEADER...
"""

import re
import subprocess
import sys
from pathlib import Path


def main() -> int:
    objdump, library, *headers = sys.argv[1:]
    declared = {name for header in headers
                for name in re.findall(r"^MK_API [^(]*?(\w+)\(", Path(header).read_text(), re.MULTILINE)}
    if library.endswith(".dll"):
        listing = subprocess.check_output([objdump, "-p", library], text=True)
        exported = set(re.findall(r"^\t\[ *\d+\] (\S+)$", listing, re.MULTILINE))
    else:
        listing = subprocess.check_output([objdump, "-T", library], text=True)
        exported = {line.split()[-1] for line in listing.splitlines()
                    if re.match("[0-9a-f]{8}", line) and "*UND*" not in line}
    print(f"not exported: {sorted(declared - exported)}\nnot declared: {sorted(exported - declared)}")
    return 0 if declared and exported == declared else 1


if __name__ == "__main__":
    sys.exit(main())
