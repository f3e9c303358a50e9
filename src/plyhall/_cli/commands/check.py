import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer


def _reports(file: Path) -> Iterator[dict[str, Any]]:
    from plyhall._errors import PlyhallError
    from plyhall._records.checking import check_record
    from plyhall._records.formats import read_records
    from plyhall._records.model import Record, RecordError

    blank = {"file": str(file), "index": 1, "game": None, "moves": 0, "status": "unreadable"}
    blank |= {"recorded": None, "computed": None}
    try:
        records = list(read_records(file.read_bytes()))
    except (OSError, PlyhallError) as error:
        records = [RecordError(getattr(error, "strerror", error))]
    for index, record in enumerate(records, 1):
        if not isinstance(record, Record):
            yield blank | {"index": index, "message": str(record)}
            continue
        verdict = check_record(record)
        report = blank | {"index": index, "game": record.game.name, "moves": verdict.moves, "status": verdict.status}
        for key, outcome in (("recorded", record.result), ("computed", verdict.computed)):
            if outcome and outcome.margin is not None:
                report[key] = float(outcome.margin) if outcome.margin % 1 else int(outcome.margin)
        if record.game.family == "kropki":
            report["captures"] = list(verdict.position.scores)
        yield report | {"message": verdict.message}


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="GGF, SGF or notation records.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each game.")] = False,
) -> None:
    """Replay records, and say whether each game is legal and its result right."""
    import json

    counts: Counter[str] = Counter()
    for report in (report for file in files for report in _reports(file)):
        counts[report["status"]] += 1
        if as_json:
            print(json.dumps(report))
        else:
            print(f"{report['file']}, game {report['index']}: {report['status']} {report['message']}".rstrip())
    print(", ".join(f"{count} {status}" for status, count in counts.items()), file=sys.stderr)
    raise typer.Exit(counts["ok"] != counts.total())
