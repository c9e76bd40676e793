#!/usr/bin/env python3
"""Prints each parser's line coverage in the sanitize build: by the tests, and with the fuzz corpus too."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/sanitize"
FUZZER = BUILD / "meshkiln-fuzz"
TESTS = "^(obj|gltf|fbx|collada|stl|ply|3mf|usd|pack|runtime|project|fuzz)$"
# Paths below src/. fuzz/parsers.list says which files count their lines.
PARSERS = {
    "OBJ and MTL": "formats/obj/",
    "glTF and GLB": "formats/gltf/read/",
    "FBX": "formats/fbx/",
    "COLLADA": "formats/collada/",
    "STL": "formats/stl/",
    "PLY": "formats/ply/",
    "3MF": "formats/3mf/",
    "USD": "formats/usd/",
    "Sidecars and settings": r"project/(files/json|settings/|identity/sidecar\.)",
    "Catalogs": "runtime/catalog",
    "Bundles": "runtime/bundle",
    "Packs and the runtime": "runtime/(?!catalog|bundle)",
}


def run_counted(command: list[str | Path], profiles: Path) -> None:
    environment = {**os.environ, "LLVM_PROFILE_FILE": f"{profiles}/%p.profraw"}
    subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr, check=True)


def lines_by_parser(profiles: Path) -> list[tuple[int, int]]:
    """The covered lines and all lines of each parser, by the profiles so far."""
    merged = profiles / "all.profdata"
    subprocess.run(["llvm-profdata", "merge", "-o", merged, *profiles.glob("*.profraw")], check=True)
    report = subprocess.run(["llvm-cov", "export", "-summary-only", f"-instr-profile={merged}", FUZZER],
                            stdout=subprocess.PIPE, check=True).stdout
    files = json.loads(report)["data"][0]["files"]
    rows = []
    for pattern in PARSERS.values():
        lines = [file["summary"]["lines"] for file in files if re.search("/src/" + pattern, file["filename"])]
        rows.append((sum(part["covered"] for part in lines), sum(part["count"] for part in lines)))
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        profiles = Path(folder)
        run_counted(["ctest", "--preset", "sanitize", "-R", TESTS], profiles)
        by_tests = lines_by_parser(profiles)
        for corpus in sorted(ROOT.glob("build/fuzz/corpus/*")):
            run_counted([FUZZER, f"--target={corpus.name}", "-runs=0", "-verbosity=0", corpus], profiles)
        by_all = lines_by_parser(profiles)
    print("| Parser | Lines | Tests | Tests and corpus |\n|---|--:|--:|--:|")
    for name, (tested, lines), (reached, _) in zip(PARSERS, by_tests, by_all):
        print(f"| {name} | {lines:,} | {tested / lines:.1%} | {reached / lines:.1%} |")


if __name__ == "__main__":
    main()
