"""A match's log: one line of text for each thing that happened, with the time charged for it.

The setup and these lines are all that is stored, so their forms must never change.
"""

from typing import Literal, NamedTuple, cast

Verb = Literal[
    "move", "bid", "flag", "pause", "forfeit", "propose", "reject", "ruling", "draw", "abort", "object", "go-on"
]


class Entry(NamedTuple):
    verb: Verb
    board: int
    player: int
    spent: int = 0  # milliseconds
    text: str = ""  # the move, the proposal or the reason

    def __str__(self) -> str:
        return f"{self.verb} {self.board} {self.player} {self.spent} {self.text}"


def parse_entry(line: str) -> Entry:
    verb, board, player, spent, text = line.split(" ", 4)
    return Entry(cast(Verb, verb), int(board), int(player), int(spent), text)
