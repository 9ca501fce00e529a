"""A real Dask scheduler and two workers, all on loopback."""

import json
import socket
import subprocess
import sys
import time

import pytest

from hoyle import bundle
from hoyle.sim import cluster
from hoyle.sim.summaries import summarise
from tests.sim.helpers import DICE, RISKY, job_of, sample_of

# Refuses, before it is made, any connection or listener that is not on loopback.
LAUNCH = """
import importlib, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.bind") and arguments[1][0] != "127.0.0.1":
        raise SystemExit(f"{event} {arguments[1]}")
sys.addaudithook(guard)
importlib.import_module("distributed.cli." + sys.argv.pop(1)).main()
"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def launch(tmp_path_factory):
    """Starts a scheduler or a worker, in a folder that holds no rules."""
    folder, started = tmp_path_factory.mktemp("cluster"), []

    def launch(program, *arguments):
        command = [
            sys.executable,
            "-c",
            LAUNCH,
            program,
            *LOOPBACK,
            "--scheduler-file",
            "at.json",
            *arguments,
        ]
        started.append(subprocess.Popen(command, cwd=folder))
        return started[-1]

    launch.file = folder / "at.json"
    yield launch
    for process in started:
        process.kill()
        process.wait()


def eventually(attempt):
    for _ in range(1200):
        if found := attempt():
            return found
        time.sleep(0.05)
    pytest.fail("the cluster did not come up")


def test_a_cluster_gives_the_local_results_whatever_it_loses(launch, write, cli, monkeypatch):
    scheduler = launch("dask_scheduler", "--port", "0")
    workers = [launch("dask_worker", "--no-nanny", "--nthreads", n, "--local-directory", ".") for n in "12"]
    address = json.loads(eventually(lambda: launch.file.exists() and launch.file.read_text()))["address"]

    job, killed_at = job_of(RISKY), []

    def kill_one(done, total):
        if done > 500 and not killed_at:
            workers[0].kill()
            killed_at.append(done)

    with cluster.cluster_pool(address) as pool:
        eventually(lambda: pool.poll() or pool.workers == 2)
        write({"a.hoyle": DICE + RISKY})
        call = ["sim", "--sweep", "luck=0.2,0.4", "--runs", 400, "--until-error", "8%", "--format", "json"]
        assert cli(*call, "--scheduler", address).json == cli(*call, "--jobs", 1).json
        wrong = cli("sim", "--sweep", "luck=0,1s,1", "--runs", 2, "--scheduler", address)
        assert (wrong.status, "cannot be set to `1s`" in wrong.err) == (2, True)
        assert summarise(sample_of(job, 6000, pool, progress=kill_one)) == summarise(sample_of(job, 6000))
        assert killed_at[0] < 6000

        for name in ("Hoyle", "Python", "lark"):
            with pytest.MonkeyPatch.context() as patched:
                patched.setitem(cluster._VERSIONS, name, "0.0")
                older = cli("sim", "--scheduler", address)
                with pytest.raises(cluster.WorkersLost, match=f"a worker has {name}"):
                    pool.submit(job, 0, 1).result()
            assert (older.status, f"and needs {name} 0.0" in older.out) == (2, True)

        monkeypatch.setattr(cluster, "WITHOUT_WORKERS", 0.5)
        workers[1].kill()
        idle = cli("sim", "--scheduler", address)
        assert (idle.status, "has had no worker" in idle.out) == (2, True)

        scheduler.kill()
        with pytest.raises(cluster.WorkersLost):
            sample_of(job, 10, pool)
        pool.client.close()  # As it does itself, once it gives up on reconnecting.
        with pytest.raises(cluster.WorkersLost):
            pool.submit(job, 0, 10)


@pytest.mark.parametrize(("scheme", "listens"), [("tcp", False), ("tcp", True), ("tpc", False)])
def test_an_unreachable_scheduler_is_a_clear_error(write, cli, monkeypatch, scheme, listens):
    write({"a.hoyle": DICE})
    monkeypatch.setattr(cluster, "CONNECTING", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        address = f"{scheme}://127.0.0.1:{port.getsockname()[1]}"
        reply = cli("sim", "--scheduler", address, "--format", "json")
    assert (reply.status, reply.json["results"]) == (2, [])
    assert reply.err.startswith(f"error: no Dask scheduler answers at `{address}`")
    assert "address is empty" in cli("sim", "--scheduler", "").err


def test_the_digest_follows_the_code_and_the_packs_but_not_line_ends(tmp_path, monkeypatch):
    files = {"_PACKAGE": "a/b.py", "RULES": "pack/a.hoyle", "CODEX": "pack/a.yaml"}
    for name, file in files.items():
        monkeypatch.setattr(bundle, name, tmp_path / name)
        (tmp_path / name / file).parent.mkdir(parents=True)
    seen = {bundle.digest()}
    for name, file in files.items():
        for text in (b"1\n", b"2\n", b"2\r\n"):
            (tmp_path / name / file).write_bytes(text)
            seen.add(bundle.digest())
    assert len(seen) == 1 + 2 * len(files)


def test_without_dask_it_says_what_to_install(write, cli, monkeypatch):
    write({"a.hoyle": DICE})
    monkeypatch.setitem(sys.modules, "distributed", None)
    reply = cli("sim", "--scheduler", "127.0.0.1:1")
    assert (reply.status, "hoyle[dask]" in reply.err) == (2, True)
