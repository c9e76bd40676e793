import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import meshkiln


def positions_of(path):
    return meshkiln.load_flat(path, threads=2).positions


def test_threads_load_and_share_scenes(root, robot):
    path = root / "samples/kiln.fbx"
    with ThreadPoolExecutor(4) as pool:
        loads = pool.map(positions_of, [path] * 16)
        flats = pool.map(lambda time: meshkiln.flatten(robot, meshkiln.pose(robot, robot.clips[0], time)), range(16))
        for positions in loads:
            assert_array_equal(positions, positions_of(path))
        assert {len(flat.triangles) for flat in flats} == {5148}


def test_a_list_loads_in_order_with_errors_in_their_places(root):
    kiln, absent, robot = meshkiln.load_many(
        iter([root / "samples/kiln.fbx", "absent.obj", str(root / "samples/robot.glb")]), threads=2, clips=False)
    assert (kiln.format, robot.format, len(robot.scene.clips)) == ("fbx", "gltf", 0)
    assert isinstance(absent, meshkiln.Error) and absent.code == "file-not-found"
    with pytest.raises(TypeError):
        meshkiln.load_many("robot.glb")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_after_fork(root):
    path = root / "samples/kiln.fbx"
    expected = positions_of(path)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert_array_equal(pool.apply_async(positions_of, [path]).get(60), expected)
        with pytest.raises(meshkiln.Error, match="file-not-found"):
            pool.apply_async(positions_of, ["absent.obj"]).get(60)


def test_a_program_may_end_while_daemon_threads_load(root):
    program = """if True:
        import sys, threading, meshkiln
        started = threading.Barrier(5)
        def prefetch():
            started.wait()
            while True:
                meshkiln.load(sys.argv[1])
        for _ in range(4):
            threading.Thread(target=prefetch, daemon=True).start()
        started.wait()
        meshkiln.load(sys.argv[1])"""
    subprocess.run([sys.executable, "-c", program, root / "samples/kiln.obj"], check=True, timeout=60)


def test_other_threads_run_during_a_call_and_ctrl_c_cancels_it(tmp_path):
    """The signal is sent once the cook's first pack is there, which only a thread with the GIL can see."""
    for number in range(2000):
        (tmp_path / f"{number}.obj").write_text(f"v 0 0 {number}\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    ended = threading.Event()

    def interrupt():
        while not ended.wait(0.001):
            if any(tmp_path.glob(".cooked/**/*.pack")):
                os.kill(os.getpid(), signal.SIGINT)
                return

    watcher = threading.Thread(target=interrupt)
    watcher.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            meshkiln.cook(tmp_path, threads=1)
    finally:
        ended.set()
        watcher.join()
    assert not (tmp_path / ".cooked/catalog.json").exists()


def test_ctrl_c_cancels_a_load_before_it_reads_on(tmp_path):
    """An OBJ's library is read after its faces, so its time of access tells how far a load got."""
    model, library = tmp_path / "big.obj", tmp_path / "big.mtl"
    model.write_bytes(b"mtllib big.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\n" + b"f 1 2 3\n" * 4_000_000)
    library.write_text("newmtl red\nKd 1 0 0\n")
    os.utime(library, (0, 1))
    # Ctrl-C's own handler, on a signal that comes once the load has begun to work.
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
            meshkiln.load(model, threads=1)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert library.stat().st_atime == 0

    assert meshkiln.load(model).scene.materials[0].base_color == (1, 0, 0, 1)
    if library.stat().st_atime == 0:
        pytest.skip("this file system keeps no times of access")
