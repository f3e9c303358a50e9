"""Runs every command with odd arguments, and prints each call that shows a traceback. Its argument is how many each.

A call is a fork of this process, which saves starting Python. It runs in a folder of its own, and is stopped if it
goes on for long, as a server or a deep search rightly may.
"""

import os
import signal
import socket
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from random import Random

import typer

from plyhall._cli.main import application, main

SECONDS = float(os.environ.get("PLYHALL_FUZZ_SECONDS", 0.3))
NUMBERS = ["0", "-1", "1", "2", "0.5", "1e-400", "1e308", "nan", "inf", "-inf", "٣", "4294967296", "9" * 30, "9" * 5000]
PATHS = ["", ".", "-", "no/a.txt", "game.txt/a", "game.txt", "empty.sgf", "junk.toml", "loop", "n" * 300, "~no9/a"]
WORDS = [" ", "a,b", "1,", "=", "a=", ":", "'", "%s{0}", "\udcff", "Ж\n", "0001-01-01", "4", "chess", "kropki:4"]
ENGINE = "builtin:random"
USUAL = {
    "files": "game.txt",
    "file": "game.txt",
    "source": "game.txt",
    "game": "4",
    "depth": "1",
    "engine": ENGINE,
    "to": "sgf",
    "text": "a1",
    "door": "guests",
    "output": "out.txt",
}
EXTRA = {
    "match": ["--engine", ENGINE, "--engine", f"{ENGINE} name=b", "--games=2", "--concurrency=1"],
    "tune": ["--engine", ENGINE, "--games=2", "--concurrency=1"],
    "analyze": ["--depth=1"],
    "serve": ["--http-port=0", "--line-port=0", "--ggs-port=0"],
}


def commands(group, words=()):
    for name, command in group.commands.items():
        if getattr(command, "commands", None):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def odd_values(name, closed):
    """Whatever names a machine is either malformed or a closed port of our own."""
    if name in ("address", "server"):
        return [closed, f"tls://{closed}", "127.0.0.1:99999", "127.0.0.1:-1", "127.0.0.1:x", ":1", "Ж" * 70 + ":1"]
    if name == "scheduler":
        return ["nothing://", "tcp://127.0.0.1:x"]
    if name == "host":
        return ["127.0.0.1", "Ж" * 70, "Ж..б"]
    if name == "db":
        sqlite = [f"sqlite:///{path}" for path in (*PATHS, "a.db?timeout=x", "a.db?no=1")]
        return [*sqlite, "sqlite+no:///a.db", "x", f"postgresql://{closed}/a", f"postgresql://{closed}/a?port=x"]
    if name.endswith("_port"):
        return ["-1", "65536", "x", "9" * 30]
    if name in ("concurrency", "threads"):  # a large one that was taken at its word would harm the machine
        return ["0", "-1", "2", "x", "9" * 30]
    return NUMBERS + PATHS + WORDS


def call_of(words, command, rng, closed):
    parameters = [each for each in command.params if each.name != "help"]
    odd = rng.sample(parameters, min(len(parameters), rng.choice([1, 1, 2])))
    options, arguments = [], []
    for each in parameters:
        is_option = each.opts[0].startswith("-")
        if each in odd:
            value = rng.choice(odd_values(each.name, closed))
        elif each.required:
            value = closed if each.name == "address" else USUAL.get(each.name, "ann")
        else:
            continue
        if not is_option:
            arguments.append(value)
        else:
            options.append(each.opts[0] if each.is_flag else f"{each.opts[0]}={value}")
    return [*words, *EXTRA.get(words[0], ()), *options, "--", *arguments]


def be_the_command(call, folder):
    os.setsid()
    os.chdir(folder)
    os.environ.update(HOME=str(folder), XDG_DATA_HOME=str(folder), PLYHALL_DATA=str(folder / "data"))
    for number, (path, mode) in enumerate([(os.devnull, "r"), (os.devnull, "w"), ("../errors", "w")]):
        os.dup2(os.open(path, os.O_RDONLY if mode == "r" else os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["plyhall", *call]
    try:
        main()
    except Exception:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        os._exit(0)


def errors_of(call):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        (folder := Path(root, "work")).mkdir()
        (folder / "game.txt").write_text("f5d6c3d3c4\n")
        (folder / "empty.sgf").touch()
        (folder / "junk.toml").write_bytes(b"\xff\x00[")
        (folder / "loop").symlink_to("loop")
        Path(root, "errors").touch()
        if not (child := os.fork()):
            be_the_command(call, folder)
        until = time.monotonic() + SECONDS
        while not (ended := os.waitpid(child, os.WNOHANG))[0] and time.monotonic() < until:
            time.sleep(0.003)
        errors = Path(root, "errors").read_text(errors="replace")
        for stop in (os.killpg, os.kill)[: 1 if ended[0] else 2]:
            with suppress(ProcessLookupError):
                stop(child, signal.SIGKILL)
        if not ended[0]:
            os.waitpid(child, 0)
        return errors + ("Traceback: ended by a signal" if os.WIFSIGNALED(ended[1]) else "")


if __name__ == "__main__":
    for module in ("_server.serving", "_arena.run", "_records.formats"):
        import_module(f"plyhall.{module}")
    count, calls = int(sys.argv[1]), 0
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for words, command in commands(typer.main.get_command(application())):
            if sys.argv[2:] and words[0] not in sys.argv[2:]:
                continue
            rng = Random(" ".join(words))
            for _ in range(-(-count * len(command.params) // 10)):
                call, calls = call_of(words, command, rng, f"127.0.0.1:{unheard.getsockname()[1]}"), calls + 1
                if "Traceback" in (errors := errors_of(call)):
                    print(ascii([word[:60] for word in call]), *errors.splitlines()[-4:], sep="\n", flush=True)
    print(calls, "calls")
