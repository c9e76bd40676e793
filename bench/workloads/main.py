"""Write the import benchmark workloads (OBJ, glTF, FBX, COLLADA, STL, PLY) into DIR.

Needs only numpy. The output is the same on every run for a given scale and
given numpy and zlib builds; each workload has its own random stream.
"""
import argparse
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .arrays import Random
from .collada import write_dae
from .fbx import write_fbx, write_fbx_ascii
from .geometry import prop
from .gltf import write_gltf
from .model import Node, Scene
from .obj import write_obj
from .scenes import city, crowd, palette, png, scans
from .stl_ply import write_ply, write_stl

SEED = 20240611

# Suffix, writer, share of the files, rough bytes per triangle.
PROJECT_FORMATS: list[tuple[str, Callable[[Path, Scene], None], float, int]] = [
    (".glb", write_gltf, 0.25, 40), (".gltf", write_gltf, 0.10, 40), (".obj", write_obj, 0.20, 65),
    (".fbx", write_fbx, 0.32, 36), (".fbx", write_fbx_ascii, 0.04, 160), (".dae", write_dae, 0.09, 62)]


def write_project(root: Path, rng: Random, count: int) -> None:
    """Small models of about 10 kB to 1 MB; a third of them have a PNG texture."""
    for i in range(count):
        suffix, write, _, density = PROJECT_FORMATS[rng.choice(len(PROJECT_FORMATS), p=[f[2] for f in PROJECT_FORMATS])]
        path = root / f"set_{i // 50:02d}" / f"model_{i:04d}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        size = np.exp(rng.uniform(np.log(14e3), np.log(650e3)))
        textures = [path.stem + ".png"] if rng.random() < 1 / 3 else []
        for name in textures:
            (path.parent / name).write_bytes(png(rng, 64 if size < 50e3 else 128 if size < 200e3 else 256))
        scene = Scene(palette(rng, 3, textures))
        shares = rng.uniform(0.2, 1, rng.integers(1, 5))
        for k, share in enumerate(shares / shares.sum()):
            mesh = prop(rng, size * share / density, 3, concave=write is not write_gltf)
            scene.add(Node(f"Part_{k}", 0 if k else -1, move=(2.0 * k, 0.0, 0.0)), mesh)
        write(path, scene)
        if suffix == ".glb":  # the image is inside
            for name in textures:
                (path.parent / name).unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", metavar="DIR", type=Path)
    parser.add_argument("--scale", metavar="N", type=float, default=1.0,
                        help="multiply the triangle, object and file counts by N (default 1)")
    args = parser.parse_args()
    if not 0 < args.scale < np.inf:
        parser.error("--scale must be a positive number")

    def n(count: int) -> int:
        return max(1, round(count * float(args.scale)))

    def stream(name: str) -> Random:
        return np.random.default_rng([SEED, zlib.crc32(name.encode())])

    (args.dir / "textures").mkdir(parents=True, exist_ok=True)
    textures = [f"textures/facade_{i:02d}.png" for i in range(24)]
    for name in textures:
        (args.dir / name).write_bytes(png(stream(name), 256))

    big_scan = scans(stream("scan"), 1, n(1_920_000))
    workloads: dict[str, Callable[[Path, Random], None]] = {
        "scan.obj": lambda p, r: write_obj(p, big_scan),
        "scan.glb": lambda p, r: write_gltf(p, big_scan),
        "scan.stl": lambda p, r: write_stl(p, big_scan),
        "scan.ply": lambda p, r: write_ply(p, big_scan),
        "ascii.stl": lambda p, r: write_stl(p, scans(r, 1, n(200_000)), text=True),
        "ascii.ply": lambda p, r: write_ply(p, scans(r, 1, n(500_000)), text=True),
        "city.obj": lambda p, r: write_obj(p, city(r, n(3000), n(3000), n(1_000_000), palette(r, 200, textures))),
        "city.gltf": lambda p, r: write_gltf(p, city(r, n(28_800), n(8000), n(800_000), palette(r, 500, textures),
                                                     concave=False)),
        "embedded.gltf": lambda p, r: write_gltf(p, scans(r, n(40), 32_000), embed=True),
        "scan.fbx": lambda p, r: write_fbx(p, scans(r, 1, n(1_000_000))),
        "city.fbx": lambda p, r: write_fbx(p, city(r, n(6000), n(3000), n(750_000), palette(r, 200, textures))),
        "crowd.fbx": lambda p, r: write_fbx(p, crowd(r, n(10))),
        "rig.fbx": lambda p, r: write_fbx(p, crowd(r, 1)),
        "ascii.fbx": lambda p, r: write_fbx_ascii(p, city(r, n(400), n(300), n(300_000), palette(r, 50, textures))),
        "scan.dae": lambda p, r: write_dae(p, scans(r, 1, n(500_000))),
        "project": lambda p, r: write_project(p, r, n(1000)),
    }
    for name, write in workloads.items():
        start, path = time.monotonic(), args.dir / name
        write(path, stream(name))
        size = sum(f.stat().st_size for f in (path.rglob("*.*") if path.is_dir() else [path]))
        print(f"{name:14} {size / 1e6:7.1f} MB {time.monotonic() - start:6.1f} s", flush=True)
