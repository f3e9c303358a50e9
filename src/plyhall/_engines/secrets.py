"""Keeps what may be a secret in an engine's settings out of logs, reports and a run's folder."""

import re
from collections.abc import Callable, Mapping, Sequence

from plyhall._engines.spec import EngineSpec

HIDDEN = "***"
OUR_SECRETS = ("PLYHALL_TOKEN", "PLYHALL_PASSWORD", "PLYHALL_DB")
"""Environment variables that no engine inherits."""

_SECRET_NAME = re.compile(r"token|secret|passw|pwd|key|auth|licen[cs]e|credential|(?<![a-z])pin", re.IGNORECASE)
_HARMLESS = re.compile(r"[+-]?[0-9.]{0,9}|true|false|on|off", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(?<=://)[^/@\s]+(?=@)")
# A shorter value, such as `normal`, may stand anywhere in a log by chance.
_UNMISTAKABLE = 12


def _may_be_secret(name: str, value: str) -> bool:
    return bool(value and (_SECRET_NAME.search(name) or not _HARMLESS.fullmatch(value)))


def hide_settings(settings: Mapping[str, str], hide: Callable[[str], str]) -> dict[str, str]:
    return {name: hide(value) if _may_be_secret(name, value) else value for name, value in settings.items()}


def hide_named(settings: Mapping[str, str]) -> dict[str, str]:
    """Only those whose names say that they are secrets, for a command that should still run."""
    return {name: HIDDEN if _SECRET_NAME.search(name) else value for name, value in settings.items()}


def hide_in_command(words: Sequence[str], hide: Callable[[str], str] = lambda _: HIDDEN) -> list[str]:
    """The values of `--token X`, `API_KEY=X` and their like, and the logins in URLs."""
    shown = []
    for flag, word in zip(["", *words], words, strict=False):
        name, equals, value = word.partition("=")
        if flag.startswith("-") and "=" not in flag and _SECRET_NAME.search(flag) and not word.startswith("-"):
            shown.append(hide(word))
        elif value and _SECRET_NAME.search(name):
            shown.append(name + equals + hide(value))
        else:
            shown.append(_URL_PASSWORD.sub(lambda found: hide(found[0]), word))
    return shown


def secrets_in_text(spec: EngineSpec) -> re.Pattern[bytes] | None:
    """Finds them in what is said to or by the engine."""
    patterns: set[str] = set()

    def anywhere(value: str) -> str:
        patterns.add(rf"(?<!\w){re.escape(value)}(?!\w)" if len(value) < _UNMISTAKABLE else re.escape(value))
        return HIDDEN

    hide_in_command([*spec.wrapper, *spec.command], anywhere)
    for name, value in (*spec.options.items(), *spec.env.items()):
        if _may_be_secret(name, value):
            patterns.add(f"(?<={re.escape(name)}[= ]){re.escape(value)}")
            if _SECRET_NAME.search(name) or len(value) >= _UNMISTAKABLE:
                anywhere(value)
    return re.compile("|".join(sorted(patterns, key=len, reverse=True)).encode()) if patterns else None
