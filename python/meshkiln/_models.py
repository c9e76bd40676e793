"""Loading, processing, posing and saving. docs/python.md lists the keywords."""

from collections.abc import Buffer, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Clip, FlatScene, Node, Pose, Scene
from ._keywords import StrPath, as_json
from .diagnostics import Diagnostic, Error


@dataclass(frozen=True)
class Model:
    """A loaded file. `files` are its path, and then the side files that were read."""

    scene: Scene
    warnings: tuple[Diagnostic, ...]
    format: str
    files: tuple[Path, ...] = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class FlatMesh:
    """A model's triangles at rest, in world space. A row of `vertices` is a position, a UV and a normal."""

    vertices: NDArray[np.float32]
    indices: NDArray[np.uint32]
    origin: tuple[float, float, float]
    warnings: tuple[Diagnostic, ...]

    @property
    def positions(self) -> NDArray[np.float32]:
        return self.vertices[:, :3]

    def __repr__(self) -> str:
        return f"<FlatMesh vertices={len(self.vertices)} triangles={len(self.indices)}>"


class Lod(NamedTuple):
    """A simpler version of a primitive, over the same vertices."""

    indices: NDArray[np.uint32]
    error: float


class Shape(NamedTuple):
    """A convex hull or a simplified mesh to collide with, in the space of its node."""

    node: Node
    convex: bool
    positions: NDArray[np.float32]
    indices: NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Processed:
    """`lods[mesh][primitive][level]` and `shapes` are empty unless their steps were asked for."""

    scene: Scene
    warnings: tuple[Diagnostic, ...]
    lods: list[list[list[Lod]]] = field(repr=False)
    shapes: list[Shape] = field(repr=False)


@dataclass(frozen=True)
class Saved:
    """`files` are the model, and then its side files."""

    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Encoded:
    data: bytes = field(repr=False)
    warnings: tuple[Diagnostic, ...]


HasScene: TypeAlias = Scene | Model | Processed


def _scene_of(given: HasScene) -> Scene:
    return given.scene if isinstance(given, (Model, Processed)) else given


def _bytes_of(data: Buffer | None) -> bytes | None:
    return data if data is None or isinstance(data, bytes) else bytes(memoryview(data))


def _model_of(scene: Scene, warnings: Iterable[Diagnostic], format_name: str, files: Iterable[str]) -> Model:
    return Model(scene, tuple(warnings), format_name, tuple(map(Path, files)))


def load(path: StrPath, *, data: Buffer | None = None, threads: int = 0, **options: Any) -> Model:
    """Reads a model of any supported format.

    With `data`, `path` need not exist: it names the model, hints at the format and says where side files are.
    """
    return _model_of(*_core.load(path, _bytes_of(data), as_json(options), threads))


def load_many(paths: Iterable[StrPath], *, threads: int = 0, **options: Any) -> list[Model | Error]:
    """Reads files on all cores, within one memory limit. A file that fails has its error in its place."""
    if isinstance(paths, str):
        raise TypeError("load_many takes a list of paths; load takes one")
    return [Error(outcome) if isinstance(outcome, Diagnostic) else _model_of(*outcome)
            for outcome in _core.load_many(list(paths), as_json(options), threads)]


def load_flat(path: StrPath, layout: Literal["position", "position_uv", "position_uv_normal"] = "position", *,
              data: Buffer | None = None, flip_uvs: bool = False, require_authored_normals: bool = False,
              local_origin: bool = False, threads: int = 0, **options: Any) -> FlatMesh:
    """Reads the triangles that a model draws, as one array of vertices and one of indices.

    `flip_uvs` puts their origin at the bottom left. `local_origin` gives a georeferenced model relative to `origin`.
    """
    vertices, indices, origin, warnings = _core.load_flat(
        path, _bytes_of(data), layout, flip_uvs, require_authored_normals, local_origin, as_json(options), threads)
    return FlatMesh(vertices, indices, origin, tuple(warnings))


def process(scene: HasScene, *, threads: int = 0, **steps: Any) -> Processed:
    """Makes a new scene. Each step is True or a dict of its options, as in `weld=True, lods={"levels": 2}`."""
    made, warnings, lods, shapes = _core.process(_scene_of(scene), as_json(steps), threads)
    return Processed(made, tuple(warnings), [[[Lod(*lod) for lod in chain] for chain in mesh] for mesh in lods],
                     [Shape(made.nodes[shape[0]], *shape[1:]) for shape in shapes])


def pose(scene: HasScene, clip: Clip | None = None, time: float = 0) -> Pose:
    """Where everything is at `time` seconds into one of the scene's clips, or at rest."""
    return _core.pose(_scene_of(scene), clip, time)


def flatten(scene: HasScene, pose: Pose | None = None, *, uv_set: int = 0, hidden: bool = False,
            limits: Mapping[str, int] | None = None, threads: int = 0) -> FlatScene:
    """Copies what a scene draws into world space: every instance, morphed and skinned."""
    return _core.flatten(_scene_of(scene), pose, uv_set, hidden, as_json(limits), threads)


def save(scene: HasScene, path: StrPath, *, threads: int = 0, **options: Any) -> Saved:
    """Writes GLB, glTF or OBJ, as the extension says. Replacing a file that the scene came from needs `force`."""
    files, warnings = _core.save(_scene_of(scene), path, as_json(options), threads)
    return Saved(tuple(files), tuple(warnings))


def to_glb(scene: HasScene, *, threads: int = 0, **options: Any) -> Encoded:
    """The GLB that `save` would write."""
    data, warnings = _core.to_glb(_scene_of(scene), as_json(options), threads)
    return Encoded(data, tuple(warnings))
