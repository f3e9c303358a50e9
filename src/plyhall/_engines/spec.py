"""What a user says about an engine: `[SETTING=VALUE…] PROTOCOL:COMMAND`, or the same as a TOML table."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plyhall._engines.builtin import PLAYERS
from plyhall._engines.drivers import protocols
from plyhall._errors import PlyhallError, quoted
from plyhall._platform import split_command
from plyhall._referee import UNTIMED, parse_clock

_SETTINGS = ("name", "dir", "private_dir", "depth", "clock", "memory", "wrapper")
_NAME = re.compile(r"[\w.:+-]{1,40}")
_SETTING = re.compile(r"""\s*((?:[\w.-]|"[^"]*"|'[^']*')+=(?:[^\s"']|"[^"]*"|'[^']*')*|"[^"]*=[^"]*"|'[^']*=[^']*')""")


@dataclass(frozen=True)
class EngineSpec:
    protocol: str  # a module of `drivers`
    command: tuple[str, ...]
    name: str = ""
    dir: str | None = None
    private_dir: bool = False  # each process runs in a scratch folder with links to what `dir` holds
    depth: int | None = None
    clock: str | None = None
    memory: int | None = None  # megabytes
    wrapper: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)  # for the engine, in its protocol's own way
    env: dict[str, str] = field(default_factory=dict)
    home: str = "."  # where relative paths start from

    @property
    def usual_name(self) -> str:
        if self.protocol == "builtin":
            return f"builtin:{self.command[0]}"
        stems = [Path(word).stem for word in self.command if not word.startswith("-")] or ["engine"]
        is_interpreter = re.fullmatch(r"python[0-9]*|pypy[0-9]*|node|java|(ba)?sh|ruby|perl|wine", stems[0])
        return re.sub(r"[^\w.+-]", "_", stems[1] if is_interpreter and stems[1:] else stems[0])[:30] or "engine"


def parse_spec(text: str) -> EngineSpec:
    table: dict[str, Any] = {"options": {}, "env": {}}
    while found := _SETTING.match(text):
        key, _, value = "".join(words_of(found[1], "a setting")).partition("=")
        group, dot, name = key.partition(".")
        if dot and group in ("option", "env"):
            table["options" if group == "option" else "env"][name] = value
        elif key in _SETTINGS:
            table[key] = value
        else:
            known = ", ".join(_SETTINGS)
            raise PlyhallError(f"an engine has no setting {quoted(key)}: use {known}, option.NAME or env.NAME")
        text = text[found.end() :]
    return read_spec(table | {"command": text.strip()}, Path.cwd())


def read_spec(table: Mapping[str, Any], home: Path) -> EngineSpec:
    if unknown := table.keys() - {*_SETTINGS, "command", "options", "env"}:
        known = ", ".join(("command", *_SETTINGS, "options", "env"))
        raise PlyhallError(f"an engine has no setting {quoted(min(unknown))}: use {known}")
    text = str(table.get("command", ""))
    protocol, _, command = text.partition(":")
    if protocol not in protocols() or not command.strip():
        prefixes = ", ".join(f"{each}:" for each in protocols() if each != "builtin")
        raise PlyhallError(f"an engine is builtin:NAME, or one of {prefixes} and a command, not {quoted(text)}")
    if protocol == "builtin" and text not in PLAYERS:
        raise PlyhallError(f"there is no engine {quoted(text)}: use {', '.join(PLAYERS)}")
    name = str(table.get("name", ""))
    if "name" in table and not _NAME.fullmatch(name):
        raise PlyhallError(f"an engine's name is 1 to 40 letters, digits and _.:+-, not {quoted(name)}")
    private = str(table.get("private_dir", False)).lower()
    if private not in ("true", "false"):
        raise PlyhallError(f"private_dir is true or false, not {quoted(private)}")
    return EngineSpec(
        protocol,
        words_of(command, "an engine's command"),
        name,
        os.path.abspath(home / os.path.expanduser(str(table["dir"]))) if "dir" in table else None,
        private == "true",
        _count(table, "depth"),
        clock_named(str(table["clock"])) if "clock" in table else None,
        _count(table, "memory"),
        words_of(str(table.get("wrapper", "")), "the wrapper"),
        _texts(table, "options"),
        _texts(table, "env"),
        os.path.abspath(home),
    )


def clock_named(text: str) -> str:
    return str(UNTIMED if text.lower() == "none" else parse_clock(text))


def words_of(command: str, what: str) -> tuple[str, ...]:
    try:
        if "\0" in command:
            raise ValueError("it holds a null character")
        return tuple(split_command(command))
    except ValueError as error:
        raise PlyhallError(f"{what} cannot be read ({str(error).lower()}): {quoted(command)}") from None


def _count(table: Mapping[str, Any], key: str) -> int | None:
    if key in table and not re.fullmatch(r"[1-9][0-9]{0,8}", str(table[key])):
        raise PlyhallError(f"an engine's {key} is a whole number from 1, not {quoted(str(table[key]))}")
    return int(table[key]) if key in table else None


def _texts(table: Mapping[str, Any], key: str) -> dict[str, str]:
    values = table.get(key, {})
    if not isinstance(values, dict):
        raise PlyhallError(f"an engine's {key} must be a table of names and values")
    texts = {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}
    for name, value in texts.items():
        if not name or "=" in name or not (name + value).isprintable():
            raise PlyhallError(f"{quoted(shlex.join([name, value]))} is not a name and a value on one line")
    return texts
