"""A game's header as named values, as lists of games have it: `Black: Ann` beside the moves, or a table's columns."""

import re
from collections.abc import Mapping
from decimal import Decimal

from plyhall._errors import quoted
from plyhall._games.othello.formats.moves import result_of_count
from plyhall._records.dates import set_date
from plyhall._records.model import Record, RecordError
from plyhall._records.pgn_grammar import WINNERS
from plyhall._rules import Outcome

_NAMES = {
    "Moves": "(?:game)?(?:moves|transcript|movelist|sequence)",
    "Black": "black(?:player)?(?:name)?|playerblack",
    "White": "white(?:player)?(?:name)?|playerwhite",
    "BlackDiscs": "black(?:dis[ck]s|score|stones)",
    "WhiteDiscs": "white(?:dis[ck]s|score|stones)",
    "Winner": "winner",
    "Result": "result|score",
    "Event": "(?:tournament|event)(?:name)?",
    "Round": "round",
    "Date": "date|year",
    "Notes": "notes?|comments?|memo",
}
_NAME = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _NAMES.items()))
_WINNERS = WINNERS | {"1": 0, "+1": 0, "black": 0, "b": 0, "-1": 1, "white": 1, "w": 1}
_WINNERS |= dict.fromkeys(("0", "draw", "tie"))
_COUNT = re.compile(r"([0-9]{1,2}) ?[-:–] ?([0-9]{1,2})")


def key_of(name: str) -> str | None:
    """Our name for a field, if it is a known one."""
    found = _NAME.fullmatch(re.sub(r"[\W_]", "", name[:40].lower()))
    return found.lastgroup if found else None


def fill(record: Record, given: Mapping[str, str]) -> Record:
    """`given` has `key_of`'s names. What has no other place is kept in the header. Raises RecordError."""
    fields = {key: value for key, value in given.items() if value and key != "Moves"}
    record.players = (fields.pop("Black", ""), fields.pop("White", ""))
    record.comment = fields.pop("Notes", "")
    set_date(record, fields.pop("Date", ""))
    results = [record.result, _counted(record, fields.pop("BlackDiscs", ""), fields.pop("WhiteDiscs", ""))]
    if winner := fields.pop("Winner", ""):
        results.append(_winner(record, winner))
    if (result := fields.get("Result", "")) in WINNERS:
        results.append(_winner(record, fields.pop("Result")))
    elif count := _COUNT.fullmatch(result):
        results.append(result_of_count(record, int(count[1]), int(count[2])))
        del fields["Result"]
    known = [each for each in results if each]
    if len({each.winner for each in known}) > 1:
        raise RecordError("the game has two results, which name different winners")
    record.result = next(iter(known), None)
    record.info |= fields
    return record


def _whole(text: str) -> str:
    return re.sub(r"[.,]0+$", "", text.replace("−", "-"))  # as a spreadsheet may write it


def _counted(record: Record, black: str, white: str) -> Outcome | None:
    if not (black or white):
        return None
    for text in filter(None, (black, white)):
        if not re.fullmatch("[0-5]?[0-9]|6[0-4]", _whole(text)):
            raise RecordError("{text} is not a number of discs", text=quoted(text))
    if black and white:
        return result_of_count(record, int(_whole(black)), int(_whole(white)))
    own = int(_whole(black or white))
    return Outcome.by_margin((2 * own - 64) * (1 if black else -1))


def _winner(record: Record, text: str) -> Outcome:
    if text not in record.players and (word := _whole(text).lower()) in _WINNERS:
        return Outcome(_WINNERS[word], Decimal(0) if _WINNERS[word] is None else None)
    if record.players.count(text) != 1:
        raise RecordError("the winner is {text}, not 1 for Black, -1 for White or 0 for a draw", text=quoted(text))
    return Outcome(record.players.index(text), None)
