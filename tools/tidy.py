#!/usr/bin/python3
"""Runs clang-tidy on a build's translation units, skipping those that passed before in the same state.

A unit's state is the project files that it reaches, its flags, the configuration and
clang-tidy's version. Passes are remembered in the user's cache folder, so checkouts share them.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_ROOTS = [ROOT, ROOT / "include", ROOT / "src", ROOT / "tests"]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "meshkiln-tidy"
CLANG_TIDY = os.environ.get("CLANG_TIDY", "clang-tidy")


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    candidates = [folder / name for name in INCLUDE.findall(path.read_text())
                  for folder in [path.parent, *INCLUDE_ROOTS]]
    return [candidate.resolve() for candidate in candidates if candidate.is_file()]


def reached_files(source: Path) -> list[Path]:
    reached, pending = set(), [source]
    while pending:
        path = pending.pop()
        if path not in reached:
            reached.add(path)
            pending += direct_includes(path)
    return sorted(reached)


def stamp(source: Path, command: str, version: bytes) -> Path:
    """The file whose presence says that `source` passed in its present state."""
    # A folder's unit only lists its files, by paths that differ between checkouts.
    files = [path for path in reached_files(source) if path.suffix != ".cxx"]
    text = b"".join(path.read_bytes() for path in [ROOT / ".clang-tidy", *files])
    # A library that joins a target brings paths and macros, which must not outdate all its files.
    flags = [flag for flag in command.split() if flag.startswith(("-std", "-W", "-f", "-DNDEBUG"))
             or (flag.startswith("-D") and flag[2:].split("=")[0].encode() in text)]
    return CACHE / hashlib.sha256(version + " ".join(flags).encode() + text).hexdigest()


def has_findings(source: Path, build: Path, passed: Path) -> bool:
    run = subprocess.run([CLANG_TIDY, "--quiet", "-p", str(build), str(source)],
                         capture_output=True, text=True, check=False)
    if run.returncode == 0:
        passed.touch()
    else:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode != 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("parts", nargs="*", help="check only the paths that contain one of these")
    options = parser.parse_args()

    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([CLANG_TIDY, "--version"], capture_output=True, check=True).stdout
    commands = {Path(entry["file"]).resolve(): entry["command"]
                for entry in json.loads((options.build / "compile_commands.json").read_text())}
    stamps = {source: stamp(source, command, version) for source, command in commands.items()
              if not options.parts or any(part in str(source.relative_to(ROOT)) for part in options.parts)}

    stale = [source for source, passed in stamps.items() if not passed.exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(lambda source: has_findings(source, options.build, stamps[source]), stale))
    print(f"clang-tidy: {len(stamps)} units, {len(stale)} checked anew, {failures} with findings")
    return 0 if stamps and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
