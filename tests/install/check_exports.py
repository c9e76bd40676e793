#!/usr/bin/python3
"""Checks that a shared library exports what the public headers declare, and nothing else.

Usage: check_exports.py INCLUDE_FOLDER SHARED_LIBRARY ITS_ARCHIVE NM LLVM_OBJDUMP
"""

import re
import subprocess
import sys
from pathlib import Path

NAMESPACES = r"meshkiln::(?:runtime::)?"


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def symbols(nm: str, *arguments: str) -> list[tuple[str, str]]:
    """The kind and name of each."""
    return re.findall(r"^[0-9a-f]+ (\w) (.*)$", output_of(nm, "--demangle", "--defined-only", *arguments), re.MULTILINE)


def exports_of(library: str, nm: str, objdump: str) -> set[str]:
    if not library.endswith(".dll"):
        return {name for _, name in symbols(nm, "--dynamic", library)}
    table = output_of(objdump, "-p", library).partition("Export Table:")[2]
    names = re.findall(r"^ +\d+ +0x\w+ +(\S+)$", table, re.MULTILINE)
    return set(output_of("c++filt", "--no-verbose", given="\n".join(names)).splitlines())


def path_of(symbol: str) -> list[str]:
    """["Pack", "open"] for "meshkiln::runtime::Pack::open(Bytes)". Empty outside the namespaces."""
    symbol = re.sub(r"^(vtable|typeinfo|typeinfo name) for |\[abi:\w+\]", "", symbol)
    match = re.match(NAMESPACES + r"((?:\w+::)*(?:operator[^(]+|operator\(\)|~?\w+))(.*)", symbol)
    # What follows the parameters with "::" is a lambda or a local type.
    return match[1].split("::") if match and not re.search(r"\)( const)?::", match[2]) else []


def main() -> int:
    include, library, archive, nm, objdump = sys.argv[1:]
    headers = re.sub(r"//.*", "", "\n".join(path.read_text() for path in Path(include).rglob("*.hpp")))
    marked = r"MESHKILN_API(?!\s+__)"
    classes = set(re.findall(rf"(?:class|struct) {marked} (\w+)", headers))
    functions = set(re.findall(rf"(?<!class )(?<!struct ){marked}\s[^(;]*?(operator[^(\w]+|\w+)\(", headers))
    defined_types = set(re.findall(r"(?:class|struct) (?:MESHKILN_API )?(\w+)[^;{]*{", headers))

    def is_public(path: list[str]) -> bool:
        if len(path) == 1:
            return path[0] in functions | classes
        return bool(path) and path[0] in classes and defined_types.issuperset(path[:-1])

    exported = exports_of(library, nm, objdump)
    exported_names = {part for name in exported for part in path_of(name)}
    faults = [f"exported, but not public: {name}" for name in exported if not is_public(path_of(name))]
    for kind, name in symbols(nm, archive):
        path = path_of(name)
        if library.endswith(".dll"):
            # Here nm cannot tell an inline function from another, so only free functions are sought.
            if len(path) == 1 and path[0] in functions and path[0] not in exported_names:
                faults.append(f"marked, but not exported: {name}")
        elif kind == "T" and len(path) == 2 and path[0] in defined_types and name not in exported:
            faults.append(f"a member of a public type, but not exported: {name}")
    # A function at the left margin that has no body in its header.
    for declaration in re.findall(r"^(?!using|static_assert)[\w\[][^;{}=]*\([^;]*?\);$", headers, re.MULTILINE):
        if "MESHKILN_API" not in declaration and not re.search(r"\)\s*(noexcept\s*)?{", declaration):
            faults.append(f"declared without MESHKILN_API: {declaration}")

    print(*sorted(faults), f"{library}: {len(exported)} symbols, {len(faults)} faults", sep="\n")
    return 0 if exported and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
