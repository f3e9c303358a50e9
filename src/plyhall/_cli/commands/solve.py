import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from plyhall._records.model import Record, RecordError

# From here on a solve takes many minutes on 8x8.
_LONG_FROM = 33


def _problems(source: str, position: str | None, seed: int) -> Iterator["Record | RecordError"]:
    import os.path
    from random import Random

    from plyhall._errors import PlyhallError, quoted
    from plyhall._games import GameError, parse_game
    from plyhall._records.files import read_paths
    from plyhall._records.model import Record

    try:
        game = parse_game(source)
    except GameError as error:
        if not os.path.exists(source):
            looks_like_file = "." in source or os.sep in source
            raise (PlyhallError(f"there is no file {quoted(source, 200)}") if looks_like_file else error) from None
        if position is not None:
            raise PlyhallError("--position goes with a game's name, not with a file") from None
        yield from (entry.record for entry in read_paths([Path(source)]))
        return
    if game.family != "othello":
        raise PlyhallError(f"only Othello can be solved, not {game}")
    yield Record(game.start(Random(seed)) if position is None else game.position(position))


def _solve(record: "Record", threads: int) -> dict[str, object]:
    import time

    from plyhall._engines.strong_othello import solve
    from plyhall._games.othello import OthelloPosition
    from plyhall._records.checking import check_record

    verdict = check_record(record)
    position = verdict.position
    if not isinstance(position, OthelloPosition):
        return {"message": f"only Othello can be solved, not {record.game}"}
    if verdict.status == "illegal":
        return {"message": verdict.message}
    empties = position.game.board.cells - sum(position.scores)
    if empties >= _LONG_FROM and not position.outcome:
        print(f"plyhall: {empties} empty cells may take hours, or for ever; Ctrl-C stops", file=sys.stderr)
    started = time.perf_counter()
    move, score, nodes = solve(position, threads)
    report = {"position": str(position), "empties": empties, "score": score, "move": move and str(move)}
    report |= {"nodes": nodes, "seconds": round(time.perf_counter() - started, 3)}
    claimed = max((margin for _, margin in record.solutions), default=score)
    return report | {"message": "" if claimed == score else f"the file says {claimed:+}"}


def command(
    source: Annotated[str, typer.Argument(metavar="FILE|GAME", help="OBF positions, records, or a type such as 6.")],
    threads: Annotated[int, typer.Option(min=1, max=256)] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each position.")] = False,
    position: Annotated[str | None, typer.Option(metavar="TEXT", help="Solve this position of GAME.")] = None,
    seed: Annotated[int, typer.Option(help="Draws a random start.")] = 0,
) -> None:
    """Find the exact margin for the side to move, and a best move, in Othello positions."""
    import json

    from plyhall._games.othello import kernel
    from plyhall._records.model import Record

    kernel.require()
    failed = False
    for index, record in enumerate(_problems(source, position, seed), 1):
        found = _solve(record, threads) if isinstance(record, Record) else {"message": str(record)}
        failed |= bool(found["message"])
        if as_json:
            print(json.dumps({"index": index, "score": None, "move": None} | found), flush=True)
        elif "score" in found:
            work = "{empties} empty, {nodes:,} nodes, {seconds:.2f} s".format_map(found)
            print(f"{index}: {found['score']:+} {found['move'] or 'game over'} ({work})", flush=True)
        if found["message"]:
            print(f"plyhall: position {index}: {found['message']}", file=sys.stderr)
    raise typer.Exit(failed)
