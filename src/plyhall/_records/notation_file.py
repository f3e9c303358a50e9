"""A record in the notation: a few `Key: value` lines, an empty line, and a round on each line."""

from collections.abc import Iterator

from plyhall._errors import PlyhallError, quoted
from plyhall._games import Outcome, Position, parse_game
from plyhall._notation import Move, Part, Round, parse_rounds
from plyhall._numbers import parse_number, plain
from plyhall._records.model import Record, RecordedMove, RecordError


def write_notation(record: Record) -> str:
    header = [("Game", record.game.name), *(("Player", name) for name in record.players)]
    if record.date:
        header.append(("Date", record.date.strftime("%Y-%m-%d %H:%M:%S UTC")))
    header += (("Clock", str(clock)) for clock in dict.fromkeys(record.clocks))
    header.append(("Position", str(record.start)))
    if record.komi is not None:
        header.append(("Komi", plain(record.komi)))
    if result := record.result:
        winner = [] if result.winner is None else [f"winner={result.winner + 1}"]
        margin = [] if result.margin is None else [f"margin={plain(result.margin)}"]
        header.append(("Result", " ".join([*winner, *margin, f"reason={result.reason}"])))
    turns: list[RecordedMove] = []
    for each in record.moves:
        if turns and turns[-1].seat == each.seat:
            each = each._replace(move=Move(turns.pop().move.parts + each.move.parts))
        turns.append(each)
    seats = len(record.game.seats)
    rounds = (tuple(turn.move for turn in turns[n : n + seats]) for n in range(0, len(turns), seats))
    lines = [*(f"{key}: {value}" for key, value in header), "", *(str(Round(r, len(r) == seats)) for r in rounds)]
    return "\n".join(lines) + "\n"


def read_notation(text: str) -> Iterator[Record | RecordError]:
    lines = text.splitlines()
    starts = [number for number, line in enumerate(lines) if line.startswith("Game: ")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            yield _read_record(lines[start:end])
        except PlyhallError as error:
            yield RecordError(str(error))


def _read_record(lines: list[str]) -> Record:
    gap = next((number for number, line in enumerate(lines) if not line.strip()), len(lines))
    pairs = []
    for line in lines[:gap]:
        key, colon, value = line.partition(": ")
        if not colon or not key.isalpha():
            raise RecordError(f"expected Key: value or an empty line, found {quoted(line)}")
        pairs.append((key, value.strip()))
    header = dict(pairs)
    game = parse_game(header["Game"])
    start = game.position(header["Position"]) if "Position" in header else game.start()
    record = Record(start, players=tuple(value for key, value in pairs if key == "Player"))
    record.komi = parse_number(header["Komi"], "Komi") if "Komi" in header else None
    record.result = _read_result(header["Result"]) if "Result" in header else None
    turns = [turn for each in parse_rounds("\n".join(lines[gap:])) for turn in each.turns]
    for number, turn in enumerate(turns):
        seat = (start.to_move + number) % len(game.seats)
        record.moves += (RecordedMove(seat, move) for move in _plies(start, turn))
    return record


def _plies(start: Position, turn: Move) -> list[Move]:
    """In Kropki a turn holds AddTurn's extra moves too: each dot, pass or stop begins one."""
    if start.game.family != "kropki":
        return [turn]
    plies: list[list[Part]] = []
    for part in turn.parts:
        if not plies or len(part.steps) < 2:
            plies.append([])
        plies[-1].append(part)
    return [Move(tuple(parts)) for parts in plies] or [turn]


def _read_result(text: str) -> Outcome:
    fields = dict(word.partition("=")[::2] for word in text.split())
    winner = int(parse_number(fields["winner"], "the winner")) - 1 if "winner" in fields else None
    margin = parse_number(fields["margin"], "the margin") if "margin" in fields else None
    return Outcome(winner, margin, fields.get("reason", "played"))
