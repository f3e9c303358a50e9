"""What a client without rules needs: diagrams, the look of a move before it is played, and whether clocks run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from plyhall._games import IllegalMove, Position
from plyhall._games.kropki import KropkiPosition
from plyhall._games.kropki.moves import read_choice
from plyhall._gateways.line.vocabulary import OPTIONS, verb, whole_number
from plyhall._hall.services.slow_games import SlowGames
from plyhall._notation import Move, NotationError
from plyhall._protocol import Line, ProtocolError
from plyhall._protocol.pictures import as_json, json_lines, outcome_json, picture_of

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession

OPTIONS.add("diagram")
MAX_PREVIEW = 15_000


def leaves_chains_open(position: Position) -> bool:
    """Whether the players of this game have a say in what is enclosed."""
    if not isinstance(position, KropkiPosition):
        return False
    return not (position.game.rules.must_surround and position.game.rules.min_area)


def _open_chains(position: Position, move: Move) -> list[str]:
    """The smallest chain round each thing that the mover could enclose along with this move."""
    if not leaves_chains_open(position):
        return []
    assert isinstance(position, KropkiPosition)
    field, seat = position.field, position.to_move
    point = read_choice(field.paper, move).point
    chains = (field if point is None else field.put(seat, point)).enclose_all(seat)[1]
    return [":".join(map(field.paper.name, (*chain, chain[0]))) for chain in chains]


def _look_ahead(position: Position, text: str) -> dict[str, Any]:
    try:
        move = position._typed(text)
        after = position.play(move)
    except NotationError as error:
        return {"illegal": "Illegal-Syntax", "why": str(error)}
    except IllegalMove as error:
        return {"illegal": error.name, "why": str(error)}
    return {
        "move": str(move),
        "picture": picture_of(after),
        "outcome": outcome_json(after.outcome),
        "chains": _open_chains(position, move),
    }


@verb("preview BOARD PLY NOTATION…")
async def preview(session: LineSession, line: Line) -> None:
    word, ply, text = line.arguments("BOARD PLY NOTATION…")
    id, _, number = word.partition(".")
    table = await session.hall.tables.find(whole_number(id, "a match's id"), session.account.name)
    place = whole_number(number or "0", "a board's number"), whole_number(ply, "the ply")
    player = table.player(session.account.name)
    if len(text) > MAX_PREVIEW:
        raise ProtocolError("too-long", f"a previewed move has at most {MAX_PREVIEW} characters")
    answer: dict[str, Any] = {"illegal": "Illegal-NotYourTurn", "why": "that move is not yours to make now"}
    # Only a board on which the asker must move is sure to hide nothing from them.
    for board, mover in table.match.due():
        if mover == player and (board.number, len(board.plies)) == place:
            answer = await session.hall[SlowGames].run(_look_ahead, board.position, text)
    session.answer(json_lines(f"preview {table.id}.{place[0]} {place[1]}", as_json(answer)))


@verb("running MATCH")
async def running(session: LineSession, line: Line) -> None:
    id = whole_number(line.arguments("MATCH")[0], "a match's id")
    await session.hall.store.settled()  # a clock starts only once the last move is on disk
    table = session.hall.tables.in_progress(id, session.account.name)
    runs = table is not None and any(board.timers[player].running for board, player in table.match.due())
    session.answer(f"running {id} {int(runs)}")
