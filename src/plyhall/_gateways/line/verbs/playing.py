"""Moving, resigning, proposing and watching."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial

from plyhall._errors import PlyhallError, quoted
from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, whole_number
from plyhall._gateways.pacing import Pending
from plyhall._hall.table import Table
from plyhall._hall.tables import Mishap
from plyhall._notation import Move, NotationError, parse_move, parse_rounds
from plyhall._numbers import parse_number, signed
from plyhall._protocol import Line, ProtocolError, format_line, refused_line
from plyhall._rules import IllegalMove

words = Vocabulary()

# With room to spare for what `moved` and `refused` add to it.
MAX_MOVE_BYTES = 60_000
_LONG_MOVE = 1000  # characters, which take milliseconds to read
_WITH_FIGURES = re.compile(r"\w+(?:/[-+0-9.]*){1,2}")
_BOARD = re.compile(r"([0-9]{1,18})(?:\.([01]))?")


def _read_board(word: str) -> tuple[int, int]:
    """A match's id alone stands for its board 0."""
    found = _BOARD.fullmatch(word)
    if not found:
        raise ProtocolError("syntax", "a board is MATCH.0 or MATCH.1, not {word}", word=quoted(word))
    return int(found[1]), int(found[2] or 0)


def at_table(session: LineSession, word: str, act: Callable[[Table, int], Pending]) -> Pending:
    """Call `act` with the table and board that `word` names: at once if the match is in progress."""
    id, board = _read_board(word)

    def act_on(table: Table) -> Pending:
        if board >= len(table.match.boards):
            raise ProtocolError("no-such-match", "match {id} has only one board", id=id)
        return act(table, board)

    async def from_archive() -> None:
        table = await session.hall.tables.find(id, session.account.name)
        if table.match.result:  # or it has begun since the command came, and is none of a bystander's business
            table.answer_only(session)
        if pending := act_on(table):
            await pending

    if table := session.hall.tables.in_progress(id, session.account.name):
        return act_on(table)
    return from_archive()


@words.verb("move BOARD PLY NOTATION…")
def move(session: LineSession, line: Line) -> Pending:
    word, number, text = line.arguments("BOARD PLY NOTATION…")
    if len(text.encode()) > MAX_MOVE_BYTES:
        raise ProtocolError("too-long", "a move is too long: the limit is {limit} bytes", limit=MAX_MOVE_BYTES)
    play = _play if len(text) < _LONG_MOVE else _play_long
    return at_table(session, word, partial(play, session, whole_number(number, "the ply"), text))


def _play(session: LineSession, ply: int, text: str, table: Table, board: int, move: Move | None = None) -> Pending:
    player = table.player(session.account.name)
    try:
        move = move or _read_move(table, text)
        if table.match.game.slow:
            return _play_slowly(session, table, player, board, ply, move)
        table.move(player, board, ply, move)
    except NotationError:
        session.answer(refused_line(f"{table.id}.{board}", ply, None, None))
    except IllegalMove as error:
        session.answer(refused_line(f"{table.id}.{board}", ply, move, error))
    return None


async def _play_long(session: LineSession, ply: int, text: str, table: Table, board: int) -> None:
    table.player(session.account.name)
    try:
        move = await session.hall.slow_games.run(parse_move, text)
    except NotationError:
        session.answer(refused_line(f"{table.id}.{board}", ply, None, None))
    else:
        if pending := _play(session, ply, text, table, board, move):
            await pending


def _read_move(table: Table, text: str) -> Move:
    try:
        return parse_move(text)
    except NotationError:
        # A game may have a form of its own with figures after slashes, whose evaluation is also its bid.
        if _WITH_FIGURES.fullmatch(text) and not table.match.game.slow:
            with suppress(PlyhallError):
                move = table.match.setup.start.typed(text)
                bid = move.number("Eval") if table.match.bidding else None
                return move if bid is None else move.with_messages("Bid" + signed(bid))
        if "/" in text and parse_rounds(text):
            raise IllegalMove("SeveralTurns", "that is several turns: send one move at a time") from None
        raise


async def _play_slowly(session: LineSession, table: Table, player: int, board: int, ply: int, move: Move) -> None:
    try:
        await session.hall.slow_games.play(table, player, board, ply, move)
    except IllegalMove as error:
        session.answer(refused_line(f"{table.id}.{board}", ply, move, error))


@words.verb(
    *(f"{name} BOARD" for name in ("resign", "reject", "draw", "count", "abort", "pause", "unpause")),
    "score BOARD MARGIN",
    "undo BOARD [plies=]",
)
def negotiate(session: LineSession, line: Line) -> Pending:
    value: Decimal | None = None
    if line.verb == "score":
        value = parse_number(line.arguments("BOARD MARGIN")[1], "a score")
    is_own = line.verb == "undo" and line.fields().get("plies") == "own"
    if line.verb == "undo" and "plies" in line.fields() and not is_own:
        value = Decimal(whole_number(line.fields()["plies"], "plies"))

    def act(table: Table, board: int) -> None:
        player = table.player(session.account.name)
        if line.verb == "resign":
            table.resign(player)
        elif line.verb == "reject":
            table.reject(player)
        else:
            table.propose(player, line.verb, Decimal(table.match.plies_since_choice(player)) if is_own else value)

    return at_table(session, line.arguments("BOARD")[0], act)


@words.verb("watch MATCH")
def watch(session: LineSession, line: Line) -> Pending:
    return at_table(session, line.arguments("MATCH")[0], lambda table, _: session.hall.tables.watch(session, table))


@words.verb("unwatch MATCH")
def unwatch(session: LineSession, line: Line) -> None:
    session.hall.tables.unwatch(session, _read_board(*line.arguments("MATCH"))[0])
    session.answer("ok unwatch")


@words.verb("matches")
def matches(session: LineSession, line: Line) -> None:
    lines = [
        format_line("match", table.id, game=table.match.game, players=",".join(table.players), rated=int(table.rated))
        for table in session.hall.tables.shown_to(session.account.name)
    ]
    session.answer("\n".join([*lines, "ok matches"]))


@words.verb("who")
def who(session: LineSession, line: Line) -> None:
    session.answer("\n".join([*(f"player {name}" for name in session.hall.present(session.account.name)), "ok who"]))


@words.notice(Mishap)
def mishap(session: LineSession, news: Mishap) -> str:
    return session.error_line(news.error)
