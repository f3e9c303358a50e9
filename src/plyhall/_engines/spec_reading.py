"""Reads an engine's spec: `[SETTING=VALUE…] PROTOCOL:COMMAND`, or the same as a TOML table."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plyhall._engines.builtin import PLAYERS
from plyhall._engines.drivers import SHARED, all_drivers
from plyhall._engines.spec import EngineSpec
from plyhall._errors import PlyhallError, quoted
from plyhall._platform import split_command
from plyhall._referee import UNTIMED, parse_clock

_SETTINGS = ("name", "dir", "private_dir", "depth", "nodes", "clock", "memory", "wrapper")
_NAME = re.compile(r"[\w.:+-]{1,40}")
_SETTING = re.compile(r"""\s*((?:[\w.-]|"[^"]*"|'[^']*')+=(?:[^\s"']|"[^"]*"|'[^']*')*|"[^"]*=[^"]*"|'[^']*=[^']*')""")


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
            raise PlyhallError(
                "an engine has no setting {key}: use {known}, option.NAME or env.NAME", key=quoted(key), known=known
            )
        text = text[found.end() :]
    return read_spec(table | {"command": text.strip()}, Path.cwd())


def read_spec(table: Mapping[str, Any], home: Path) -> EngineSpec:
    if unknown := table.keys() - {*_SETTINGS, "command", "options", "env"}:
        known = ", ".join(("command", *_SETTINGS, "options", "env"))
        raise PlyhallError("an engine has no setting {unknown}: use {known}", unknown=quoted(min(unknown)), known=known)
    text = str(table.get("command", ""))
    protocol, _, command = text.partition(":")
    if (protocol not in SHARED and protocol not in all_drivers()) or not command.strip():
        prefixes = ", ".join(f"{each}:" for each in all_drivers() if each != "builtin")
        raise PlyhallError(
            "an engine is builtin:NAME, or one of {prefixes} and a command, not {text}",
            prefixes=prefixes,
            text=quoted(text),
        )
    if protocol == "builtin" and text not in PLAYERS:
        raise PlyhallError("there is no engine {text}: use {choices}", text=quoted(text), choices=", ".join(PLAYERS))
    name = checked_name(str(table["name"])) if "name" in table else ""
    private = str(table.get("private_dir", False)).lower()
    if private not in ("true", "false"):
        raise PlyhallError("private_dir is true or false, not {private}", private=quoted(private))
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
        _count(table, "nodes"),
    )


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise PlyhallError("an engine's name is 1 to 40 letters, digits and _.:+-, not {name}", name=quoted(name))
    return name


def spec_text(spec: EngineSpec) -> str:
    """What `parse_spec` reads, in the spec's own home."""
    settings = {key: getattr(spec, key) for key in _SETTINGS} | {"wrapper": shlex.join(spec.wrapper)}
    settings |= {
        "private_dir": spec.private_dir and "true",
        "clock": "none" if spec.clock == str(UNTIMED) else spec.clock,
    }
    words = [f"{key}={shlex.quote(str(value))}" for key, value in settings.items() if value]
    for group, values in (("option", spec.options), ("env", spec.env)):
        words += (f"{group}.{shlex.quote(name)}={shlex.quote(value)}" for name, value in values.items())
    return " ".join([*words, f"{spec.protocol}:{shlex.join(spec.command)}"])


def clock_named(text: str) -> str:
    return str(UNTIMED if text.lower() == "none" else parse_clock(text))


def words_of(command: str, what: str) -> tuple[str, ...]:
    try:
        if "\0" in command:
            raise ValueError("it holds a null character")
        return tuple(split_command(command))
    except ValueError as error:
        raise PlyhallError(
            "{what} cannot be read ({error}): {command}", what=what, error=str(error).lower(), command=quoted(command)
        ) from None


def _count(table: Mapping[str, Any], key: str) -> int | None:
    if key in table and not re.fullmatch(r"[1-9][0-9]{0,8}", str(table[key])):
        raise PlyhallError(
            "an engine's {key} is a whole number from 1, not {table}", key=key, table=quoted(str(table[key]))
        )
    return int(table[key]) if key in table else None


def _texts(table: Mapping[str, Any], key: str) -> dict[str, str]:
    values = table.get(key, {})
    if not isinstance(values, dict):
        raise PlyhallError("an engine's {key} must be a table of names and values", key=key)
    texts = {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}
    for name, value in texts.items():
        if not name or "=" in name or not (name + value).isprintable():
            raise PlyhallError(
                "{choices} is not a name and a value on one line", choices=quoted(shlex.join([name, value]))
            )
    return texts
