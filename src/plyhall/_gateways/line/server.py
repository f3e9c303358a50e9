"""The line protocol's side of the hall: all its verbs, put together."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.verbs import (
    administration,
    chat,
    entrance,
    offers,
    playing,
    previews,
    ratings,
    server_state,
    tournaments,
)
from plyhall._gateways.line.vocabulary import Vocabulary
from plyhall._gateways.pacing import Wire
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._protocol import HELLO, error_line

VOCABULARY = Vocabulary(
    entrance.words,
    offers.words,
    playing.words,
    previews.words,
    chat.words,
    ratings.words,
    tournaments.words,
    administration.words,
    server_state.words,
)


class LineServer:
    def __init__(self, hall: Hall) -> None:
        self.hall = hall

    def open(self, wire: Wire) -> LineSession:
        return LineSession(self.hall, wire, VOCABULARY)

    def refusal(self, error: HallError) -> str:
        return f"{HELLO}\n{error_line(error.code, str(error))}\n"
