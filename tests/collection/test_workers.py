"""Worker processes and a real Dask cluster, with files and processes that fail."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from collection.jobs import Copying, lay_out, tree, wait_for
from front_door.sounds import write_tune

from earwitness.collection import cluster
from earwitness.collection.runner import run_files

ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, Path(__file__).parents[1:3]))}


def test_a_file_that_kills_its_worker_costs_no_other_its_result():
    lay_out("a.wav", "crash.wav", "fault.wav", "z.wav")
    shares = []
    outcomes = run_files(Copying(), "in", "out", jobs=1, progress=lambda _, at: shares.append(at))
    errors = {each.audio.stem: each.error.partition(": ")[2] for each in outcomes}
    assert errors == {
        "a": "",
        "crash": "the process that analysed it died, with status 9",
        "fault": "ZeroDivisionError: by zero",
        "z": "",
    }
    assert (tree(), shares) == (["a.wav", "z.wav"], [0.25, 0.5, 0.75, 1])


@pytest.mark.skipif(os.name == "nt", reason="it signals a process group")
@pytest.mark.parametrize("how", ["Ctrl-C", "killed"])
def test_stopping_leaves_no_half_written_file_and_no_process(how):
    lay_out("slow.wav", "z.wav")
    # As in a user's script, nothing guards the top level.
    Path("script.py").write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from collection.jobs import Copying\n"
        "from earwitness.collection.runner import run_files\n"
        "try: list(run_files(Copying(), 'in', 'out', jobs=1))\n"
        "except KeyboardInterrupt: pass\n"
    )
    options = {"env": ENVIRONMENT, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "script.py"], **options) as script:
        wait_for(Path("mark").exists)
        assert len(tree()) == 1
        os.killpg(script.pid, signal.SIGINT) if how == "Ctrl-C" else script.kill()
        said = script.communicate(timeout=60)[1]  # The worker holds this pipe until it ends.
    assert (said, tree()) == (b"a stray line\n", [])


@pytest.fixture
def dask_cluster():
    """A scheduler's address on loopback, and its two workers' processes by their ids."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **local)
        )
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        command += ["--dashboard-address=127.0.0.1:0", f"--local-directory={Path.cwd()}"]
        workers = {}
        for _ in range(2):
            worker = subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
            stack.enter_context(worker)
            stack.callback(worker.kill)
            workers[worker.pid] = worker
        wait_for(lambda: len(scheduler.scheduler.workers) == 2)
        yield scheduler.scheduler_address, workers


def test_a_cluster_outlives_a_worker_and_gives_the_same_files(dask_cluster, run, monkeypatch):
    address, workers = dask_cluster
    lay_out("a.wav", "b.wav", "slow.wav", "z.wav")

    def kill_midway():
        wait_for(Path("mark").exists)
        workers[int(Path("mark").read_text().split()[1])].kill()

    (killer := threading.Thread(target=kill_midway, daemon=True)).start()
    errors = [each.error for each in run_files(Copying(), "in", "out", cluster=address)]
    assert errors == [""] * 4
    killer.join()
    assert sum(worker.poll() is None for worker in workers.values()) == 1
    wait_for(lambda: tree() == tree("in"))

    write_tune(Path("music/a.wav"))
    transcribe = "transcribe music --profile fast --format csv"
    assert run(f"{transcribe} -o far --cluster {address}")[::2] == (0, "")
    assert run(f"{transcribe} -o near")[0] == 0
    assert Path("far/a.notes.csv").read_bytes() == Path("near/a.notes.csv").read_bytes()

    monkeypatch.setattr(cluster, "digest", lambda method: "an older one")
    status, _, complaint = run(f"{transcribe} -o other --cluster {address}")
    assert (status, "another release" in complaint) == (1, True)


def test_no_scheduler_is_one_line(run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_PATIENCE", 0.2)
    lay_out("a.wav")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        said = f"earwitness: {address}: no Dask scheduler answers there\n"
        assert run(f"transcribe in --cluster {address}") == (1, "", said)
    assert run("transcribe in --cluster nonsense://")[0] == 2
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "earwitness[cluster]" in run(f"transcribe in --cluster {address}")[2]
