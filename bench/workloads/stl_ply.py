"""STL and PLY, of a scene's first mesh. Its faces must be triangles."""
from pathlib import Path

import numpy as np

from .arrays import first_use, unit
from .model import Scene


def write_stl(path: Path, scene: Scene, text: bool = False) -> None:
    mesh = scene.meshes[0]
    corners = mesh.pos[mesh.vi].reshape(-1, 3, 3)
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])
    facets["normal"] = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    facets["corners"] = corners
    if text:
        form = "  facet normal %e %e %e\n    outer loop\n" + "      vertex %e %e %e\n" * 3 + "    endloop\n  endfacet\n"
        rows = np.hstack([facets["normal"], corners.reshape(-1, 9)]).tolist()
        path.write_text("".join(["solid scan\n", *(form % tuple(row) for row in rows), "endsolid scan\n"]))
        return
    path.write_bytes(b"meshkiln workload".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def write_ply(path: Path, scene: Scene, text: bool = False) -> None:
    """With a normal and a UV for each vertex, so vertices are split at the seams."""
    mesh = scene.meshes[0]
    placed, _ = first_use(mesh.vi.astype(np.int64) * len(mesh.uv) + mesh.ti)
    indices, first = first_use(placed.astype(np.int64) * len(mesh.nrm) + mesh.ni)
    vertices = np.hstack([mesh.pos[mesh.vi[first]], mesh.nrm[mesh.ni[first]], mesh.uv[mesh.ti[first]]])
    faces = np.zeros(len(mesh.counts), [("count", "u1"), ("indices", "<i4", 3)])
    faces["count"] = 3
    faces["indices"] = indices.reshape(-1, 3)
    header = ["ply", f"format {'ascii' if text else 'binary_little_endian'} 1.0", f"element vertex {len(vertices)}",
              *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "s", "t")),
              f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header", ""]
    if text:
        path.write_text("".join(["\n".join(header), *(("%f " * 7 + "%f\n") % tuple(row) for row in vertices.tolist()),
                                 *("3 %d %d %d\n" % tuple(row) for row in indices.reshape(-1, 3).tolist())]))
        return
    path.write_bytes("\n".join(header).encode() + vertices.astype("<f4").tobytes() + faces.tobytes())
