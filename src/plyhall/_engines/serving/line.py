"""The line protocol, as an engine speaks it."""

import sys
from collections.abc import Iterable, Iterator

from plyhall._engines.builtin import BuiltinSession, Player
from plyhall._engines.faults import Resigned
from plyhall._engines.session import Request, Terms
from plyhall._errors import quoted
from plyhall._native import KernelMissing
from plyhall._protocol import parse_line
from plyhall._protocol.boards import Boards, Turn
from plyhall._protocol.messages import Ended, Start, Welcome, read_message


def serve(lines: Iterable[str], player: Player) -> Iterator[str]:
    boards, name = Boards(), ""
    sessions: dict[str, BuiltinSession] = {}  # by board
    for line in map(parse_line, lines):
        if line.verb == "quit":
            return
        try:
            message = read_message(line)
            if isinstance(message, Welcome):
                name, player = message.name, player.told(message.fields)
            elif isinstance(message, Start | Ended):
                sessions.pop(message.board, None)
            if isinstance(turn := boards.follow(message, name), Turn):
                board = boards[turn.board]
                if turn.board not in sessions:
                    sessions[turn.board] = BuiltinSession(
                        player, Terms(board.start, board.clock_of(name), None, board.komi)
                    )
                left, salt = int(turn.seconds_left * 1000), f"{name} {turn.board} {turn.ply}"
                try:
                    thought = sessions[turn.board].think(Request(turn.position, board.moves, left=left, salt=salt))
                    yield f"move {turn.board} {turn.ply} {thought.as_bid() if turn.bidding else thought.move}"
                except Resigned:
                    yield f"resign {turn.board}"
        except KernelMissing:
            raise
        except (ValueError, LookupError) as error:
            print(f"plyhall: cannot follow {quoted(str(line))}: {error}", file=sys.stderr)
