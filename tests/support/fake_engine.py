"""A line-protocol engine that plays the first legal move, or goes wrong on its second move of a game.

Usage: fake_engine.py BEHAVIOUR [once=FILE] [pids=FILE] [pause=SECONDS]
With `once`, it goes wrong only if it is the first to create that file.
"""

import os
import subprocess
import sys
import time

behaviour, settings = sys.argv[1], dict(word.split("=", 1) for word in sys.argv[2:])


def goes_wrong(how):
    if behaviour != how:
        return False
    try:
        if "once" in settings:
            open(settings["once"], "x").close()
    except FileExistsError:
        return False
    print(f"about to go wrong: {how}", file=sys.stderr, flush=True)
    return True


def note(pid):
    if "pids" in settings:
        with open(settings["pids"], "a") as file:
            print(pid, file=file)


note(os.getpid())
if goes_wrong("slow-start"):
    time.sleep(600)
if goes_wrong("dead"):
    sys.exit(1)
if behaviour == "sleepy":
    time.sleep(3)
if behaviour == "parent":
    note(subprocess.Popen(["sleep", "600"]).pid)
print(f"folder {os.getcwd()} flavour {os.environ.get('FLAVOUR')}", file=sys.stderr, flush=True)
for line in sys.stdin:
    verb, *words = line.split()
    if verb == "quit" and behaviour != "parent":
        break
    if verb == "legal":
        move = words[-1 if behaviour == "last" else 2]
    if verb != "turn":
        continue
    time.sleep(float(settings.get("pause", 0)))
    if words[1] in ("2", "3"):
        if goes_wrong("exit"):
            sys.exit(3)
        if goes_wrong("hang"):
            time.sleep(600)
        if goes_wrong("late"):
            time.sleep(3.2)
        if goes_wrong("illegal"):
            move = "Z9"
        if goes_wrong("babble"):
            move = "?!"
        if goes_wrong("greedy"):
            try:
                hoard = bytearray(400 << 20)
            except MemoryError:
                sys.exit("MemoryError")
        if goes_wrong("resign"):
            print("resign", words[0], flush=True)
            continue
        for how, stream, text in (("flood", 1, b"spam\n"), ("flood-errors", 2, b"spam\n"), ("endless-line", 1, b"x")):
            if goes_wrong(how):
                while True:
                    os.write(stream, text * 10_000)
    print(f"move {words[0]} {words[1]} {move}\n" * (1 + (behaviour == "twice")), end="", flush=True)
