"""Runs the real command."""

import json
import subprocess
import sys

PLYHALL = [sys.executable, "-m", "plyhall"]


def plyhall(*arguments, input=b"", **options):
    """The finished process, with its output as text. It must never show a traceback."""
    data = input.encode() if isinstance(input, str) else input
    done = subprocess.run([*PLYHALL, *map(str, arguments)], input=data, capture_output=True, timeout=200, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def check(*files):
    return [json.loads(line) for line in plyhall("check", "--json", *files).stdout.splitlines()]
