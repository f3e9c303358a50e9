"""The line protocol, as an engine speaks it."""

import sys
from collections.abc import Iterable, Iterator

from plyhall._client.boards import Boards, Turn
from plyhall._engines.serving.mind import Mind
from plyhall._errors import quoted
from plyhall._native import KernelMissing
from plyhall._protocol import parse_line


def serve(lines: Iterable[str], mind: Mind) -> Iterator[str]:
    boards, name = Boards(), ""
    for line in map(parse_line, lines):
        try:
            if line.verb == "quit":
                return
            if line.verb == "welcome":
                name, fields = line.arguments("NAME")[0], line.fields()
                mind.depth = int(fields["depth"]) if "depth" in fields else mind.depth
                mind.seconds = float(fields["seconds"]) if "seconds" in fields else mind.seconds
                mind.seed = fields.get("seed", mind.seed)
            elif isinstance(turn := boards.follow(line, name), Turn):
                board = boards[turn.board]
                left, clock = int(turn.seconds_left * 1000), board.clocks[board.players.index(name)]
                komi = float(board.komi or 0) if turn.position.game.bidding else 0
                thought = mind.think(turn.position, left, clock, f"{name} {turn.board} {turn.ply}", turn.ply // 2, komi)
                yield f"move {turn.board} {turn.ply} {thought.as_bid() if turn.bidding else thought.move}"
        except KernelMissing:
            raise
        except (ValueError, LookupError) as error:
            print(f"plyhall: cannot follow {quoted(str(line))}: {error}", file=sys.stderr)
