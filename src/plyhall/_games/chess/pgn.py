"""PGN for chess and its variants."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from plyhall._errors import PlyhallError, quoted
from plyhall._games.chess import Chess, ChessPosition
from plyhall._games.chess.game import built_in_variants
from plyhall._notation import PASS, Move
from plyhall._records.dates import parse_date
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._records.pgn_grammar import VERDICTS, WINNERS, PgnGame, Word, braced, read_games, write_game
from plyhall._referee import Clock, parse_clock
from plyhall._rules import IllegalMove, Outcome, definition_from_word, definition_to_word, parse_game
from plyhall._rules.phrases import phrase

_ELAPSED = re.compile(r"\[%emt ([0-9]{1,5}):([0-9]{1,2}):([0-9]{1,2}(?:\.[0-9]{1,3})?)\]")
_MESSAGE = re.compile(r"\[%msg ([A-Za-z0-9%+._~-]*)\]")
_TERMINATIONS = {"timeout": "time forfeit", "aborted": "abandoned", "played": "normal"}
_OWN_TAGS = {"White", "Black", "Result", "WhiteElo", "BlackElo", "Variant", "VariantDefinition", "SetUp", "FEN"}
_OWN_TAGS |= {"Reason", "PlyCount"}


_NULL_MOVE = PASS.with_messages("Null")
_NULL_WORDS = ("--", "Z0", "0000", "@@@@")
_VERDICT = re.compile(f"(?<=[0-9OQRBN+#])(?:{'|'.join(re.escape(each) for each in VERDICTS if not each.isalpha())})$")
_WHITES = r"(?:[a-h][34]|N[acfh]3|N?[bg]1-?[acfh]3|[a-h]2-?[a-h][34])"
_BLACKS = r"(?:[a-h][56]|N[acfh]6|N?[bg]8-?[acfh]6|[a-h]7-?[a-h][56])"
_BETWEEN = r"[!?]*+(?:\s++|\{[^}]*+\}|\$[0-9]++|[12] ?\.++)++"
_OPENING = re.compile(
    rf"^[ \t]*+(?:1\.\s*+)?+(?:[a-h]2-?[a-h][34](?!\S)|(?!(?:d3|c4){_BETWEEN}c5(?:\W*+$|{_BETWEEN}[b-f]6))"
    rf"{_WHITES}{_BETWEEN}{_BLACKS}(?![a-z0-9]))",
    re.MULTILINE,
)
_COORDINATES = re.compile(r"(?:[a-h]2[a-h][34]|[bg]1[acfh]3)[ ,]++(?:[a-h]7[a-h][56]|[bg]8[acfh]6)\b", re.IGNORECASE)
_ONLY_CHESS = re.compile(rf"^[ \t]*+(?:1\.\s*+)?+(?:d3|c4){_BETWEEN}c5{_BETWEEN}{_WHITES}", re.MULTILINE)


def opening_in(text: str) -> int | None:
    """Where the first line with a move begins, if it opens as chess can and Othello cannot."""
    if (first := re.search(r"(?<![a-z])[a-h][1-8]", text[:20_000], re.IGNORECASE)) and _COORDINATES.match(
        text, first.start()
    ):
        return first.start()  # after any label, such as an engine's `pv`
    first = re.search(r"(?<![a-z])[a-h][1-8]", text[:20_000])
    line = text.rfind("\n", 0, first.start()) + 1 if first else 0
    return line if first and any(each.match(text[line : line + 2000]) for each in (_OPENING, _ONLY_CHESS)) else None


def is_chess(text: str) -> bool:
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
    # With so few moves that it could be either game, White named first is chess's custom.
    is_short = re.fullmatch(r"\s*+1\.\s*+(?:d3|c4)(?:\s++c5)?[\s*]*+", moves) is not None
    if opening_in(moves) is not None or (is_short and "White" in tags):
        return True
    # No Othello game opens on these squares, and a chess game with no moves has no count for a result.
    first = re.match(r"\s*(?:1\.)?\s*(\S*)", moves)
    opening = first[1] if first else ""
    if re.fullmatch("[a-h][34]|[a-h][12]-?[a-h][34]", opening) and opening not in ("d3", "c4"):
        return True
    return tags.get("Result") in WINNERS and opening.lower() not in ("f5", "e6") and len(moves.split()) < 12


# Writing


def _is_null(move: Move) -> bool:
    return move.messages[:1] == _NULL_MOVE.messages and not move.path


def _words(position: ChessPosition, line: Sequence[RecordedMove]) -> list[str]:
    befores = [position]
    for each in line:
        befores.append(befores[-1].replay(each.move, each.seat))
    names, since = list[str](), position
    for before, following in zip(befores, [*line, None], strict=True):
        if following is None or _is_null(following.move):  # after which a position has no past
            names += [*before.history_in_san()[len(since.history) :], "--"]
            since = befores[min(len(names), len(line))]
    words, needs_number = [], True
    for before, each, name in zip(befores, line, names, strict=False):
        number = before.fen.split()[-1]
        words.append(f"{number}. {name}" if not before.to_move else f"{number}... {name}" if needs_number else name)
        words += (value for key, value in each.properties if key == "NAG")
        notes = [f"[%msg {definition_to_word(message)}]" for message in each.move.messages]
        notes = notes[_is_null(each.move) :]
        if each.spent is not None:
            minutes, rest = divmod(each.spent, 60_000)
            notes.insert(0, f"[%emt {minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}]")
        words += braced(" ".join([*notes, each.comment]))
        words += (f"({' '.join(_words(before, variation))})" for variation in each.variations)
        needs_number = bool(notes or each.comment or each.variations)
    return words


def _time_control(clock: Clock) -> str:
    if clock.extension or clock.main_moves or clock.bronstein or clock.increment_moves != 1:
        return "?"
    return f"{clock.main / 1000:.10g}" + (f"+{clock.increment / 1000:.10g}" if clock.increment else "")


def write_pgn(record: Record) -> str:
    start, outcome = record.start, record.result
    assert isinstance(start, ChessPosition)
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
        return write_game(tags, [*braced(record.comment), *_words(start, record.moves), result])
    except IllegalMove as error:
        raise RecordError("SAN cannot be written for an illegal move: {error}", error=error) from None


# Reading


def read_pgn(text: str) -> Iterator[Record | RecordError]:
    for game in read_games(text):
        try:
            yield _record(game)
        except PlyhallError as error:
            yield RecordError.of(error)


def _game(tags: dict[str, str]) -> Chess:
    name, definition = tags.get("Variant", "").lower(), definition_from_word(tags.get("VariantDefinition", ""))
    if not definition and name not in built_in_variants():
        name = re.sub("[ _-]", "", name)
    game = parse_game(f"chess:{name}", definition)
    assert isinstance(game, Chess)
    return game


def _record(text: PgnGame) -> Record:
    tags, game = text.tags, _game(text.tags)
    fen = tags.get("FEN", "")
    if game.variant == "embassy" and "m" in fen:
        # BrainKing has a marshal and a cardinal, and counts castling from the king's nearer rook.
        placement, _, rest = fen.partition(" ")
        fen = f"{placement.translate(str.maketrans('MCmc', 'CAca'))} {rest}"
        text.words = [re.sub(r"^O-O(-O)?", lambda way: "O-O" if way[1] else "O-O-O", word) for word in text.words]
    start = game.position(fen) if fen else game.start()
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
    record.comment, words = text.tree()
    record.moves, end = _read_line(start, words, record)
    if end:
        record._replayed = (start, list(record.moves), end)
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


def _result(text: PgnGame, record: Record, end: ChessPosition | None) -> Outcome | None:
    tagged, termination = text.tags.get("Result", "*"), text.tags.get("Termination", "").lower()
    claims = {WINNERS[claim] for claim in (tagged, text.result) if claim in WINNERS}
    if len(claims) > 1:
        raise RecordError(
            "the Result tag says {tagged}, but the moves end in {result}", tagged=tagged, result=text.result
        )
    if tagged not in (*WINNERS, "*", "", "?"):
        raise RecordError("a result is 1-0, 0-1, 1/2-1/2 or *, not {tagged}", tagged=quoted(tagged))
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


def _read_line(
    position: ChessPosition, words: list[Word], record: Record
) -> tuple[list[RecordedMove], ChessPosition | None]:
    """The moves, and the last position: None if they stop at an illegal one, which is kept for the checker to name."""
    moves: list[RecordedMove] = []
    for number, word in enumerate(words, 1):
        if verdict := _VERDICT.search(word.text[:40]):
            word.text, word.glyphs = word.text[: verdict.start()], [VERDICTS[verdict[0]], *word.glyphs]
        move = _read_move(position, word.text)
        if move == _NULL_MOVE:
            record.depart("a null move is not a move of the game")
        if not move.parts:
            if skipped := len(words) - number + len(word.variations):
                record.omit(phrase("{count} moves after an illegal one are left out", count=skipped))
            return [*moves, RecordedMove(position.to_move, move)], None
        variations = tuple(tuple(_read_line(position, line, record)[0]) for line in word.variations)
        glyphs = tuple(("NAG", glyph) for glyph in word.glyphs)
        moves.append(_commented(RecordedMove(position.to_move, move, None, "", variations, glyphs), word.comment))
        position = position.replay(move, position.to_move)
    return moves, position


def _commented(move: RecordedMove, comment: str) -> RecordedMove:
    if found := _ELAPSED.search(comment):
        move = move._replace(spent=round(1000 * (int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]))))
    if messages := _MESSAGE.findall(comment):
        move = move._replace(move=move.move.with_messages(*map(definition_from_word, messages)))
    return move._replace(comment=" ".join(_MESSAGE.sub("", _ELAPSED.sub("", comment)).split()))


def _read_move(position: ChessPosition, word: str) -> Move:
    """A move that is not legal is kept as a bare message."""
    if coordinates := re.fullmatch("([a-h][1-8]-?[a-h][1-8][qrbn]?|[A-H][1-8]-?[A-H][1-8][QRBN]?),?", word):
        word = coordinates[1].lower()
    meant = position.meanings(word[:40])
    number = f"{position.fen.split()[-1]}{'...' if position.to_move else '.'}"
    if not meant and word in _NULL_WORDS:
        with suppress(PlyhallError):
            position.replay(_NULL_MOVE, position.to_move)
            return _NULL_MOVE
    if len(meant) > 1:
        raise RecordError(
            "move {number} {word} could be {choices}",
            number=number,
            word=quoted(word),
            choices=" or ".join(sorted(map(str, meant))[:4]),
        )
    if not meant and not re.fullmatch(r"(?=.*(?:[a-l][0-9]|O-O|0-0|--|Z0))[\w@+#=,/:-]{2,20}", word, re.ASCII):
        raise RecordError("expected move {number} in SAN, found {word}", number=number, word=quoted(word))
    return meant[0] if meant else Move((), (word,))
