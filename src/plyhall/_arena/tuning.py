"""A run in which an engine plays itself, and each result moves its options."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from plyhall._arena import report, summary
from plyhall._arena.folder import Folder
from plyhall._arena.run import Run
from plyhall._arena.spsa import Spsa
from plyhall._arena.work import Played
from plyhall._engines.secrets import hide_in_command, hide_named
from plyhall._engines.spec import EngineSpec
from plyhall._engines.spec_reading import spec_text

_SHARED_FLAGS: tuple[str, ...] = (
    "openings",
    "opening_plies",
    "random_plies",
    "position",
    "variants",
    "concurrency",
    "scheduler",
)
_SHARED_FLAGS += ("margin", "start_timeout", "hang_timeout", "adjudicate_win", "adjudicate_draw", "adjudicate_solve")


class Tuning(Run):
    def _begin(self) -> None:
        self.spsa = Spsa(self.settings.parameters, self.settings.games // 2, self.seed)
        self._leads: dict[int, int | None] = {}  # of pairs with one game played

    def _options(self, pair: int) -> tuple[dict[str, str], ...]:
        return self.spsa.options(pair)

    def _learn(self, played: Played) -> None:
        # A failed start says nothing of the values.
        lead = None if played.forfeit and played.forfeit.at_start else sum(played.points) - len(played.points)
        if len(played.points) == 1 and played.pair not in self._leads:
            self._leads[played.pair] = lead
        elif (other := self._leads.pop(played.pair, 0)) is not None and lead is not None:
            self.spsa.step(played.pair, lead + other)

    def _standing(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.spsa.values.items())

    def _rows(self) -> list[list[str]]:
        rows = [["Parameter", "Min", "Max", "Start", "Tuned"]]
        for each in self.spsa.parameters:
            rows.append([each.name, *map(each.text, (each.low, each.high, each.start, self.spsa.values[each.name]))])
        return rows

    def _findings(self) -> list[str]:
        lines = [f"{self.spsa.decisive} of {self.spsa.steps} pairs were won by one side, and so moved the values"]
        if self.spsa.steps and not self.spsa.decisive:
            lines.append("See that the engine heeds these options, and that their ranges are wide enough to matter")
        return lines + summary.mishaps(self.settings, self.tally)

    def _write_reports(self, folder: Folder) -> None:
        folder.write(
            "report.html", report.of_tuning(self.settings, self.seed, self.spsa, self._rows(), self._findings())
        )

    def test_command(self, flags: Mapping[str, Any]) -> str:
        """The match of the tuned values against the first ones. `flags` are those that the run was given."""
        base = self.settings.conditions.engines[0]
        tuned = {each.name: each.text(self.spsa.values[each.name]) for each in self.spsa.parameters}
        starts = {name: base.options[name] for name in tuned}
        words = ["plyhall", "match", self.settings.conditions.game]
        for name, options in (("tuned", tuned), ("start", starts)):
            spec = _without_secrets(base)
            words += ("--engine", spec_text(replace(spec, name=name, options=spec.options | options)))
        for key in _SHARED_FLAGS:
            if (value := flags.get(key)) is not None:
                words += (
                    "--" + key.replace("_", "-"),
                    ",".join(map(str, value)) if type(value) is list else str(value),
                )
        return shlex.join([*words, "--sprt", "0,10"])

    def as_json(self, test: str) -> dict[str, Any]:
        head = {"game": self.settings.conditions.game, "seed": self.seed, "finished": self.is_finished}
        forfeits = sum(score.faults.total() for score in self.tally.scores)
        return head | {"games": self.tally.games, "forfeits": forfeits, "params": self.spsa.values, "test": test}

    def as_text(self, test: str) -> str:
        head = f"{self.settings.conditions.game}: {self.tally.games} games, seed {self.seed}"
        blocks = [[head], summary.table(self._rows()), self._findings(), ["To test the result:", test]]
        return "\n\n".join(map("\n".join, blocks))


def _without_secrets(spec: EngineSpec) -> EngineSpec:
    """Results get pasted and kept."""
    return replace(
        spec,
        command=tuple(hide_in_command(spec.command)),
        wrapper=tuple(hide_in_command(spec.wrapper)),
        options=hide_named(spec.options),
        env=hide_named(spec.env),
    )
