import subprocess
import sysconfig
import uuid
from pathlib import Path

import pytest

import meshkiln

ROBOT_MESH = "505ac3ed-bca8-5380-9ad7-bed2b6340d81"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def test_importing_gives_ids(tmp_path):
    (tmp_path / "sign.obj").write_text(TRIANGLE)
    source, = meshkiln.import_sources(tmp_path, mode="dry_run").sources
    assert source.outcome == "created" and not (tmp_path / "sign.obj.meta.json").exists()
    source, = meshkiln.import_sources(tmp_path).sources
    assert source.guid in (tmp_path / "sign.obj.meta.json").read_text()
    assert {(change.change, change.kind) for change in source.changes} >= {("added", "mesh")}


def test_a_cook_can_be_looked_into(samples):
    report = meshkiln.cook(samples, frozen=True)
    assert report.catalog.is_file() and {source.outcome for source in report.sources} == {"cooked"}
    found = meshkiln.lookup(uuid.UUID(ROBOT_MESH), project=samples)
    assert (found.asset.key, found.asset.source, found.asset.is_sound) == ("mesh:Robot", "robot.glb", True)
    assert [referrer.kind for referrer in found.referrers] == ["scene"]
    assert meshkiln.verify(project=samples)

    with open(samples / "kiln.obj", "a") as model:
        model.write("f 1 2 3\n")
    assert not meshkiln.verify(project=samples) and meshkiln.verify(ROBOT_MESH, project=samples)


def test_a_source_that_fails_is_raised_once_the_others_are_cooked(tmp_path):
    (tmp_path / "bad.glb").write_bytes(b"glTF")
    (tmp_path / "good.obj").write_text(TRIANGLE)
    with pytest.raises(meshkiln.Error, match="bad.glb"):
        meshkiln.cook(tmp_path)
    report = meshkiln.cook(tmp_path, raise_on_failure=False)
    assert [source.outcome for source in report.sources] == ["failed", "current"]


def test_the_command_comes_with_the_package():
    command = Path(sysconfig.get_path("scripts")) / "meshkiln"
    assert meshkiln.__version__ in subprocess.check_output([command, "--version"], text=True)
