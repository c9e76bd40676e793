import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import meshkiln

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def test_processing_leaves_the_first_scene(quad):
    done = meshkiln.process(quad, space={"unit": np.float32(0.5), "uv_origin": "bottom-left"}, weld=True)
    assert done.scene.meshes[0].primitives[0].positions.max() == 4
    assert done.scene.meshes[0].primitives[0].uvs[0, 1] == 0.25
    assert quad.meshes[0].primitives[0].positions.max() == 2


def test_processing_gives_levels_and_shapes(root):
    done = meshkiln.process(meshkiln.load(root / "samples/kiln.obj"), lods={"max_error": 0.2}, collision=True)
    assert 0 < len(done.lods[1][0][0].indices) < 640
    assert done.shapes[1].node.name == "Oven" and done.shapes[1].convex


def test_a_scene_from_arrays_is_saved(tmp_path, root):
    builder = meshkiln.SceneBuilder("flag")
    positions = np.array(TRIANGLE, dtype=np.float64)
    mesh = builder.add_mesh(positions, [[0, 1, 2]], uvs=positions[:, :2], colors=np.eye(3), material="Cloth_A")
    positions[:] = 9
    pole = builder.add_node("Pole", translation=(0, 5, 0))
    builder.add_node("Flag", mesh=mesh, parent=pole, scale=(2, 2, 2))
    cloth = {"roughness": 0.25, "textures": {"base_color": root / "samples/kiln_bricks.png"}}
    saved = meshkiln.save(builder.build({"Cloth_A": cloth}), tmp_path / "flag.glb")

    scene = meshkiln.load(saved.files[0]).scene
    assert_allclose(meshkiln.flatten(scene).positions, [[0, 5, 0], [2, 5, 0], [0, 7, 0]])
    assert_array_equal(scene.meshes[0].primitives[0].colors[:, :3], np.eye(3))
    material, = scene.materials
    assert (material.name, material.roughness, list(material.textures)) == ("Cloth_A", 0.25, ["base_color"])


def test_positions_alone_are_points():
    data = meshkiln.to_glb(meshkiln.scene_from_arrays(TRIANGLE)).data
    assert meshkiln.load("cloud.glb", data=memoryview(data)).scene.meshes[0].primitives[0].topology == "points"


@pytest.mark.parametrize("arguments, name", [
    ({"indices": [[0, 1, 3]]}, "indices"), ({"indices": [[0, 1, -1]]}, "indices"),
    ({"indices": [[0, 1, 2**32 + 2]]}, "indices"), ({"indices": [[0, 1, 1.5]]}, "indices"),
    ({"indices": [[0, 1, 2, 0]]}, "indices"), ({"normals": TRIANGLE[:2]}, "normals"), ({"uvs": TRIANGLE}, "uvs"),
    ({"uvs": [[0, 0], [1], [0, 1]]}, "uvs"), ({"colors": np.full((3, 4), 200, np.uint8)}, "colors")])
def test_wrong_arrays_are_refused(arguments, name):
    with pytest.raises(meshkiln.Error) as caught:
        meshkiln.scene_from_arrays(TRIANGLE, **arguments)
    assert (caught.value.code, caught.value.detail["name"]) == ("invalid-argument", name)


def test_a_position_must_be_finite():
    with pytest.raises(meshkiln.Error, match="invalid-scene"):
        meshkiln.scene_from_arrays([[0, np.nan, 0]])


def test_saving_spares_the_source(samples, monkeypatch):
    path = samples / "robot.glb"
    monkeypatch.chdir(samples)
    done = meshkiln.process(meshkiln.load("robot.glb"), optimize=True)
    monkeypatch.chdir("..")
    size = path.stat().st_size
    with pytest.raises(meshkiln.Error, match="overwrite-refused"):
        meshkiln.save(done, path)
    meshkiln.save(done, path, force=True, compress={"position_bits": 12})
    assert path.stat().st_size < size / 2
