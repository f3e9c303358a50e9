"""Games for the study tools."""

from plyhall import parse_game
from plyhall._records.model import Record, RecordedMove


def random_record(name, rng, plies=1000, choices=99, **fields):
    """With few `choices` of move, games share their beginnings."""
    position = parse_game(name).start(rng)
    record = Record(position, **fields)
    while not position.outcome and len(record.moves) < plies:
        move = rng.choice(position.legal_moves()[:choices])
        record.moves.append(RecordedMove(position.to_move, move))
        position = position.play(move)
    record.result = position.outcome
    return record
