"""Writes the binary fixtures of the USD tests. Needs OpenUSD's Python modules and numpy.

The robot comes from its GLB, in centimetres with Z up, and has a variant for each clip.
"""

import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, UsdSkel

ROOT = Path(__file__).resolve().parent.parent.parent
FIXTURES = ROOT / "tests" / "formats" / "usd"
SEEDS = ROOT / "fuzz" / "inputs" / "usd"
CENTIMETRES = 100
RATE = 120


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        size = struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20:20 + size])
        self.binary = data[28 + size:]

    def array(self, index: int) -> Any:
        accessor = self.json["accessors"][index]
        kind = {5121: "u1", 5123: "<u2", 5126: "<f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        offset = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return np.frombuffer(self.binary, kind, accessor["count"] * width, offset).reshape(-1, width)


def quaternion(numbers: Any) -> Any:
    return Gf.Quatf(*(float(numbers[i]) for i in (3, 0, 1, 2)))


def add_skeleton(stage: Any, glb: Glb) -> Any:
    nodes, skin = glb.json["nodes"], glb.json["skins"][0]
    paths: dict[int, str] = {}
    for joint in skin["joints"]:
        above = [path + "/" for i, path in paths.items() if joint in nodes[i].get("children", [])]
        paths[joint] = "".join(above) + nodes[joint]["name"].replace(".", "_")
    binds = np.linalg.inv(glb.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).astype(float))
    binds[:, 3, :3] *= CENTIMETRES
    skeleton = UsdSkel.Skeleton.Define(stage, "/Robot/Rig")
    skeleton.CreateJointsAttr(list(paths.values()))
    skeleton.CreateBindTransformsAttr([Gf.Matrix4d(bind) for bind in binds])
    return skeleton


def add_animation(stage: Any, glb: Glb, clip: Any, skeleton: Any) -> None:
    """Lists the joints backwards, since an animation may have its own order."""
    animation = UsdSkel.Animation.Define(stage, "/Robot/Clip")
    animation.CreateJointsAttr(list(skeleton.GetJointsAttr().Get())[::-1])
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().SetTargets([animation.GetPath()])
    samplers = {(c["target"]["node"], c["target"]["path"]): clip["samplers"][c["sampler"]] for c in clip["channels"]}
    times = max((glb.array(sampler["input"])[:, 0] for sampler in clip["samplers"]), key=len)

    def values(path: str, time: float, rest: list[int]) -> list[Any]:
        def value(node: int) -> Any:
            if (node, path) not in samplers:
                return glb.json["nodes"][node].get(path, rest)
            keys = glb.array(samplers[node, path]["input"])[:, 0]
            return [np.interp(time, keys, part) for part in glb.array(samplers[node, path]["output"]).T]
        return [value(node) for node in glb.json["skins"][0]["joints"][::-1]]

    for time in times:
        code = round(float(time) * RATE)
        moves = [Gf.Vec3f(*map(float, v)) * CENTIMETRES for v in values("translation", time, [0, 0, 0])]
        animation.CreateTranslationsAttr().Set(moves, code)
        animation.CreateRotationsAttr().Set([quaternion(q) for q in values("rotation", time, [0, 0, 0, 1])], code)
        animation.CreateScalesAttr().Set([Gf.Vec3h(*map(float, v)) for v in values("scale", time, [1, 1, 1])], code)


def add_material(stage: Any, source: Any) -> Any:
    material = UsdShade.Material.Define(stage, "/Robot/Looks/" + source["name"])
    shader = UsdShade.Shader.Define(stage, material.GetPath().AppendChild("Surface"))
    shader.CreateIdAttr("UsdPreviewSurface")
    values = source["pbrMetallicRoughness"]
    shader.CreateInput("diffuseColor", Sdf.ValueTypeNames.Color3f).Set(Gf.Vec3f(*values["baseColorFactor"][:3]))
    shader.CreateInput("metallic", Sdf.ValueTypeNames.Float).Set(values.get("metallicFactor", 1))
    material.CreateSurfaceOutput().ConnectToSource(shader.ConnectableAPI(), "surface")
    return material


def add_body(stage: Any, glb: Glb, skeleton: Any) -> None:
    """One mesh without normals, with a subset for each primitive."""
    parts = glb.json["meshes"][0]["primitives"]
    columns = [np.hstack([glb.array(part["attributes"][name]) for name in ("POSITION", "JOINTS_0", "WEIGHTS_0")])
               for part in parts]
    corners = [column[glb.array(part["indices"])[:, 0]] for column, part in zip(columns, parts)]
    points, indices = np.unique(np.vstack(corners), axis=0, return_inverse=True)
    mesh = UsdGeom.Mesh.Define(stage, "/Robot/Body")
    mesh.CreatePointsAttr((points[:, :3] * CENTIMETRES).tolist())
    mesh.CreateFaceVertexIndicesAttr(indices.ravel().tolist())
    mesh.CreateFaceVertexCountsAttr([3] * (indices.size // 3))
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    binding.CreateSkeletonRel().SetTargets([skeleton.GetPath()])
    binding.CreateJointIndicesPrimvar(False, 4).Set(points[:, 3:7].astype(int).ravel().tolist())
    binding.CreateJointWeightsPrimvar(False, 4).Set(points[:, 7:].ravel().tolist())
    first = 0
    for part, each in zip(parts, corners):
        material = add_material(stage, glb.json["materials"][part["material"]])
        faces = list(range(first, first := first + len(each) // 3))
        subset = UsdShade.MaterialBindingAPI(mesh).CreateMaterialBindSubset(material.GetPrim().GetName(), faces)
        UsdShade.MaterialBindingAPI.Apply(subset.GetPrim()).Bind(material)


def write_robot() -> None:
    glb = Glb(ROOT / "samples" / "robot.glb")
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, "Z")
    stage.SetTimeCodesPerSecond(RATE)
    root = UsdSkel.Root.Define(stage, "/Robot")
    root.AddRotateXOp().Set(90)
    skeleton = add_skeleton(stage, glb)
    add_body(stage, glb, skeleton)
    clips = root.GetPrim().GetVariantSets().AddVariantSet("clip")
    for clip in glb.json["animations"]:
        clips.AddVariant(clip["name"])
        clips.SetVariantSelection(clip["name"])
        with clips.GetVariantEditContext():
            add_animation(stage, glb, clip, skeleton)
    clips.ClearVariantSelection()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(FIXTURES / "robot.usdz", "w") as package:
        stage.GetRootLayer().Export(f"{folder}/robot.usdc")
        package.writestr(zipfile.ZipInfo("robot.usdc"), Path(folder, "robot.usdc").read_bytes())


def write_seeds() -> None:
    """The seed in the newest binary version, and in older ones without what they cannot hold."""
    text = (SEEDS / "seed-stage.usda").read_text()
    old = re.sub(r"    relocates = .*\n", "", text).replace("payload", "references").replace("prepend ", "")
    for version, stage in ("0.11.0", text), ("0.7.0", old), ("0.4.0", old), ("0.0.1", old):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "stage.usda").write_text(stage)
            subprocess.run([Path(sys.executable).with_name("usdcat"), f"{folder}/stage.usda", "-o",
                            SEEDS / f"seed-stage-{version}.usdc"],
                           env=os.environ | {"USD_WRITE_NEW_USDC_FILES_AS_VERSION": version}, check=True)


if __name__ == "__main__":
    write_robot()
    write_seeds()
