#!/usr/bin/python3
"""Checks src/ for what works on Linux with GCC, and fails or gives other bytes elsewhere.

Usage: portable_code.py REPOSITORY
"""

import re
import sys
from pathlib import Path

# What is wrong, what to use in its place, and the files that may hold it.
RULES = [
    (r"std::(a?(sin|cos|tan)h?|atan2|pow|exp2?|log(2|10|1p)?|cbrt|hypot)\(|glm::(slerp|rotate|angleAxis)\(",
     "core/portable_math.hpp", ("runtime/lod.cpp",)),
    (r"\[\[gnu::|#pragma GCC unroll", "core/hints.hpp", ("core/hints.hpp",)),
    (r"std::call_once\(", "a mutex, since MinGW's stays locked after an exception", ()),
    (r"__builtin_prefetch", "core/prefetch.hpp", ("core/prefetch.hpp",)),
    (r"(filesystem|fs)::(\w*(status|canonical|director|symlink)\w*|exists|remove\w*|rename|\w*file\w*)\(",
     "core/platform/entries.hpp", ("core/platform/posix/", "project/cook/depfile.cpp")),
]


def main() -> int:
    sources = Path(sys.argv[1], "src")
    files = sorted(sources.rglob("*.[ch]pp"))
    faults = []
    for file in files:
        path = file.relative_to(sources).as_posix()
        text = file.read_text(encoding="utf-8")
        for pattern, better, allowed in RULES:
            if not path.startswith(allowed) and (found := re.search(pattern, text)):
                faults.append(f"src/{path} has {found[0]}; use {better}")
    print(*faults, f"{len(files)} files, {len(faults)} faults", sep="\n")
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
