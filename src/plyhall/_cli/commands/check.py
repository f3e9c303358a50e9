from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plyhall._cli.reading import Encoding, Files, Rules, counted, entries, place, printable, tell

if TYPE_CHECKING:
    from plyhall._rules import Outcome


def _margin(outcome: "Outcome | None") -> float | int | None:
    if outcome is None or outcome.margin is None:
        return None
    return float(outcome.margin) if outcome.margin % 1 else int(outcome.margin)


def command(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each game.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also report, and fail on, departures from the standard.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Leave out the games that pass.")] = False,
    encoding: Encoding = None,
    rules: Rules = None,
) -> None:
    """Replay records, and say whether each game is legal and its result right."""
    import json

    from plyhall._records.checking import check_record, departures_of, describe
    from plyhall._records.model import Record
    from plyhall._records.part import formats_of

    counts: Counter[str] = Counter()
    departing = 0
    with closing(entries(files, encoding, rules)) as games:
        for entry in games:
            record, departures, summary = entry.record, [], ""
            report: dict[str, Any] = {"file": entry.file, "index": entry.number}
            if isinstance(record, Record):
                verdict = check_record(record)
                report |= {"game": record.game.name, "moves": verdict.moves, "status": verdict.status}
                report |= {"recorded": _margin(record.result), "computed": _margin(verdict.computed)}
                outcome, seats = verdict.computed or record.result, len(record.game.seats)
                report["players"] = [*record.players, *[""] * seats][:seats]
                report["winner"] = None if not outcome or outcome.winner is None else outcome.winner + 1
                report["reason"] = outcome.reason if outcome else None
                report |= formats_of(record.game).report(verdict.position)
                departures = departures_of(record) if strict else []
                report["message"] = "; ".join(filter(None, [verdict.message, *departures]))
                if not as_json:
                    result = f", {describe(verdict.computed, record.game.seats)}" if verdict.computed else ""
                    summary = verdict.message or counted(verdict.moves, "move") + result
            else:
                report |= {"game": None, "moves": 0, "status": "unreadable", "recorded": None, "computed": None}
                report |= {"players": [], "winner": None, "reason": None}
                report["message"] = summary = str(record)
            counts[report["status"]] += 1
            departing += bool(departures)
            if quiet and report["status"] == "ok" and not departures:
                continue
            if as_json:
                print(json.dumps(report | {"departures": departures} if strict else report))
            else:
                print(printable(f"{place(entry)}: {report['status']}: {summary}"))
                for how in departures:
                    print(printable(f"  departure: {how}"))
    statuses = (status for status in ("ok", "mismatch", "illegal", "unreadable") if counts[status])
    tally = ", ".join(f"{counts[status]:,} {status}" for status in statuses)
    tell(
        f"{counted(counts.total(), 'game')}: {tally or 'nothing to check'}"
        + f"; {departing:,} with departures" * strict
    )
    raise typer.Exit(int(counts["ok"] != counts.total() or departing > 0))
