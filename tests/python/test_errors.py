import os
import pickle

import pytest

import meshkiln

BROKEN = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 9\n"


def error_of(call, *arguments, **keywords):
    with pytest.raises(meshkiln.Error) as caught:
        call(*arguments, **keywords)
    return caught.value


def test_a_warning_and_its_error_have_the_same_facts():
    warning, = meshkiln.load("quad.obj", data=BROKEN).warnings
    error = error_of(meshkiln.load, "quad.obj", data=BROKEN, strict=True)
    for each in (warning, error, pickle.loads(pickle.dumps(error))):
        assert each.code == "face-index-out-of-range"
        assert (each.location.file, each.location.line) == ("quad.obj", 4)
        assert each.hint and 9 in each.detail.values()
        assert str(each).startswith("quad.obj:4: ")


@pytest.mark.parametrize("keywords, code, hint", [
    ({"fill_normal": False}, "unknown-setting", "fill_normals"),
    ({"vertex_colors": "bright"}, "invalid-value", "srgb"),
    ({"crease_angle": float("nan")}, "invalid-argument", "finite"),
    ({"search_paths": {"textures"}}, "invalid-argument", "list"),
    ({"threads": -1}, "invalid-argument", "0"),
    ({"limits": {"file_bytes": 10}}, "limit-exceeded", "file_bytes")])
def test_options_are_checked(root, keywords, code, hint):
    error = error_of(meshkiln.load, root / "samples/kiln.obj", **keywords)
    assert error.code == code and hint in str(error)


def test_objects_of_another_scene_are_refused(robot, quad):
    pose = meshkiln.pose(quad)
    for error in (error_of(meshkiln.pose, quad, robot.clips[0]), error_of(meshkiln.flatten, robot, pose),
                  error_of(pose.positions, robot.nodes[5]), error_of(pose.positions, quad.nodes[0], -1)):
        assert error.code == "invalid-argument"


def test_any_file_name_survives(tmp_path):
    for name in ("étagère 棚.obj", os.fsdecode(b"caf\xe9.obj")):
        assert error_of(meshkiln.load, tmp_path / name).code == "file-not-found"
        (tmp_path / name).write_bytes(BROKEN)
        assert meshkiln.load(tmp_path / name).files == (tmp_path / name,)
