"""Runs `plyhall match` with fake engines."""

import json
import shlex
import sys
import time
from pathlib import Path

from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from support.command import plyhall

NO_OPENING = ("--random-plies", 0)
FAKE = Path(__file__).with_name("fake_engine.py")


def fake(behaviour, settings="", script=FAKE, **options):
    words = [sys.executable, "-S", str(script), behaviour, *(f"{key}={value}" for key, value in options.items())]
    return f"{settings} line:{shlex.join(words)}".strip()


def arguments(game, engines, *more):
    return ["match", game, *(word for engine in engines for word in ("--engine", engine)), *map(str, more)]


def match(game, engines, *more, status=0, **options):
    """The results, with standard error under `errors`. The clock is long unless the test sets a limit."""
    clock = () if {"--clock", "--depth"} & set(more) else ("--clock", "10m")
    done = plyhall(*arguments(game, engines, *more, *clock, "--json"), **options)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout) | {"errors": done.stderr}


def refusal(game, engines, *more):
    done = plyhall(*arguments(game, engines, *more))
    assert done.returncode == 2 and not done.stdout, done.stdout + done.stderr
    return done.stderr


def check(file):
    """Each record's status and number of moves."""
    verdicts = map(check_record, read_records(file.read_bytes()))
    return [{"status": verdict.status, "moves": verdict.moves} for verdict in verdicts]


def journal(folder):
    file = folder / "journal.jsonl"
    return [json.loads(line) for line in (file.read_text() if file.exists() else "").split("\n")[:-1]]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return True


def gone(pids):
    """Whether every process in this file has ended."""

    def is_alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False

    return not any(map(is_alive, pids.read_text().split()))
