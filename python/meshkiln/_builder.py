"""Scenes from arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Scene
from ._models import process


def _array(name: str, given: ArrayLike, dtype: type[np.float32] | None = None) -> NDArray[Any]:
    try:
        return np.ascontiguousarray(given, dtype=dtype)
    except ValueError:
        _core.refuse(name, "ragged, or other than numbers", "an array of numbers")


def _floats(name: str, given: ArrayLike, *shapes: tuple[int, ...]) -> NDArray[np.float32]:
    array = _array(name, given, np.float32)
    if array.shape not in shapes:
        _core.refuse(name, f"of shape {array.shape}", "of shape " + " or ".join(map(str, shapes)))
    return array


def _indices(given: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    array = _array("indices", given)
    if array.ndim != 2 or array.shape[1] not in (1, 2, 3) or array.size == 0:
        _core.refuse("indices", f"of shape {array.shape}", "rows of 3 for triangles, 2 for lines or 1 for points")
    # Converting would wrap or round these into indices that look right.
    if array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= vertex_count:
        _core.refuse("indices", f"{array.dtype} from {array.min()} to {array.max()}",
                     f"integers from 0 to {vertex_count - 1}")
    return np.ascontiguousarray(array, dtype=np.uint32)


class SceneBuilder:
    """Collects meshes, and the nodes that place them: right-handed, +Y up and in metres. Arrays are copied."""

    def __init__(self, name: str = "") -> None:
        self._builder = _core.Builder(name)

    def add_mesh(self, positions: ArrayLike, indices: ArrayLike | None = None, *, name: str = "",
                 normals: ArrayLike | None = None, uvs: ArrayLike | None = None, colors: ArrayLike | None = None,
                 material: str | None = None) -> int:
        """Returns its index. Without `indices` it is a point cloud. `colors` are linear, from 0 to 1."""
        count = len(_array("positions", positions))
        if count == 0:
            _core.refuse("positions", "empty", "at least one")

        def rows(label: str, given: ArrayLike | None, *widths: int) -> NDArray[np.float32] | None:
            return None if given is None else _floats(label, given, *((count, width) for width in widths))

        points = _floats("positions", positions, (count, 3))
        corners = _indices(np.arange(count).reshape(-1, 1) if indices is None else indices, count)
        tints = rows("colors", colors, 3, 4)
        if tints is not None and not 0 <= tints.min() <= tints.max() <= 1:
            _core.refuse("colors", f"from {tints.min()} to {tints.max()}", "linear and from 0 to 1; convert sRGB bytes")
        return self._builder.add_mesh(name, corners, points, rows("normals", normals, 3), rows("uvs", uvs, 2), tints,
                                      material)

    def add_node(self, name: str = "", *, mesh: int | None = None, parent: int | None = None,
                 translation: ArrayLike = (0, 0, 0), rotation: ArrayLike = (0, 0, 0, 1),
                 scale: ArrayLike = (1, 1, 1)) -> int:
        """Returns its index. `rotation` is a quaternion, as (x, y, z, w)."""
        transform = [*_floats("translation", translation, (3,)), *_floats("rotation", rotation, (4,)),
                     *_floats("scale", scale, (3,))]
        return self._builder.add_node(name, mesh, parent, transform)

    def build(self, materials: Mapping[str, Mapping[str, Any]] | None = None) -> Scene:
        """`materials` gives values and textures by name, as `process` takes them. Others are plain white."""
        scene = self._builder.build()
        return process(scene, materials=dict(materials)).scene if materials else scene


def scene_from_arrays(positions: ArrayLike, indices: ArrayLike | None = None, *, name: str = "",
                      normals: ArrayLike | None = None, uvs: ArrayLike | None = None,
                      colors: ArrayLike | None = None, material: Mapping[str, Any] | None = None) -> Scene:
    """A scene that draws one mesh once. The arguments are those of `SceneBuilder`."""
    builder = SceneBuilder(name)
    mesh = builder.add_mesh(positions, indices, name=name, normals=normals, uvs=uvs, colors=colors, material="Plain")
    builder.add_node(name, mesh=mesh)
    return builder.build({"Plain": material} if material else None)
