"""Games for the study tools."""

from random import Random

from plyhall import parse_game
from plyhall._records.model import Record, RecordedMove
from plyhall._referee import UNTIMED, Setup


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


def play(hall, players, moves, game="8b", tournament=None, rated=False, finish=True):
    """With `finish`, the second player then resigns."""
    table = hall.tables.open(Setup.draw(parse_game(game), players, [UNTIMED] * 2, Random(1)), rated, tournament)
    for move in moves:
        for board, player in table.match.due():
            table.move(player, board.number, len(board.plies), board.position.typed(move))
    if finish:
        table.resign(1)
    return table
