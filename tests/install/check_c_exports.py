#!/usr/bin/python3
"""Checks that a library exports exactly the functions that these C headers declare.

Usage: check_c_exports.py NM LLVM_OBJDUMP LIBRARY HEADER...
"""

import re
import sys
from pathlib import Path

from check_exports import exports_of


def main() -> int:
    nm, objdump, library, *headers = sys.argv[1:]
    declared = {name for header in headers
                for name in re.findall(r"^MK_API [^(]*?(\w+)\(", Path(header).read_text(), re.MULTILINE)}
    exported = exports_of(library, nm, objdump)
    print(f"not exported: {sorted(declared - exported)}\nnot declared: {sorted(exported - declared)}")
    return 0 if declared and exported == declared else 1


if __name__ == "__main__":
    sys.exit(main())
