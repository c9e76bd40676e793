import shutil
from pathlib import Path

import pytest

import meshkiln

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def samples(tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(ROOT / "samples", tmp_path / "samples", ignore=shutil.ignore_patterns(".cooked"))


@pytest.fixture
def robot():
    return meshkiln.load(ROOT / "samples/robot.glb").scene


@pytest.fixture
def quad():
    return meshkiln.load("quad.obj", data=b"v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0.25\nf 1/1 2/1 3/1 4/1\n").scene
