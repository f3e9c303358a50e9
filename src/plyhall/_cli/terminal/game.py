"""One match at the terminal: what the server says is shown, and what is typed is sent."""

import asyncio
import sys
import threading
from collections import deque

from plyhall._cli.terminal.screen import Screen
from plyhall._client import Client, Result, Turn
from plyhall._errors import PlyhallError, quoted
from plyhall._notation import Move
from plyhall._numbers import parse_number, signed
from plyhall._protocol import Line, messages, parse_line
from plyhall._rules import family_of

_COMMANDS = (
    "Also: moves, say TEXT, undo, draw, score MARGIN, count, pause, unpause, abort, reject, resign, accept ID, "
    "decline ID, games, game ID, help, quit."
)

_ABOUT_THE_MATCH = ("resign", "draw", "score", "count", "undo", "abort", "reject", "pause", "unpause")


def _read_keyboard(loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[str | None]) -> None:
    try:
        # Unbuffered, since a buffer's lock held by this thread would spoil the interpreter's exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
            for data in keyboard:
                loop.call_soon_threadsafe(lines.put_nowait, data.decode("utf-8-sig", "replace").strip())
        loop.call_soon_threadsafe(lines.put_nowait, None)
    except RuntimeError:
        pass  # the game ended first


class TerminalGame:
    def __init__(self, client: Client, is_new: bool = False) -> None:
        """With `is_new`, the next match to begin is played, and none of those that are unfinished."""
        self._is_new = is_new
        self._due: set[str] = set()  # the boards of all the player's matches that wait for a move
        self._known: set[str] = set()
        self._is_choosing = False
        self._client = client
        self._screen = Screen(client.name)
        self._match: str | None = None
        self._help = "Type a move in the notation."
        self._turns: deque[Turn] = deque()
        self._sent: Turn | None = None
        self._awaiting_answer = False

    async def run(self) -> None:
        typed: asyncio.Queue[str | None] = asyncio.Queue()
        threading.Thread(target=_read_keyboard, args=(asyncio.get_running_loop(), typed), daemon=True).start()
        self._screen.say("Type help for help.")
        hearing = asyncio.create_task(self._client._next())
        typing = asyncio.create_task(typed.get())
        try:
            while True:
                # Piped moves wait for their turn; a person may resign or answer an offer at any time.
                listening = sys.stdin.isatty() or self._is_choosing or (self._turns and not self._awaiting_answer)
                await asyncio.wait({hearing, typing} if listening else {hearing}, return_when="FIRST_COMPLETED")
                if hearing.done():
                    if self._hear(*hearing.result()):
                        return
                    hearing = asyncio.create_task(self._client._next())
                elif (text := typing.result()) is None or text.lower() == "quit":
                    return
                else:
                    await self._obey(text)
                    typing = asyncio.create_task(typed.get())
        finally:
            hearing.cancel()
            typing.cancel()

    async def greet(self, match: int | None = None) -> None:
        """Take in what a login has brought, and go on with the only unfinished match, or else ask for a choice."""
        while self._client._unread:
            message, news = await self._client._next()
            self._follow(message)
            if not isinstance(message, messages.OfMatch):
                self._screen.show(message, news, self._client._boards)
        unfinished = self._unfinished()
        self._known.update(unfinished)
        if match is not None:
            await self._choose(str(match))
        elif len(unfinished) == 1 and not self._is_new:
            await self._choose(*unfinished)
        elif unfinished and not self._is_new:
            self._is_choosing = True
            self._list_games()

    def _follow(self, message: messages.Message) -> None:
        if isinstance(message, messages.YourTurn):
            self._due.add(message.board)
        elif isinstance(message, messages.Start | messages.Moved | messages.Held | messages.Ended):
            self._due.discard(message.board)

    def _unfinished(self) -> list[str]:
        """Those where it is the player's turn come first."""
        matches = dict.fromkeys(board.partition(".")[0] for board in self._client._boards)
        return sorted(matches, key=lambda match: not self._is_due(match))

    def _is_due(self, match: str) -> bool:
        return not self._due.isdisjoint((f"{match}.0", f"{match}.1"))

    def _list_games(self) -> None:
        for match in self._unfinished():
            board = self._client._boards[f"{match}.0"]
            rivals = ", ".join(name for name in board.players if name != self._client.name)
            game = family_of(board.position.game).short_name(board.position.game)
            self._screen.say(f"{match}: {game} against {rivals}{', your turn' * self._is_due(match)}")
        self._screen.say("Type game ID to go on with one." if self._unfinished() else "You have no unfinished game.")

    async def _choose(self, match: str) -> None:
        if match not in self._unfinished():
            raise PlyhallError("you have no unfinished game {match}", match=quoted(match))
        self._match, self._is_choosing, self._sent = match, False, None
        self._turns.clear()
        await self._client.send(f"watch {match}")

    def _hear(self, message: messages.Message, news: Turn | Result | None) -> bool:
        """Show what the server has said. True once the match is over."""
        is_fresh = isinstance(message, messages.Start) and message.match not in self._known
        self._follow(message)
        if isinstance(message, messages.Start):
            self._known.add(message.match)
            if is_fresh and not self._match:
                self._match, self._is_choosing = message.match, False
            if message.match == self._match:
                self._help = family_of(message.terms.game).typing_help or self._help
        if isinstance(message, messages.OfMatch) and message.match != self._match:
            return False
        if isinstance(message, messages.Error | messages.Rejected | messages.Start | messages.Moved | messages.Paused):
            self._awaiting_answer = False
        if isinstance(message, messages.Start | messages.Ended):
            self._turns = deque(turn for turn in self._turns if turn.board != message.board)
        elif isinstance(message, messages.Refused) and self._sent and message.reason != "NotYourTurn":
            self._turns.appendleft(self._sent)
        elif isinstance(news, Turn):
            self._turns.append(news)
        self._screen.show(message, news, self._client._boards)
        return isinstance(news, Result)

    async def _obey(self, text: str) -> None:
        line = parse_line(text)
        try:
            if line.verb in ("", "help", "?"):
                self._screen.say(f"{self._help}\n{_COMMANDS}")
            elif line.verb in ("accept", "decline"):
                await self._client.send(str(line))
            elif line.verb == "games":
                self._list_games()
            elif line.verb == "game" or (self._is_choosing and text.isdigit()):
                await self._choose(line.text or text)
            elif self._match is None:
                self._screen.say("No game has started yet.")
            elif line.verb == "say":
                await self._client.send(f"say {self._match} {line.text}")
            elif line.verb in _ABOUT_THE_MATCH:
                await self._propose(line)
            elif not self._turns:
                self._screen.say("It is not your turn.")
            elif line.verb == "moves":
                self._screen.say(" ".join(map(str, self._turns[0].position.legal_moves())))
            else:
                await self._client.move(self._turns[0], _read_move(text, self._turns[0]))
                self._sent = self._turns.popleft()
        except PlyhallError as error:
            self._screen.warn(f"{getattr(error, 'name', 'Not understood')}: {error}")

    async def _propose(self, line: Line) -> None:
        is_own = line.verb == "undo" and not line.text and not self._screen.undo_is_asked
        await self._client.send(f"{line.verb} {self._match}.0 {'plies=own' if is_own else line.text}")
        self._awaiting_answer = True


def _read_move(text: str, turn: Turn) -> Move:
    cell, _, figure = text.partition(" ")
    if turn.bidding and figure:
        return turn.position.typed(cell).with_messages("Bid" + signed(parse_number(figure.strip(), "a bid")))
    move = turn.position.typed(text)
    if turn.bidding and move.number("Bid") is None:
        bid = move.number("Eval")
        if bid is None:
            raise PlyhallError("add the result that you expect for the side to move, as in {cell} +2", cell=cell)
        return move.with_messages("Bid" + signed(bid))
    return move
