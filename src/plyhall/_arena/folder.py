"""A run's folder. `run.json` and `journal.jsonl` are the run; every other file is made from them."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from plyhall._arena.work import Forfeit, Played
from plyhall._engines.drivers import driver_for
from plyhall._engines.logs import LogFile
from plyhall._engines.secrets import HIDDEN, hide_in_command, hide_settings
from plyhall._errors import PlyhallError
from plyhall._records.formats import NOTATION, extension_of
from plyhall._referee import UNTIMED

VERSION = 3
_SYNC_SECONDS = 1.0
_OURS = re.compile(r"journal\.jsonl|run\.json(\.new)?|games\.\w+|standings\.csv|report\.html|variants\.ini|logs")


class Folder:
    def __init__(self, path: Path, names: Sequence[str], log_bytes: int) -> None:
        self.path = path
        self._log_bytes = log_bytes
        self._log_paths = [
            path / "logs" / f"{n}-{re.sub(r'[^A-Za-z0-9_.+-]', '_', s)}.log" for n, s in enumerate(names, 1)
        ]
        self._logs: dict[int, LogFile] = {}
        self._records: dict[str, IO[bytes]] = {}
        self._synced = time.monotonic()
        self._is_dirty = False
        self._format = ""
        if not (path / "journal.jsonl").exists() and path.is_dir():
            taken = [entry.name for entry in path.iterdir() if _OURS.fullmatch(entry.name)]
            if taken:
                raise PlyhallError(
                    "{path} has a {taken} but no journal.jsonl: give another folder for --out",
                    path=path,
                    taken=min(taken),
                )
        path.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(path / ".lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise PlyhallError("another run is using {path}", path=path) from None
        self._journal = (path / "journal.jsonl").open("a+b")

    def read_run(self) -> dict[str, Any] | None:
        file = self.path / "run.json"
        if not file.exists() and not os.fstat(self._journal.fileno()).st_size:
            return None
        try:
            run = json.loads(file.read_bytes())
            is_later = run["version"] > VERSION
            if not is_later and not (type(run["seed"]) is int and run["settings"]["engines"] and run["files"]):
                raise ValueError
        except (ValueError, LookupError, TypeError):
            raise PlyhallError("{file} is damaged, so this run cannot be resumed", file=file) from None
        if is_later:
            raise PlyhallError("{path} was written by a later release of Plyhall", path=self.path)
        return _from_format_1(run) if run["version"] == 1 else dict(run)

    def start_afresh(self) -> None:
        """Raises an error if that would lose a game."""
        if any(each.moves or not each.forfeit for each in self.replay()):
            raise PlyhallError(
                "{path} holds a run: go on with it by --resume, or give another folder for --out", path=self.path
            )
        self._journal.truncate(0)

    def write_run(self, seed: int, settings: dict[str, Any], files: list[dict[str, str]]) -> None:
        run = {"version": VERSION, "seed": seed, "settings": without_secrets(settings, seed), "files": files}
        self.write("run.json", json.dumps(run, indent=1) + "\n")

    def write(self, name: str, text: str) -> None:
        """All or nothing."""
        new = self.path / f"{name}.new"
        with new.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        new.replace(self.path / name)

    def replay(self) -> Iterator[Played]:
        """The games so far. A last line that a crash cut short is dropped, and its game is played again."""
        self._journal.seek(0)
        length = 0
        for number, line in enumerate(self._journal, 1):
            if not line.endswith(b"\n"):
                break
            length += len(line)
            try:
                played = _read_line(json.loads(line), len(self._log_paths))
            except (ValueError, LookupError, TypeError):
                raise PlyhallError(
                    "line {number} of {path} is damaged", number=number, path=self.path / "journal.jsonl"
                ) from None
            yield played
        self._journal.truncate(length)

    def rewrite_records(self, format: str) -> None:
        """So that they hold exactly the journal's games, wherever the last run stopped."""
        self._format = format
        self._records[format] = (self.path / f"games.{extension_of(format)}").open("wb")
        for played in self.replay():
            self._add_record(played.record)

    def _add_record(self, text: str) -> None:
        format = NOTATION if text.startswith("Game: ") else self._format
        if format not in self._records:
            self._records[format] = (self.path / f"games.{extension_of(format)}").open("wb")
        self._records[format].write(text.encode())

    def add(self, played: Played) -> None:
        entry = vars(played) | {"forfeit": played.forfeit and played.forfeit._asdict()}
        del entry["logs"]
        self._journal.write(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        self._journal.flush()
        self._add_record(played.record)
        self._is_dirty = True

    def sync(self, at_once: bool = False) -> None:
        if self._is_dirty and (at_once or time.monotonic() > self._synced + _SYNC_SECONDS):
            self._synced, self._is_dirty = time.monotonic(), False
            os.fsync(self._journal.fileno())
            for file in self._records.values():
                file.flush()
            for log in self._logs.values():
                log.flush()

    def log(self, engine: int, title: str, text: bytes) -> None:
        if text and self._log_bytes:
            if engine not in self._logs:
                self._logs[engine] = LogFile(self._log_paths[engine], self._log_bytes)
            self._logs[engine].write(f"# {title}\n".encode() + text)

    def close(self) -> None:
        self.sync(at_once=True)
        is_unused = not (self.path / "run.json").exists() and not os.fstat(self._journal.fileno()).st_size
        for file in (*self._records.values(), self._journal):
            file.close()
        for log in self._logs.values():
            log.close()
        if is_unused:
            (self.path / "journal.jsonl").unlink()
        with suppress(OSError):  # Windows lets go of it only with the lock
            Path(self._lock.lock_file).unlink()
        self._lock.release()


def _read_line(entry: dict[str, Any], engines: int) -> Played:
    first, second = entry["engines"]
    forfeit = entry["forfeit"] and Forfeit(**entry["forfeit"])
    # Format 1 does not say who moved, but whoever forfeits within the first two moves has not.
    usual = [not (forfeit and forfeit.engine == engine and entry["moves"] < 2) for engine in (first, second)]
    entry.update(engines=(first, second), forfeit=forfeit, has_moved=tuple(entry.get("has_moved", usual)))
    played = Played(**entry)
    if not (0 <= first < second < engines and played.points and set(played.points) <= {0, 1, 2}):
        raise ValueError
    return played


def without_secrets(settings: dict[str, Any], seed: int) -> dict[str, Any]:
    """People share a run's folder, so it holds only enough to tell that such a value has changed."""

    def hide(value: str) -> str:
        return HIDDEN + hashlib.pbkdf2_hmac("sha256", value.encode(), str(seed).encode(), 100_000).hex()[:16]

    engines = [
        engine
        | {key: hide_in_command(engine[key], hide) for key in ("command", "wrapper")}
        | {key: hide_settings(engine[key], hide) for key in ("options", "env")}
        for engine in settings["engines"]
    ]
    return settings | {"engines": engines}


def _from_format_1(run: dict[str, Any]) -> dict[str, Any]:
    for engine in run["settings"]["engines"]:
        if engine["depth"] and not driver_for(engine["protocol"]).takes_depth(engine["command"]):
            engine.update(depth=None, clock=engine["clock"] or str(UNTIMED))  # it was never told that depth
    return run | {"settings": without_secrets(run["settings"], run["seed"])}


def changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """How the settings differ from the stored ones, in words."""
    now = json.loads(json.dumps(now))
    found = _differences(before | {"engines": len(before["engines"])}, now | {"engines": len(now["engines"])}, "")
    for number, engines in enumerate(zip(before["engines"], now["engines"], strict=False), 1):
        found += _differences(*engines, f"engine {number}'s ")
    return found


def _differences(before: dict[str, Any], now: dict[str, Any], owner: str) -> list[str]:
    return [
        f"the {key} changed"
        if key in ("openings", "definition")
        else f"{owner}{key} was {json.dumps(before.get(key))} and is now {json.dumps(now.get(key))}"
        for key in sorted(before.keys() | now.keys())
        if before.get(key) != now.get(key)
    ]
