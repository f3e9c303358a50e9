"""The moves of a game that was played over the board, and whether they fit its result."""

from dataclasses import replace
from typing import NamedTuple

from plyhall._hall.errors import HallError
from plyhall._hall.tournaments.model import PLAYED, Pairing, Tournament, written
from plyhall._records.api import read_records
from plyhall._records.checking import check_record
from plyhall._records.model import Record, RecordedMove
from plyhall._records.pasted import read_pasted
from plyhall._records.writing import write_match
from plyhall._rules import Outcome, parse_game


def _as_written(tournament: Tournament, pairing: Pairing) -> str:
    count = tournament.count_of(pairing)
    return "{}–{}".format(*count) if count else (pairing.result or "").replace("draw", "½–½")


class Transcript(NamedTuple):
    text: str  # in the notation, without names
    outcome: Outcome | None  # if it goes on to the game's end

    def result_for(self, tournament: Tournament, pairing: Pairing) -> tuple[str, float]:
        """The pairing's result and margin once it has these moves. Raises HallError if they do not fit."""
        plan, outcome = tournament.plan, self.outcome
        if outcome is None:
            # A count comes from a board played out, unless the loser has resigned or run out of time.
            if pairing.result not in PLAYED or (
                tournament.count_of(pairing) and abs(pairing.margin) != plan.game.stake
            ):
                raise HallError("bad-record", "the transcript stops before the game's end, so it shows no score")
            return pairing.result or "", pairing.margin
        result = "draw" if outcome.winner is None else PLAYED[outcome.winner]
        margin = float(outcome.margin or 0) if plan.is_counted else 0.0
        if pairing.result not in (None, result) or pairing.margin not in (0, margin):
            raise HallError(
                "bad-record",
                "the transcript ends {found}, but the result is {result}",
                found=_as_written(tournament, replace(pairing, result=result, margin=margin)),
                result=_as_written(tournament, pairing),
            )
        return result, margin


def read_transcript(game: str, definition: str, text: str) -> Transcript:
    """One game in any format that is read. Raises PlyhallError."""
    pasted = read_pasted(text, parse_game(game, definition))
    if not pasted.moves:
        raise HallError("bad-record", "a transcript is the moves of a game from its start")
    record = Record(pasted.start, [RecordedMove(each.seat, each.move) for each in pasted.moves])
    return Transcript(write_match([record], "notation").text, check_record(record).position.outcome)


def record_of(tournament: Tournament, pairing: Pairing) -> Record:
    (record,) = read_records((pairing.transcript or "").encode(), encoding="utf-8")
    record.players = written(pairing.first), written(pairing.second or "")
    record.info |= {"Round": str(pairing.round)} | ({"Event": tournament.plan.title} if tournament.plan.title else {})
    winner = None if pairing.result == "draw" else PLAYED.index(pairing.result or "")
    record.result = check_record(record).computed or Outcome(
        winner, None, "resigned" if winner is not None else "agreed"
    )
    return record
