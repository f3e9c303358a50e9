"""The built-in players, each in a process of its own like any other engine."""

import sys
from collections.abc import Sequence

from plyhall._engines.builtin import search_for
from plyhall._engines.drivers.line import LineDriver
from plyhall._engines.session import Terms
from plyhall._engines.spec import EngineSpec


class BuiltinDriver(LineDriver):
    @classmethod
    def command(cls, spec: EngineSpec) -> Sequence[str]:
        return [sys.executable, "-P", "-m", "plyhall._engines.serving", spec.command[0]]

    def check(self, terms: Terms) -> None:
        search_for(f"builtin:{self.spec.command[0]}", terms.start.game)
