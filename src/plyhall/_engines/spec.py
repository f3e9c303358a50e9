"""What a user says about an engine."""

import re
from dataclasses import dataclass, field
from pathlib import Path

FUNCTION = "function"
"""The protocol of a Python function, which no text can name."""


@dataclass(frozen=True)
class EngineSpec:
    protocol: str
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
    nodes: int | None = None  # the most positions to search for a move

    @property
    def usual_name(self) -> str:
        if self.protocol == "builtin":
            return f"builtin:{self.command[0]}"
        stems = [Path(word).stem for word in self.command if not word.startswith("-")] or ["engine"]
        is_interpreter = re.fullmatch(r"python[0-9]*|pypy[0-9]*|node|java|(ba)?sh|ruby|perl|wine", stems[0])
        return re.sub(r"[^\w.+-]", "_", stems[1] if is_interpreter and stems[1:] else stems[0])[:30] or "engine"
