from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plyhall._cli.reading import Encoding, Files, Rules, counted, entries, place, printable, tell

if TYPE_CHECKING:
    from plyhall._records.model import Record

_Year = int | None


def _example(file: str, number: int, record: "Record", ply: int) -> dict[str, Any]:
    from plyhall._records.checking import describe
    from plyhall._records.dates import date_text

    result = describe(record.result, record.game.seats) if record.result else None
    about = {"event": record.info.get("Event"), "date": date_text(record, time="", zone="") or None, "result": result}
    return {"file": file, "index": number, "ply": ply, "players": record.players, **about}


def _print(found: dict[str, Any], seats: tuple[str, ...]) -> None:
    print(counted(found["games"], "game") + (f", {found['opening']}" if found["opening"] else ""))
    rows = [["move", "games", "share", "score", *seats, "draws"]] * bool(found["moves"])
    for each in found["moves"]:
        score = "-" if each["score"] is None else f"{each['score']:.1%}"
        counts = (f"{count:,}" for count in (*each["wins"], each["draws"]))
        rows.append([each["move"], f"{each['games']:,}", f"{each['share']:.1%}", score, *counts])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for move, *figures in rows:
        print(move.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")
    for each in found["examples"]:
        facts = [" - ".join(name or "?" for name in each["players"]), each["event"], each["date"], each["result"]]
        print(printable(f"{each['file']}, game {each['index']}: {', '.join(filter(None, facts))}"))


def command(
    files: Files,
    moves: Annotated[str, typer.Option(help="The line to look at, such as F5/D6 or f5d6.  [default: none]")] = "",
    position: Annotated[str, typer.Option(help="Where the line begins.  [default: the game's start]")] = "",
    game: Annotated[str | None, typer.Option(help="The game.  [default: that of the first record]")] = None,
    player: Annotated[str, typer.Option(help="Only this player's games: any parts of the name.")] = "",
    colour: Annotated[str, typer.Option("--colour", "--color", help="Only where the player had this colour.")] = "",
    since: Annotated[_Year, typer.Option(min=1, max=9999, help="The first year.")] = None,
    until: Annotated[_Year, typer.Option(min=1, max=9999, help="The last year.")] = None,
    games: Annotated[int, typer.Option(min=0, help="How many of the games to list, the latest first.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Write one JSON object instead.")] = False,
    encoding: Encoding = None,
    rules: Rules = None,
) -> None:
    """Show what was played in a position, with transpositions and symmetries merged."""
    import json

    from plyhall._errors import PlyhallError
    from plyhall._records.checking import check_record
    from plyhall._records.dates import seconds_of
    from plyhall._records.model import RecordError
    from plyhall._study.exploring import Tally, report, seat_named, winner_of, year_of
    from plyhall._study.lines import Address, read_line
    from plyhall._study.names import fits
    from plyhall._study.trails import key_of, moves_by_key, ply_of, trail_of

    if colour and not player:
        raise typer.BadParameter("--colour needs --player")
    line = read_line(Address(game, position, moves)) if game else None
    tally: Tally = Counter()
    examples: list[tuple[float, dict[str, Any]]] = []
    names: set[str] = set()
    key, seats, faulty, foreign = b"", slice(None), 0, 0
    with closing(entries(files, encoding, rules, every_file=True)) as found:
        for entry in found:
            record = entry.record
            if isinstance(record, RecordError) or (verdict := check_record(record)).status == "illegal":
                faulty += 1
                tell(f"{place(entry)}: left out: {record if isinstance(record, RecordError) else verdict.message}")
                continue
            line = line or read_line(Address(record.game.name, position, moves, record.game.definition))
            if not key:
                key = key_of(line.positions[-1])
                seats = slice(seat := seat_named(line.positions[0].game, colour), seat + 1) if colour else seats
            if record.game.rules_key != line.positions[0].game.rules_key:
                foreign += 1
                continue
            theirs = {name for name in record.players[seats] if fits(player, name)}
            is_in_time = not (since or until) or (since or 1) <= year_of(record) <= (until or 9999)
            is_played = not (record.result and record.result.reason == "aborted")
            if is_played and is_in_time and (theirs or not player) and key in (trail := trail_of(record)):
                names |= theirs
                tally[moves_by_key(trail)[key], winner_of(record.result or verdict.computed)] += 1
                example = _example(entry.file, entry.number, record, ply_of(trail, key))
                examples.append((seconds_of(record) or float("-inf"), example))
                if len(examples) > 2 * games + 1000:
                    examples = sorted(examples, key=lambda each: each[0])[len(examples) - games :]
    if line is None:
        raise PlyhallError("there is no game to explore")
    if foreign:
        tell(f"{counted(foreign, 'game')} passed over, as the rules are not those of {line.positions[0].game}")
    if len(names) > 1:
        tell(f"--player fits {len(names)} names: {', '.join(sorted(names)[:10])}")
    latest = [example for _, example in sorted(examples, key=lambda each: each[0])[::-1][:games]]
    answer = report(line.positions, tally) | {"examples": latest}
    if as_json:
        print(json.dumps(answer))
    else:
        _print(answer, line.positions[0].game.seats)
    raise typer.Exit(int(faulty > 0))
