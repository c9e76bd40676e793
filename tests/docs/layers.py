#!/usr/bin/python3
"""Checks that a folder of src/ includes only those above it in the table of docs/architecture.md.

Usage: layers.py REPOSITORY
"""

import re
import sys
from pathlib import Path


def main() -> int:
    root = Path(sys.argv[1])
    rows = re.findall(r"^\| (`src/.*?) \|", (root / "docs/architecture.md").read_text(), re.MULTILINE)
    # Folders that share a row may not include each other.
    ranks = {folder: rank for rank, row in enumerate(rows) for folder in re.findall(r"`src/([\w/]+/)`", row)}

    def folder_of(path: str) -> str | None:
        around = sorted(folder for folder in ranks if path.startswith(folder))
        return around[-1] if around else None

    faults = [f"src/{folder} is not there" for folder in ranks if not (root / "src" / folder).is_dir()]
    for file in sorted((root / "src").rglob("*.[ch]pp")):
        path = file.relative_to(root / "src").as_posix()
        own = folder_of(path)
        if own is None:
            faults.append(f"src/{path} is in no folder of the table")
            continue
        for included in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE):
            other = folder_of(included)
            if other is not None and other != own and ranks[other] >= ranks[own]:
                faults.append(f"src/{path} includes {included}, which is not above it")
    print(*faults, f"{len(ranks)} folders, {len(faults)} faults", sep="\n")
    return 1 if faults or not ranks else 0


if __name__ == "__main__":
    sys.exit(main())
