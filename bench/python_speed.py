"""Times the Python package beside trimesh, from files to arrays. docs/performance.md has the method."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

import meshkiln

ENDINGS = (".obj", ".glb", ".stl", ".ply")


def touch(array: Any) -> None:
    """Reads every byte, as the C++ benchmark does."""
    np.bitwise_or.reduce(np.ascontiguousarray(array).reshape(-1).view(np.uint32))


def load_meshkiln(path: Path, options: dict[str, Any]) -> object:
    model = meshkiln.load(path, **options)
    for mesh in model.scene.meshes:
        for primitive in mesh.primitives:
            touch(primitive.indices)
            for attribute in primitive.attributes:
                touch(attribute.values)
    return model


def load_trimesh(path: Path, lean: bool) -> object:
    scene = trimesh.load_scene(path, process=False, skip_materials=True) if lean else trimesh.load_scene(path)
    for geometry in scene.geometry.values():
        if lean and path.suffix.lower() == ".stl":  # The one format whose file has no indices.
            geometry.merge_vertices()
        touch(geometry.vertices)
        touch(getattr(geometry, "faces", ()))
    return scene


def seconds_of(load: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = load()
    seconds = time.perf_counter() - start
    del result
    return seconds


def best_times(path: Path, options: dict[str, Any], lean: bool, runs: int) -> tuple[float, float] | None:
    """Ours and trimesh's. None if either cannot read the file, which is reported."""
    try:
        times = [(seconds_of(lambda: load_meshkiln(path, options)), seconds_of(lambda: load_trimesh(path, lean)))
                 for _ in range(runs)]
    except Exception as error:  # trimesh has no error type of its own.
        print(f"{'meshkiln' if isinstance(error, meshkiln.Error) else 'trimesh'} fails on {path}", file=sys.stderr)
        return None
    return min(ours for ours, _ in times), min(theirs for _, theirs in times)


def report(label: str, files: list[Path], options: dict[str, Any], lean: bool, runs: int) -> float:
    times = [each for path in files if (each := best_times(path, options, lean, runs))]
    ours, theirs = sum(each[0] for each in times), sum(each[1] for each in times)
    ratio = f"{theirs / ours:.1f}x" if times else "none"
    print(f"{label}: {len(times)} of {len(files)} files, meshkiln {ours:.3f} s, trimesh {theirs:.3f} s, {ratio}")
    return ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="a model, or a folder to load on one thread")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--bench", help="meshkiln-bench, to time each single model in C++ too")
    parser.add_argument("--equal-work", action="store_true", help="no normals and materials for a folder, like trimesh")
    parser.add_argument("--peer-defaults", action="store_true", help="trimesh with its default options")
    options = parser.parse_args()
    lean = not options.peer_defaults
    for_folder = {"threads": 1, "fill_normals": not options.equal_work, "materials": not options.equal_work}
    for path in options.paths:
        if path.is_dir():
            for ending in ENDINGS:
                files = sorted(path.rglob(f"*{ending}", case_sensitive=False))
                report(f"{path} {ending}", files, for_folder, lean, options.runs)
            continue
        ours = report(str(path), [path], {}, lean, options.runs)
        if options.bench:
            command = [options.bench, "--json", "--only", "meshkiln", "--runs", str(options.runs), path]
            native = json.loads(subprocess.check_output(command))["meshkiln"]
            print(f"{path}: C++ {native:.3f} s, Python takes {ours / native:.2f} times that")


if __name__ == "__main__":
    main()
