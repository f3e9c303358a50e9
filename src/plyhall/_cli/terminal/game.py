"""One match at the terminal: what the server says is shown, and what is typed is sent."""

import asyncio
import sys
import threading
from collections import deque

from plyhall._cli.terminal.screen import Screen
from plyhall._client import Client, Result, Turn
from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._numbers import parse_number, signed
from plyhall._protocol import Line, messages, parse_line
from plyhall._rules import family_of

_COMMANDS = "Also: moves, undo, draw, score MARGIN, count, abort, reject, resign, accept ID, decline ID, help, quit."

_ABOUT_THE_MATCH = ("resign", "draw", "score", "count", "undo", "abort", "reject")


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
    def __init__(self, client: Client) -> None:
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
                listening = sys.stdin.isatty() or (self._turns and not self._awaiting_answer)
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

    def _hear(self, message: messages.Message, news: Turn | Result | None) -> bool:
        """Show what the server has said. True once the match is over."""
        if isinstance(message, messages.Start) and not self._match:
            self._match, self._help = message.match, family_of(message.terms.game).typing_help or self._help
        if isinstance(message, messages.OfMatch) and message.match != self._match:
            return False
        if isinstance(message, messages.Error | messages.Rejected | messages.Start | messages.Moved):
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
            elif self._match is None:
                self._screen.say("No game has started yet.")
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
        # On your own turn, your last move lies two plies back.
        is_own = line.verb == "undo" and self._turns and not line.text and not self._screen.undo_is_asked
        await self._client.send(f"{line.verb} {self._match}.0 {'plies=2' if is_own else line.text}")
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
