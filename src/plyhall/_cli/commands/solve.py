import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from plyhall._records.model import Record, RecordError
    from plyhall._rules import Game

# With so many free spaces a solve takes many minutes.
_LONG_FROM = 33
_PASTED = re.compile(r"(?:[-.xo*]\s*+){36}|^(?:[a-h][1-8] ?)+$", re.IGNORECASE)


def _check_solvable(game: "Game") -> None:
    from plyhall._engines.part import engines_of, titles_where
    from plyhall._errors import PlyhallError

    if not engines_of(game).can_solve:
        raise PlyhallError(
            "only {titles_where} can be solved, not {game}",
            titles_where=titles_where(lambda each: each.can_solve),
            game=game,
        )


def _problems(source: str, position: str | None, seed: int) -> Iterator["Record | RecordError"]:
    import os.path
    from random import Random

    from plyhall._errors import PlyhallError, quoted
    from plyhall._records.files import read_paths
    from plyhall._records.model import Record
    from plyhall._records.pasted import read_pasted, read_position
    from plyhall._rules import GameError, parse_game

    try:
        game = parse_game(source)
    except GameError as error:
        if source != "-" and not os.path.exists(source):
            if position is None and _PASTED.search(source):
                yield read_pasted(source)
                return
            looks_like_file = "." in source or os.sep in source
            raise (
                PlyhallError("there is no file {source}", source=quoted(source, 200)) if looks_like_file else error
            ) from None
        if position is not None:
            raise PlyhallError("--position goes with a game's name, not with a file") from None
        yield from (entry.record for entry in read_paths([Path(source)]))
        return
    _check_solvable(game)
    yield Record(game.start(Random(seed)) if position is None else read_position(position, game))


def _solve(record: "Record", threads: int, wanted: str | None) -> dict[str, object]:
    import time

    from plyhall._engines.part import engines_of
    from plyhall._errors import PlyhallError
    from plyhall._records.checking import check_record

    try:
        _check_solvable(record.game)
    except PlyhallError as error:
        return {"message": str(error)}
    verdict = check_record(record)
    position = verdict.position
    if verdict.status == "illegal":
        return {"message": verdict.message}
    try:
        chosen = None if wanted is None else position.typed(wanted)
        after = position if chosen is None else position.play(chosen)
    except PlyhallError as error:
        return {"message": f"{wanted}: {error}"}
    empties = position.free_spaces or 0
    if empties >= _LONG_FROM and not position.outcome:
        print(f"plyhall: {empties} empty cells may take hours, or for ever; Ctrl-C stops", file=sys.stderr)
    started = time.perf_counter()
    move, score, nodes = engines_of(record.game).solve(after, threads)
    if chosen is not None:
        move, score = chosen, score if after.to_move == position.to_move else -score
    report = {"position": str(position), "empties": empties, "score": score, "move": move and str(move)}
    report |= {"nodes": nodes, "seconds": round(time.perf_counter() - started, 3)}
    claimed = max((margin for each, margin in record.solutions if chosen in (None, each)), default=score)
    return report | {"message": "" if claimed == score else f"the file says {claimed:+}"}


def command(
    source: Annotated[str, typer.Argument(metavar="FILE|GAME", help="Positions, records, or a game's name.")],
    threads: Annotated[int, typer.Option(min=1, max=256)] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each position.")] = False,
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="GAME's cells and side, a diagram, or moves.")
    ] = None,
    move: Annotated[str | None, typer.Option("--move", metavar="MOVE", help="Score this move, not the best.")] = None,
    seed: Annotated[int, typer.Option(help="Draws a random start.")] = 0,
) -> None:
    """Find the exact margin for the side to move, and a best move, in a game that has a solver."""
    import json

    from plyhall._records.model import Record

    failed = False
    for index, record in enumerate(_problems(source, position, seed), 1):
        found = _solve(record, threads, move) if isinstance(record, Record) else {"message": str(record)}
        failed |= bool(found["message"])
        if as_json:
            print(json.dumps({"index": index, "score": None, "move": None} | found), flush=True)
        elif "score" in found:
            work = "{empties} empty, {nodes:,} nodes, {seconds:.2f} s".format_map(found)
            print(f"{index}: {found['score']:+} {found['move'] or 'game over'} ({work})", flush=True)
        if found["message"]:
            print(f"plyhall: position {index}: {found['message']}", file=sys.stderr)
    raise typer.Exit(failed)
