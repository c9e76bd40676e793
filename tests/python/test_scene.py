import base64
import gc
import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import meshkiln


def address(array):
    return array.__array_interface__["data"][0]


def test_a_primitive_gives_its_arrays(quad):
    primitive = quad.meshes[0].primitives[0]
    assert_array_equal(primitive.positions, [[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0]])
    assert_array_equal(primitive.normals, [[0, 0, 1]] * 4)
    assert_array_equal(primitive.uvs, [[0, 0.75]] * 4)
    assert (primitive.positions.dtype, primitive.indices.dtype) == (np.float32, np.uint32)
    a, b, c = primitive.positions[primitive.indices].transpose(1, 0, 2)
    assert_array_equal(np.cross(b - a, c - a), [[0, 0, 2]] * 2)
    assert primitive.colors is None


def test_dense_floats_are_shared_and_read_only(quad):
    primitive = quad.meshes[0].primitives[0]
    first, second = primitive.positions, primitive.positions
    assert address(first) == address(second)
    with pytest.raises(ValueError):
        first[0, 0] = 1
    with pytest.raises(ValueError):
        first.flags.writeable = True


def test_other_storage_is_converted():
    vertices = b"".join(struct.pack("<3f4B", x, y, 0, 255, 0, 51, 255) for x, y in [(0, 0), (1, 0), (0, 1)])
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 48, "uri": "data:;base64," + base64.b64encode(vertices).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 16}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126},
                      {"bufferView": 0, "byteOffset": 12, "count": 3, "type": "VEC4", "componentType": 5121,
                       "normalized": True}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}}]}],
        "nodes": [{"mesh": 0, "name": "扉", "extras": {"health": 3}}], "scenes": [{"nodes": [0]}]}
    node, = meshkiln.load("door.gltf", data=json.dumps(document).encode(), fill_normals=False).scene.roots
    assert (node.name, node.extras, node.mesh.extras) == ("扉", {"health": 3}, None)
    assert_array_equal(node.mesh.primitives[0].positions, [[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    assert_allclose(node.mesh.primitives[0].colors, [[1, 0, 0.2, 1]] * 3)
    assert node.mesh.primitives[0].normals is None


def test_arrays_and_objects_outlive_their_model(root):
    def take():
        scene = meshkiln.load(root / "samples/robot.glb").scene
        arrays = [scene.meshes[0].primitives[0].positions[1:], scene.skins[0].inverse_bind,
                  scene.clips[0].channels[0].times, meshkiln.pose(scene).world, meshkiln.flatten(scene).triangles]
        return arrays, [array.copy() for array in arrays]

    arrays, copies = take()
    node = meshkiln.load(root / "samples/robot.glb").scene.skins[0].joints[1]
    gc.collect()
    others = [meshkiln.load(root / "samples/kiln.fbx") for _ in range(5)]
    for array, copy in zip(arrays, copies):
        assert_array_equal(array, copy)
    assert node.parent.name == "Hips" and len(others) == 5


def test_objects_lead_to_each_other(robot):
    rig, = robot.roots
    body = rig.children[0]
    assert body.parent == rig and rig.parent is None and body != rig and body != "Robot"
    assert robot.nodes[body.index] == body and {body.mesh} == set(robot.meshes)
    assert body.materials[1].name == "Shell" and body.materials[1].roughness == pytest.approx(0.35)
    assert robot.nodes is robot.nodes


def test_matrices_are_for_column_vectors(robot):
    skin = robot.skins[0]
    for joint, inverse_bind in zip(skin.joints, skin.inverse_bind):
        assert_allclose(joint.world @ inverse_bind, np.eye(4), atol=1e-5)
        assert_allclose(joint.parent.world @ joint.matrix, joint.world, atol=1e-5)
        assert_allclose(joint.matrix[:3, 3], joint.translation)


def test_materials_lead_to_their_images(root):
    model = meshkiln.load(str(root / "samples/kiln.obj"))
    textures = model.scene.materials[1].textures
    assert bytes(textures["base_color"].texture.image.data) == (root / "samples/kiln_bricks.png").read_bytes()
    assert [image.authored_path for image in textures["normal"].texture.sources] == ["kiln_bricks_normal.png"]
    assert model.files[:2] == (root / "samples/kiln.obj", root / "samples/kiln.mtl")


def test_a_pose_skins_as_the_formula_says(robot):
    body, wave = robot.roots[0].children[0], robot.clips[2]
    pose = meshkiln.pose(robot, wave, 1.0)
    primitive = body.mesh.primitives[1]
    palette = pose.world[[joint.index for joint in body.skin.joints]] @ body.skin.inverse_bind
    matrices = np.einsum("vj,vjab->vab", primitive.weights, palette[primitive.joints])
    skinned = np.einsum("vab,vb->va", matrices[:, :3, :3], primitive.positions) + matrices[:, :3, 3]
    assert_allclose(pose.positions(body, 1), skinned, atol=1e-5)
    assert abs(skinned - primitive.positions).max() > 0.1

    flat = meshkiln.flatten(robot, pose)
    assert_allclose([flat.positions.min(0), flat.positions.max(0)], pose.bounds, atol=1e-5)
    assert set(flat.triangle_materials) == set(range(6))
    channel = wave.channels[0]
    assert_allclose(channel.sample(channel.times[1]), channel.values[1], atol=1e-6)


def test_the_flat_reader_interleaves(root):
    mesh = meshkiln.load_flat(root / "samples/kiln.obj", "position_uv_normal")
    assert mesh.vertices.shape[1] == 8 and mesh.indices.shape == (4632, 3)
    assert_allclose(np.linalg.norm(mesh.vertices[:, 5:], axis=1), 1, atol=1e-3)
    assert mesh.positions[:, 1].max() == pytest.approx(2.4)


def test_objects_describe_themselves(robot, quad):
    assert repr(robot) == "<Scene name='robot' nodes=18 meshes=1 materials=6 clips=3>"
    assert repr(robot.clips[1]) == "<Clip name='Walk' duration=1.0 channels=48>"
    assert repr(quad.meshes[0].primitives[0]) == "<Primitive topology='triangles' vertex_count=4>"
