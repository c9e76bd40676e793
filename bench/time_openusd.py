"""A peer for meshkiln-bench: prints the seconds that OpenUSD takes to open a stage and read its meshes.

It reads each prim's transform, and the arrays of each mesh and prototype once. It triangulates nothing,
and starting Python and loading OpenUSD's plugins is not timed.
"""

import sys
import time

from pxr import Usd, UsdGeom

ARRAYS = ["points", "normals", "faceVertexCounts", "faceVertexIndices", "primvars:st"]


def read(path: str) -> float:
    start = time.perf_counter()
    stage = Usd.Stage.Open(path)
    kept = []
    for top in [stage.GetPseudoRoot(), *stage.GetPrototypes()]:
        for prim in Usd.PrimRange(top):
            if prim.GetTypeName() == "Mesh":
                kept += [prim.GetAttribute(name).Get() for name in ARRAYS]
            if xformable := UsdGeom.Xformable(prim):
                kept.append(xformable.GetLocalTransformation())
    return time.perf_counter() - start


if __name__ == "__main__":
    UsdGeom.Mesh.Define(Usd.Stage.CreateInMemory(), "/Warm")
    print(f"{read(sys.argv[1]):.6f} seconds")
