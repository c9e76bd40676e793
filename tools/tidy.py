#!/usr/bin/python3
"""Runs clang-tidy on a build's sources, skipping those that passed before in the same state.

A file's state is its text, the project headers that it reaches, its flags, the configuration and
clang-tidy's version. Passes are remembered in the user's cache folder, so checkouts share them.

Most of clang-tidy's time goes to the standard library's headers, so the files of a folder are checked
in batches, as one translation unit. Only a file that fails on its own counts as failed.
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
# What a line at the left margin defines: a type, or a function or variable.
DEFINITION = re.compile(r"^(?:(?:struct|class|enum class|enum) (\w+)|(?!TEST)[\w\[][^\n(={]*? (\w+) ?[(={])",
                        re.MULTILINE)
BATCH_SIZE = 12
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
    text = b"".join(path.read_bytes() for path in [ROOT / ".clang-tidy", *reached_files(source)])
    # A library that joins a target brings paths and macros, which must not outdate all its files.
    flags = [flag for flag in command.split() if flag.startswith(("-std", "-W", "-f", "-DNDEBUG"))
             or (flag.startswith("-D") and flag[2:].split("=")[0].encode() in text)]
    return CACHE / hashlib.sha256(version + " ".join(flags).encode() + text).hexdigest()


def batches_of(commands: dict[Path, str]) -> list[list[Path]]:
    """Groups files that share a folder and flags, and define no name twice."""
    batches: list[tuple[object, set[str], list[Path]]] = []
    for source, command in commands.items():
        kind = (source.parent, command.split(" -o ")[0])
        text = re.sub(r"^namespace .*", "", source.read_text(), flags=re.MULTILINE)
        names = {"".join(groups) for groups in DEFINITION.findall(text)}
        for its_kind, its_names, files in batches:
            if its_kind == kind and len(files) < BATCH_SIZE and its_names.isdisjoint(names):
                its_names |= names
                files.append(source)
                break
        else:
            batches.append((kind, names, [source]))
    return sorted((files for _, _, files in batches), key=len, reverse=True)


def failures_in(batch: list[Path], build: Path, stamps: dict[Path, Path]) -> int:
    if not batch:
        return 0
    others = [f"--extra-arg=-include{source}" for source in batch[:-1]]
    run = subprocess.run([CLANG_TIDY, "--quiet", "-p", str(build), *others, str(batch[-1])],
                         capture_output=True, text=True, check=False)
    if run.returncode == 0:
        for source in batch:
            stamps[source].touch()
        return 0
    if len(batch) == 1:
        print(run.stdout or run.stderr, flush=True)
        return 1
    blamed = [source for source in batch if re.search(rf"{re.escape(str(source))}:[\d:]+ error", run.stdout)] or batch
    rest = [source for source in batch if source not in blamed]
    return sum(failures_in(part, build, stamps) for part in [*([source] for source in blamed), rest])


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

    stale = {source: commands[source] for source, passed in stamps.items() if not passed.exists()}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(lambda batch: failures_in(batch, options.build, stamps), batches_of(stale)))
    print(f"clang-tidy: {len(stamps)} files, {len(stale)} checked anew, {failures} with findings")
    return 0 if stamps and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
