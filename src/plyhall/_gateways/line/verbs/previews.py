"""What a client without rules needs: the look of a move before it is played, hints, and whether clocks run."""

from typing import Any

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, whole_number
from plyhall._hall.builtin_players import hint
from plyhall._notation import NotationError
from plyhall._protocol import Line, ProtocolError
from plyhall._protocol.pictures import as_json, json_lines, outcome_json, picture_of
from plyhall._rules import IllegalMove, Position
from plyhall._texts import Translate

words = Vocabulary()

MAX_PREVIEW = 15_000


def _look_ahead(position: Position, text: str, _: Translate) -> dict[str, Any]:
    try:
        move = position.typed(text)
        after = position if move.is_refused else position.play(move)
    except NotationError as error:
        return {"illegal": "Illegal-Syntax", "why": error.translated(_)}
    except IllegalMove as error:
        return {"illegal": error.name, "why": error.translated(_)}
    return {
        "move": str(move),
        "picture": picture_of(after),
        "outcome": outcome_json(after.outcome),
        "chains": position.open_chains(move),
    }


@words.verb("preview BOARD PLY NOTATION…")
async def preview(session: LineSession, line: Line) -> None:
    word, ply, text = line.arguments("BOARD PLY NOTATION…")
    id, _, number = word.partition(".")
    table = await session.hall.tables.find(whole_number(id, "a match's id"), session.account.name)
    place = whole_number(number or "0", "a board's number"), whole_number(ply, "the ply")
    player = table.player(session.account.name)
    if len(text) > MAX_PREVIEW:
        raise ProtocolError("too-long", "a previewed move has at most {limit} characters", limit=MAX_PREVIEW)
    answer: dict[str, Any] = {"illegal": "Illegal-NotYourTurn", "why": "that move is not yours to make now"}
    # Only a board on which the asker must move is sure to hide nothing from them.
    for board, mover in table.match.due():
        if mover == player and (board.number, len(board.plies)) == place:
            answer = await session.hall.slow_games.run(_look_ahead, board.position, text, session.translate)
    session.answer(json_lines(f"preview {table.id}.{place[0]} {place[1]}", as_json(answer)))


@words.verb("hint BOARD")
async def give_hint(session: LineSession, line: Line) -> None:
    hall, name = session.hall, session.account.name
    id, _, number = line.arguments("BOARD")[0].partition(".")
    table = await hall.tables.find(whole_number(id, "a match's id"), name)
    board = min(whole_number(number or "0", "a board's number"), len(table.match.boards) - 1)
    hall.limits.spend("hints", name)
    ply, move = await hint(hall.scheduler, hall.tables, table, name, board)
    session.answer(f"hint {table.id}.{board} {ply} {move}")


@words.verb("running MATCH")
async def running(session: LineSession, line: Line) -> None:
    id = whole_number(line.arguments("MATCH")[0], "a match's id")
    await session.hall.store.settled(patiently=True)  # a clock starts only once the last move is on disk
    table = session.hall.tables.in_progress(id, session.account.name)
    runs = table is not None and any(board.timers[player].running for board, player in table.match.due())
    session.answer(f"running {id} {int(runs)}")
