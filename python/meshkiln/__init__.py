"""Reads 3D models into one correct scene, as NumPy arrays. docs/python.md is the manual."""

from . import _core
from ._builder import SceneBuilder, scene_from_arrays
from ._core import (AssetChange, AssetName, AssetStatus, Attribute, Camera, Channel, Clip, CookedSource, CookReport,
                    FlatScene, Image, ImportedSource, ImportReport, Light, Lookup, Material, Mesh, Morph, MorphTarget,
                    Node, Pose, Primitive, Sampler, Scene, Skin, Texture, TextureBinding, Verification)
from ._models import (Encoded, FlatMesh, Lod, Model, Processed, Saved, Shape, flatten, load, load_flat, load_many, pose,
                      process, save, to_glb)
from ._project import cook, import_sources, lookup, verify
from .diagnostics import Diagnostic, Error, Location

__version__ = _core.version()

__all__ = [
    "AssetChange", "AssetName", "AssetStatus", "Attribute", "Camera", "Channel", "Clip", "CookedSource", "CookReport",
    "Diagnostic", "Encoded", "Error", "FlatMesh", "FlatScene", "Image", "ImportedSource", "ImportReport", "Light",
    "Location", "Lod", "Lookup", "Material", "Mesh", "Model", "Morph", "MorphTarget", "Node", "Pose", "Primitive",
    "Processed", "Sampler", "Saved", "Scene", "SceneBuilder", "Shape", "Skin", "Texture", "TextureBinding",
    "Verification", "cook", "flatten", "import_sources", "load", "load_flat", "load_many", "lookup", "pose", "process",
    "save", "scene_from_arrays", "to_glb", "verify",
]
