"""Runs the real command."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryFile

from support.forking import Forked, can_fork

PLYHALL = [sys.executable, "-m", "plyhall"]


def _run_forked(arguments, data, **options):
    reading, writing = os.pipe()
    with TemporaryFile() as output, TemporaryFile() as errors:
        with open(reading, "rb") as input:
            process = Forked(arguments, (input, output, errors), **options)
        try:
            with suppress(BrokenPipeError), open(writing, "wb") as pipe:
                pipe.write(data)
            status = process.wait(200)
        finally:
            process.kill()
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(arguments, status, output.read(), errors.read())


def plyhall(*arguments, input=b"", **options):
    """The finished process, with its output as text. It must never show a traceback."""
    data = input.encode() if isinstance(input, str) else input
    if can_fork(options):
        done = _run_forked(arguments, data, **options)
    else:
        done = subprocess.run([*PLYHALL, *map(str, arguments)], input=data, capture_output=True, timeout=200, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def check(*files):
    return [json.loads(line) for line in plyhall("check", "--json", *files).stdout.splitlines()]
