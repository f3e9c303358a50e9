"""The CPU that `plyhall match` itself takes for each move, and whether it loses games on time.

The engines answer at once. Their CPU, which the run reports, is taken off the whole process tree's, so what is left
holds the runner's start-up, referee, logs, records, statistics and reports. The baseline is a bare Python loop that
passes the same engines a line and reads their answer: what the pipes alone cost on this machine.

    python benchmarks/arena.py [--games 2000] [--concurrency 1]
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ENGINE = """
import os, random, sys
for line in sys.stdin.buffer:
    if line.startswith(b"legal"):
        _, board, ply, *moves = line.split()
    elif line.startswith(b"turn"):
        os.write(1, b"move %s %s %s\\n" % (board, ply, random.choice(moves)))
    elif line.startswith(b"quit"):
        break
"""


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def bare_pipes(engine, moves=20_000):
    engines = [subprocess.Popen(engine, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    began = time.process_time()
    for ply in range(moves):
        each = engines[ply % 2]
        os.write(each.stdin.fileno(), b"legal 1.0 0 D3 C4 F5 E6\nturn 1.0 0 clocks=1000,1000\n")
        os.read(each.stdout.fileno(), 4096)
    used = time.process_time() - began
    for each in engines:
        each.communicate(b"quit\n")
    return used / moves


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", default="2000")
    parser.add_argument("--concurrency", default="1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "instant.py").write_text(ENGINE)
        engine = [sys.executable, "-S", str(Path(folder, "instant.py"))]
        baseline = bare_pipes(engine)
        command = [sys.executable, "-m", "plyhall", "match", "8", *["--engine", f"line:{shlex.join(engine)}"] * 2]
        command += ["--games", options.games, "--concurrency", options.concurrency, "--clock", "1s+0.01s"]
        command += ["--random-plies", "0"]  # opening moves are refereed, but not counted
        cpu, began = children_cpu(), time.monotonic()
        done = subprocess.run([*command, "--out", Path(folder, "out"), "--json"], capture_output=True, check=True)
        cpu, seconds = children_cpu() - cpu, time.monotonic() - began
    results = json.loads(done.stdout)
    moves, engines = results["moves"], results["engines"]
    theirs = sum(each["cpu_seconds"] for each in engines)
    print(f"games                {results['games']} ({moves} moves, {results['games'] / seconds:.0f} games/s)")
    print(f"runner's CPU         {(cpu - theirs) / moves * 1e6:.0f} µs a move")
    print(f"bare pipes' CPU      {baseline * 1e6:.0f} µs a move")
    print(f"engines' CPU         {theirs / moves * 1e6:.0f} µs a move")
    print(f"losses on time       {sum(each['faults'].get('timeout', 0) for each in engines)}")
    print(f"all forfeits         {sum(each['forfeits'] for each in engines)}")


if __name__ == "__main__":
    main()
