import json
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support.arena import arguments, fake, gone, journal, match, wait_for
from support.command import PLYHALL, plyhall


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(program, *more):
            command = [sys.executable, "-m", f"distributed.cli.{program}", "--scheduler-file", file, *more]
            command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("dask_scheduler", "--port", "0")
        workers = [start("dask_worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path) for _ in "ab"]
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        yield json.loads(file.read_text())["address"], workers


def test_a_worker_killed_midway_changes_no_result(tmp_path, cluster):
    address, workers = cluster
    pids, out = tmp_path / "pids", tmp_path / "out"
    engines = [fake("good", "name=a", pids=pids, pause=0.02), fake("last", "name=b")]
    common = ("--games", 60, "--seed", 3, "--random-plies", 3, "--clock", "9m")
    command = [*PLYHALL, *arguments("4", engines, *common, "--out", out, "--scheduler", address, "--json")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        wait_for(lambda: len(journal(out)) >= 4 and len(pids.read_text().split()) == 2)
        workers[0].kill()
        assert len(journal(out)) < 60
        results = json.loads(run.communicate(timeout=150)[0])
    assert run.returncode == 0 and wait_for(lambda: gone(pids), 20)
    alone = match("4", [fake("good", "name=a"), engines[1]], *common, "--out", tmp_path / "alone")

    def games(folder):
        return sorted((each["pair"], each["half"], each["digest"]) for each in journal(folder))

    assert games(out) == games(tmp_path / "alone") and len(games(out)) == 60
    for key in ("wins", "draws", "losses", "forfeits", "pentanomial", "elo"):
        assert results["engines"][0][key] == alone["engines"][0][key]
    assert "< move" in (out / "logs" / "1-a.log").read_text()
    assert (
        match("4", engines, *common, "--out", out, "--resume", "--scheduler", address)["games"]
        == len(journal(out))
        == 60
    )
    tuning = ("--param", "x=5,0,100", "--games", 8, "--scheduler", address, "--out", tmp_path / "tuned", "--json")
    assert json.loads(plyhall("tune", "4", "--engine", fake("good", "name=a"), *tuning).stdout)["games"] == 8
    assert len(set(re.findall(r"welcome a\+ x=(\d+)", (tmp_path / "tuned" / "logs" / "1-a+.log").read_text()))) > 1
