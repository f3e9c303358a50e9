"""PGN for chess and its variants."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from plyhall._errors import PlyhallError, quoted
from plyhall._games import IllegalMove, Outcome, definition_from_word, definition_to_word, parse_game
from plyhall._games.chess import Chess, ChessPosition
from plyhall._games.chess.game import built_in_variants
from plyhall._notation import Move
from plyhall._records.dates import parse_date
from plyhall._records.model import MAX_DEPTH, Record, RecordedMove, RecordError
from plyhall._referee import Clock, parse_clock

MAX_NOTES = 500
"""On one move."""

_TOKEN = re.compile(
    r"""\[[ \t]*(?P<tag>[A-Za-z0-9_]+)[ \t]*"(?P<value>(?:[^"\\\n]|\\.|"(?![ \t]*\]))*+)"[ \t]*\]"""
    r"|\{(?P<comment>[^}]*)(?P<closed>\})?|;(?P<remark>.*)|^%.*|(?P<bracket>[()])"
    r"|(?P<result>1-0|0-1|1/2-1/2|½-½|\*)(?![^\s)\[{])|(?:[0-9]+ ?[.…]+|[.…]+|[0-9]+(?!\S)|e\.p\.)"
    r"|(?P<glyph>\$[0-9]+|[!?]+)|(?P<word>\[.*|[^\s{}();$!?]+|\S)",
    re.MULTILINE,
)
_GLYPHS = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
_ELAPSED = re.compile(r"\[%emt ([0-9]{1,5}):([0-9]{1,2}):([0-9]{1,2}(?:\.[0-9]{1,3})?)\]")
_MESSAGE = re.compile(r"\[%msg ([A-Za-z0-9%+._~-]*)\]")
_WINNERS = {"1-0": 0, "0-1": 1, "1/2-1/2": None, "½-½": None}
_TERMINATIONS = {"timeout": "time forfeit", "aborted": "abandoned", "played": "normal"}
_VARIANTS = {"standard": "chess", "fromposition": "chess", "normal": "chess", "threecheck": "3check"}
_VARIANTS |= dict.fromkeys(("chess960", "fischerrandom", "frc"), "fischerandom")
_OWN_TAGS = {"White", "Black", "Result", "WhiteElo", "BlackElo", "Variant", "VariantDefinition", "SetUp", "FEN"}
_OWN_TAGS |= {"Reason", "PlyCount"}


def is_chess_pgn(text: str) -> bool:
    """As against Othello's PGN, whose moves are bare squares and whose results count discs."""
    head = text[:20_000]
    tags = dict(re.findall(r'\[(\w+) +"(.{0,300}?)"\]', head))
    if re.search("othello|reversi", tags.get("Variant", "") + tags.get("Game", ""), re.IGNORECASE):
        return False
    moves = re.sub(r"\{[^}]*\}?|\[.*", " ", head)
    if not tags and not re.match(r"\s*1\.", moves):
        return False
    if "Variant" in tags or "k" in tags.get("FEN", ""):
        return True
    if re.search(r"\b(?:[KQRBN][a-h1-8]?x?[a-h][1-8]|[a-h]x[a-h][1-8]|O-O)", moves):
        return True
    # No Othello game opens on these squares, and a chess game with no moves has no count for a result.
    first = re.match(r"\s*(?:1\.)?\s*(\S*)", moves)
    opening = first[1] if first else ""
    if re.fullmatch("[a-h][34]|[a-h][12]-?[a-h][34]", opening) and opening not in ("d3", "c4"):
        return True
    return tags.get("Result") in _WINNERS and opening.lower() not in ("f5", "e6") and len(moves.split()) < 12


# Writing


def _braced(text: str) -> str:
    return "{" + text.replace("}", ")") + "}"


def _words(position: ChessPosition, line: Sequence[RecordedMove]) -> list[str]:
    befores = [position]
    for each in line:
        befores.append(befores[-1]._replay(each.move, each.seat))
    names = befores[-1].history_in_san()[len(position.history) :]
    words, needs_number = [], True
    for before, each, name in zip(befores, line, names, strict=False):
        number = before.fen.split()[-1]
        words.append(f"{number}. {name}" if not before.to_move else f"{number}... {name}" if needs_number else name)
        words += (value for key, value in each.properties if key == "NAG")
        notes = [f"[%msg {definition_to_word(message)}]" for message in each.move.messages]
        if each.spent is not None:
            minutes, rest = divmod(each.spent, 60_000)
            notes.insert(0, f"[%emt {minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}]")
        if notes or each.comment:
            words.append(_braced(" ".join([*notes, each.comment]).strip()))
        words += (f"({' '.join(_words(before, variation))})" for variation in each.variations)
        needs_number = bool(notes or each.comment or each.variations)
    return words


def _time_control(clock: Clock) -> str:
    if clock.extension or clock.main_moves or clock.bronstein or clock.increment_moves != 1:
        return "?"
    return f"{clock.main / 1000:.10g}" + (f"+{clock.increment / 1000:.10g}" if clock.increment else "")


def write_chess_pgn(record: Record) -> str:
    start, outcome = record.start, record.result
    if not isinstance(start, ChessPosition):
        raise RecordError(f"this PGN is for chess, not {record.game.family}")
    game = start.game
    is_decided = outcome is not None and outcome.reason != "aborted"
    result = {0: "1-0", 1: "0-1", None: "1/2-1/2"}[outcome.winner] if outcome and is_decided else "*"
    white, black = (*record.players, "", "")[:2]
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= {"White": white or "?", "Black": black or "?", "Result": result}
    tags |= {key: value for key, value in record.info.items() if key not in _OWN_TAGS and re.fullmatch(r"\w+", key)}
    if date := record.date:
        tags["Date"] = f"{date.year:04}.{date:%m.%d}"
        if date.tzinfo:
            tags |= {"UTCDate": f"{date.astimezone(UTC):%Y.%m.%d}", "UTCTime": f"{date.astimezone(UTC):%H:%M:%S}"}
    tags |= {f"{seat}Elo": rating for seat, rating in zip(game.seats, record.ratings, strict=False) if rating}
    if len(set(record.clocks)) == 1:
        tags["TimeControl"] = _time_control(record.clocks[0])
    if outcome:
        tags.setdefault("Termination", _TERMINATIONS.get(outcome.reason, "normal"))
        if outcome.reason != "played":
            tags["Reason"] = outcome.reason
    if game.variant != "chess":
        tags["Variant"] = "Chess960" if game.variant == "fischerandom" else game.variant
    if game.definition:
        tags["VariantDefinition"] = definition_to_word(game.definition)
    if start != game.start() or game.definition or game.variant == "fischerandom":
        tags |= {"SetUp": "1", "FEN": start.fen}
    try:
        words = [*[_braced(record.comment)] * bool(record.comment), *_words(start, record.moves), result]
    except IllegalMove as error:
        raise RecordError(f"SAN cannot be written for an illegal move: {error}") from None
    escaped = {key: re.sub(r'(["\\])', r"\\\1", " ".join(value.split())) for key, value in tags.items()}
    # A no-break space keeps a number with its move, and a command whole.
    text = re.sub(r"(?<=[0-9]\.) |(?<=\.\.\.) |(?<=\[%emt) |(?<=\[%msg) ", "\0", " ".join(" ".join(words).split()))
    moves = textwrap.fill(text, 79, break_long_words=False, break_on_hyphens=False).replace("\0", " ")
    return "".join(f'[{key} "{value}"]\n' for key, value in escaped.items()) + f"\n{moves}\n"


# Reading


@dataclass
class _Text:
    """One game's part of a file."""

    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[re.Match[str]] = field(default_factory=list)
    result: str = ""


def _games(text: str) -> Iterator[_Text]:
    game, depth = _Text(), 0
    for token in _TOKEN.finditer(text):
        if not token.lastgroup:
            continue
        is_comment = token["comment"] is not None or token["remark"] is not None
        begins_another = (game.tokens or token["tag"] in game.tags) if token["tag"] else False
        if begins_another or (game.result and not is_comment):
            # Comments between games belong to neither.
            if game.tags or game.result or any(each["word"] for each in game.tokens):
                yield game
            game, depth = _Text(), 0
        if token["tag"]:
            game.tags[token["tag"]] = re.sub(r'\\(["\\])', r"\1", token["value"]).strip()
        elif token["result"]:
            game.result = "" if depth > 0 else token["result"]
        elif not game.result or (token["comment"] is not None and not token["closed"]):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            game.tokens.append(token)
    if game.tags or game.tokens or game.result:
        yield game


def read_chess_pgn(text: str) -> Iterator[Record | RecordError]:
    for game in _games(text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").replace("\x1a", "")):
        try:
            yield _record(game)
        except PlyhallError as error:
            yield RecordError(str(error))


def _game(tags: dict[str, str]) -> Chess:
    name, definition = tags.get("Variant", "").lower(), definition_from_word(tags.get("VariantDefinition", ""))
    if not definition and name not in built_in_variants():
        name = re.sub("[ _-]", "", name)
        name = _VARIANTS.get(name, name)
    game = parse_game(f"chess:{name}", definition)
    assert isinstance(game, Chess)
    return game


def _record(text: _Text) -> Record:
    tags, game = text.tags, _game(text.tags)
    start = game.position(tags["FEN"]) if tags.get("FEN") else game.start()
    record = Record(start)
    players = tuple(tags.get(seat, "?") for seat in game.seats)
    record.players = () if set(players) <= {"?", ""} else players
    ratings = tuple(tags.get(f"{seat}Elo", "").strip("?-") for seat in game.seats)
    record.ratings = ratings if any(ratings) else ()
    record.info = {key: value for key, value in tags.items() if key not in _OWN_TAGS and value.strip("?.")}
    _read_date(record)
    if found := re.fullmatch(r"([0-9.]+)(?:\+([0-9.]+))?", tags.get("TimeControl", "")):
        with suppress(PlyhallError):
            record.clocks = (parse_clock(f"{found[1]}s" + (f"+{found[2]}s" if found[2] else "")),) * 2
    end = _Reader(text.tokens, record).main_line(start)
    record.result = _result(text, record, end)
    return record


def _read_date(record: Record) -> None:
    info = record.info
    if date := parse_date(info.get("Date", "")):
        record.date = date
        del info["Date"]
    with suppress(KeyError, ValueError):
        record.date = datetime.strptime(f"{info['UTCDate']} {info['UTCTime']}", "%Y.%m.%d %H:%M:%S").replace(tzinfo=UTC)
        del info["UTCDate"], info["UTCTime"]


def _result(text: _Text, record: Record, end: ChessPosition | None) -> Outcome | None:
    tagged, termination = text.tags.get("Result", "*"), text.tags.get("Termination", "").lower()
    claims = {_WINNERS[claim] for claim in (tagged, text.result) if claim in _WINNERS}
    if len(claims) > 1:
        raise RecordError(f"the Result tag says {tagged}, but the moves end in {text.result}")
    if tagged not in (*_WINNERS, "*", "", "?"):
        raise RecordError(f"a result is 1-0, 0-1, 1/2-1/2 or *, not {quoted(tagged)}")
    if not text.result:
        record.departures.append("the moves do not end in a result")
    reason = text.tags.get("Reason", "")
    if not claims:
        return Outcome(None, None, "aborted") if reason == "aborted" else None
    winner = claims.pop()
    if not re.fullmatch("[a-z-]{1,30}", reason):
        # Over the board, a draw that nobody claims leaves the game going on.
        is_open = end is not None and (not end.outcome or (end.can_go_on and winner != end.outcome.winner))
        is_early = is_open and termination in ("", "normal")
        reason = "timeout" if re.search(r"\btime\b", termination) and winner is not None else "played"
        if is_early:
            reason = "agreed" if winner is None else "resigned"
    return Outcome(winner, None, reason)


class _Reader:
    def __init__(self, tokens: list[re.Match[str]], record: Record) -> None:
        self._tokens = iter(tokens)
        self._record = record

    def main_line(self, start: ChessPosition) -> ChessPosition | None:
        """The last position; None if the moves stop at an illegal one, which is kept for the checker to name."""
        self._record.moves, self._record.comment, end = self._line(start, 0)
        if end:
            self._record._replayed = (start, list(self._record.moves), end)
        return end

    def _line(self, position: ChessPosition, depth: int) -> tuple[list[RecordedMove], str, ChessPosition | None]:
        if depth > MAX_DEPTH:
            raise RecordError(f"variations lie more than {MAX_DEPTH} deep")
        moves: list[RecordedMove] = []
        before, opening, notes = position, "", 0
        for token in self._tokens:
            notes = 0 if token["word"] else notes + 1
            if notes > MAX_NOTES:
                raise RecordError(f"a move has more than {MAX_NOTES} comments, glyphs and variations")
            if token["comment"] is not None and not token["closed"]:
                raise RecordError(f"a comment is never closed: {quoted(token[0], 30)}")
            if (comment := token["comment"] or token["remark"]) and moves:
                moves[-1] = _commented(moves[-1], comment)
            elif comment:
                opening = " ".join([*opening.split(), *comment.split()])
            elif token["glyph"] and moves and (glyph := _GLYPHS.get(token[0], token[0])).startswith("$"):
                moves[-1] = moves[-1]._replace(properties=(*moves[-1].properties, ("NAG", glyph)))
            elif token[0] == ")":
                if not depth:
                    raise RecordError("a variation is closed that was never opened")
                return moves, opening, position
            elif token[0] == "(":
                if not moves:
                    raise RecordError("a variation comes before any move")
                if line := self._variation(before, depth + 1):
                    moves[-1] = moves[-1]._replace(variations=(*moves[-1].variations, line))
            elif token["word"]:
                move = _read_move(position, token[0])
                moves.append(RecordedMove(position.to_move, move))
                if not move.parts:
                    self._skip_line(depth)
                    return moves, opening, None
                before, position = position, position._replay(move, position.to_move)
        if depth:
            raise RecordError("a variation is never closed")
        return moves, opening, position

    def _skip_line(self, depth: int) -> None:
        inside, skipped = 0, 0
        for token in self._tokens:
            inside += {"(": 1, ")": -1}.get(token[0], 0)
            skipped += bool(token["word"])
            if depth and inside < 0:
                break
        if skipped:
            self._record.omit(f"{skipped} moves after an illegal one are left out")

    def _variation(self, position: ChessPosition, depth: int) -> tuple[RecordedMove, ...]:
        line, opening, _ = self._line(position, depth)
        if line and opening:
            line[0] = line[0]._replace(comment=f"{opening} {line[0].comment}".strip())
        return tuple(line)


def _commented(move: RecordedMove, comment: str) -> RecordedMove:
    if found := _ELAPSED.search(comment):
        move = move._replace(spent=round(1000 * (int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]))))
    if messages := _MESSAGE.findall(comment):
        move = move._replace(move=move.move.with_messages(*map(definition_from_word, messages)))
    words = _MESSAGE.sub("", _ELAPSED.sub("", comment)).split()
    return move._replace(comment=" ".join([*move.comment.split(), *words]))


def _read_move(position: ChessPosition, word: str) -> Move:
    """A move that is not legal is kept as a bare message."""
    meant = position.meanings(word[:40])
    number = f"{position.fen.split()[-1]}{'...' if position.to_move else '.'}"
    if len(meant) > 1:
        raise RecordError(f"move {number} {quoted(word)} could be {' or '.join(map(str, meant[:4]))}")
    if not meant and not re.fullmatch(r"(?=.*(?:[a-l][0-9]|O-O|0-0|--))[\w@+#=,/:-]{2,20}", word, re.ASCII):
        raise RecordError(f"expected move {number} in SAN, found {quoted(word)}")
    return meant[0] if meant else Move((), (word,))
