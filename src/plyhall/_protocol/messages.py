"""The server's lines as typed messages, for everything that listens to one."""

from decimal import Decimal
from functools import cached_property

from plyhall._errors import quoted
from plyhall._notation import parse_move
from plyhall._protocol.lines import Line, ProtocolError
from plyhall._referee import Clock, parse_clock
from plyhall._rules import Game, Position, definition_from_word, parse_game


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, text.split(",")))


class GameTerms:
    """What `start`, `offer` and `ask` say of a game. It is read only when asked, as the game may not be installed."""

    def __init__(self, fields: dict[str, str]) -> None:
        self._fields = fields
        self.name = fields["game"]
        self.is_designed = "definition" in fields
        self.position_text = fields.get("position")
        self.clock_text = fields.get("clock")
        self.unequal_clocks = fields["settings"].split(";") if "settings" in fields else []

    @cached_property
    def game(self) -> Game:
        return parse_game(self.name, definition_from_word(self._fields.get("definition", "")))

    @property
    def position(self) -> Position | None:
        return None if self.position_text is None else self.game.position(self.position_text)

    @property
    def clock(self) -> Clock:
        return parse_clock(self.clock_text or self.game.default_clock)

    @property
    def clocks(self) -> tuple[Clock, ...]:
        return tuple(map(parse_clock, self.unequal_clocks)) or (self.clock,) * len(self.game.seats)


class Message:
    """As it stands, a line that no listener looks into."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self._read(line)

    def _read(self, line: Line) -> None:
        pass


class Welcome(Message):
    def _read(self, line: Line) -> None:
        self.name, self.fields = line.arguments("NAME")[0], line.fields()


class Pong(Message):
    def _read(self, line: Line) -> None:
        self.mark = line.text


class Error(Message):
    def _read(self, line: Line) -> None:
        self.code, self.text = line.arguments("CODE TEXT…")


class Withdrawn(Message):
    def _read(self, line: Line) -> None:
        self.id = line.arguments("ID")[0]


class Offer(Message):
    def _read(self, line: Line) -> None:
        self.id, fields = line.arguments("ID")[0], line.fields()
        self.terms, self.asker, self.rated = GameTerms(fields), fields["from"], fields["rated"] == "1"
        self.invited, self.seats = _names(fields.get("to", "")), _names(fields.get("seats", ""))
        self.by_link, self.seat = "link" in fields, fields.get("seat", "")


class Talk(Message):
    def _read(self, line: Line) -> None:
        *_, self.sender, self.text = line.arguments("MATCH NAME TEXT…" if line.verb == "said" else "NAME TEXT…")


class OfMatch(Message):
    def __init__(self, line: Line) -> None:
        self.board = line.arguments("BOARD")[0]
        self.match, _, number = self.board.partition(".")
        self.number = int(number or 0)
        super().__init__(line)


class Start(OfMatch):
    def _read(self, line: Line) -> None:
        fields = line.fields()
        self.terms, self.players, self.bidding = GameTerms(fields), _names(fields["players"]), "bidding" in fields
        self.komi = Decimal(fields["komi"]) if "komi" in fields else None


class Moved(OfMatch):
    def _read(self, line: Line) -> None:
        _, ply, text = line.arguments("BOARD PLY NOTATION…")
        self.ply, self.move = int(ply), parse_move(text)


class YourTurn(OfMatch):
    def _read(self, line: Line) -> None:
        self.ply, fields = int(line.arguments("BOARD PLY")[1]), line.fields(2)
        self.clocks = [int(each) for each in fields["clocks"].split(",")]  # milliseconds, by seat
        self.bidding = fields.get("bidding") == "1"


class Refused(OfMatch):
    def _read(self, line: Line) -> None:
        self.text = line.arguments("BOARD PLY NOTATION…")[2]
        self.reason = self.text.rpartition("'Illegal-")[2].removesuffix("'")
        self.came_too_late = self.reason in ("GameOver", "NotYourTurn")
        """The game only moved on while the player thought."""


class Held(OfMatch):
    pass


class Overtime(OfMatch):
    def _read(self, line: Line) -> None:
        self.player = line.arguments("BOARD NAME")[1]


class Out(OfMatch):
    def _read(self, line: Line) -> None:
        self.player = line.arguments("BOARD NAME")[1]


class Proposed(OfMatch):
    def _read(self, line: Line) -> None:
        self.kind, fields = line.arguments("BOARD KIND")[1], line.fields(2)
        self.by, self.value = fields["by"], fields.get("value", "")


class Rejected(OfMatch):
    def _read(self, line: Line) -> None:
        self.by = line.fields()["by"]


class Objected(OfMatch):
    def _read(self, line: Line) -> None:
        _, _, self.by, self.text = line.arguments("BOARD PLY NAME NOTATION…")


class Paused(OfMatch):
    def _read(self, line: Line) -> None:
        self.is_paused = line.arguments("BOARD STATE")[1] == "1"


class Ended(OfMatch):
    def _read(self, line: Line) -> None:
        fields = line.fields()
        self.winner, self.reason = fields.get("winner"), fields["reason"]


class Finished(OfMatch):
    def _read(self, line: Line) -> None:
        fields = line.fields()
        self.players, self.winner, self.aborted = _names(fields["players"]), fields.get("winner"), "aborted" in fields
        self.margins = tuple(map(Decimal, fields["margins"].split(","))) if "margins" in fields else None


_KINDS: dict[str, type[Message]] = {
    "welcome": Welcome,
    "pong": Pong,
    "error": Error,
    "offer": Offer,
    "withdrawn": Withdrawn,
    "said": Talk,
    "told": Talk,
    "start": Start,
    "state": OfMatch,
    "legal": OfMatch,
    "turn": YourTurn,
    "moved": Moved,
    "refused": Refused,
    "held": Held,
    "overtime": Overtime,
    "out": Out,
    "proposed": Proposed,
    "rejected": Rejected,
    "objected": Objected,
    "paused": Paused,
    "end": Ended,
    "result": Finished,
}


def read_message(line: Line) -> Message:
    """Raises ProtocolError."""
    try:
        return _KINDS.get(line.verb, Message)(line)
    except (ValueError, LookupError, ArithmeticError):
        raise ProtocolError("syntax", "the server's line {line} cannot be read", line=quoted(str(line))) from None
