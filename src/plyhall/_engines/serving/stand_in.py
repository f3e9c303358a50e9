"""An engine that stands for the opponent on a server, so that a person can play there in their own GUI.

No GUI lets its engine set up a game, so the two boards are compared instead. A move goes to the server only if it was
made in earnest, from the very position in which the server waits for it.
"""

import asyncio
import tempfile
import threading
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path

from plyhall._client import Client, connect
from plyhall._engines.gui import Gui
from plyhall._errors import PlyhallError
from plyhall._notation import PASS
from plyhall._protocol import ProtocolError, messages
from plyhall._protocol.boards import BoardCopy, Turn
from plyhall._protocol.lines import as_text
from plyhall._records.formats import extension_of, standard_format, write_boards
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Outcome, Position

_QUIET_SECONDS = 20
_LONGEST_PAUSE = 5.0


def _key(position: Position) -> tuple[str, str]:
    return position.game.rules_key, str(position)


class StandIn:
    def __init__(self, gui: Gui, write: Callable[[str], None], match: int | None, ask: str | None) -> None:
        """Without `match` it follows one in which the person is to move. `ask` offers a game when there is none."""
        self._gui, self._write, self._wanted, self._ask = gui, write, match, ask
        self._client: Client | None = None
        self._name = self._told = ""
        self._id = ""  # of the board that is followed
        self._board: BoardCopy | None = None
        self._turns: dict[str, Turn] = {}  # that are not yet answered, by board
        self._outcome: Outcome | None = None
        self._has_asked = False

    async def run(
        self, address: str, insecure: bool, log_in: Callable[[Client], Awaitable[None]], lines: Iterable[str]
    ) -> None:
        """Until the GUI leaves. A first connection that fails is an error; later ones are tried for ever."""
        heard: asyncio.Queue[str | None] = asyncio.Queue()
        with tempfile.TemporaryDirectory(prefix="plyhall-") as self._folder:
            entered = asyncio.Event()
            threading.Thread(target=_pump, args=(lines, asyncio.get_running_loop(), heard), daemon=True).start()
            tasks = [
                asyncio.create_task(self._stay(address, insecure, log_in, entered)),
                asyncio.create_task(self._attend(heard, entered)),
            ]
            try:
                for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    task.result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def _say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)

    def _tell(self, text: str) -> None:
        if text != self._told:
            self._told = text
            self._write(self._gui.notice(as_text(text)))

    def _send(self, line: str) -> None:
        if self._client:
            self._client._writer.write(line.encode() + b"\n")
        else:
            self._tell("There is no connection to the server: try that again when it is back.")

    # The GUI

    async def _attend(self, heard: asyncio.Queue[str | None], entered: asyncio.Event) -> None:
        await entered.wait()
        while (line := await heard.get()) is not None:
            self._say(self._gui.hear(line))
            wishes, self._gui.wishes = self._gui.wishes, []
            if "quit" in wishes:
                return
            if "new" in wishes and self._outcome:
                self._id, self._board, self._outcome, self._wanted, self._has_asked = "", None, None, None, False
            elif self._board and not self._outcome:
                for wish in {"draw", "resign"} & {*wishes}:
                    self._pass_on(wish, self._board)
            self._compare()

    def _pass_on(self, wish: str, board: BoardCopy) -> None:
        known = {*map(_key, board.befores[-1:]), _key(board.position)}
        if known & {*map(_key, self._gui.positions[-2:])}:
            self._send(f"{wish} {self._id}")
        else:
            self._tell(f"Nothing was sent, as this is not the server's position. {self._how_to_load(board)}")

    # The server

    async def _stay(
        self, address: str, insecure: bool, log_in: Callable[[Client], Awaitable[None]], entered: asyncio.Event
    ) -> None:
        token, pause = "", 0.0
        while True:
            try:
                async with connect(address, insecure=insecure) as client:
                    async with asyncio.timeout(60):
                        await (client.resume(token) if token else log_in(client))
                        await client._request("ping")  # the unfinished games come first
                    token, pause, self._name, self._client = client.token or token, 0.0, client.name, client
                    self._turns.clear()
                    self._has_asked = False
                    while client._unread:
                        self._take(*await client._next())
                    if self._id and self._id not in client._boards and not self._outcome:
                        self._send(f"watch {self._id.partition('.')[0]}")  # it ended meanwhile
                    entered.set()
                    await self._listen(client)
            except (OSError, ProtocolError) as error:
                if not entered.is_set() or getattr(error, "code", "") in ("bad-token", "banned"):
                    raise PlyhallError(
                        "{address}: {error}", address=address, error=as_text(str(error)) or "no answer"
                    ) from None
            self._client, pause = None, min(2 * pause + 0.1, _LONGEST_PAUSE)
            await asyncio.sleep(pause)

    async def _listen(self, client: Client) -> None:
        is_quiet = False
        while True:
            self._compare()
            try:
                async with asyncio.timeout(_QUIET_SECONDS):
                    self._take(*await client._next())
                is_quiet = False
            except TimeoutError:
                if is_quiet:
                    raise
                is_quiet = True
                self._send("ping")

    def _take(self, message: messages.Message, news: object) -> None:
        assert self._client
        if isinstance(message, messages.Error):
            self._tell(f"The server says: {message.text}")
        if not isinstance(message, messages.OfMatch):
            return
        if isinstance(news, Turn):
            self._turns[news.board] = news
        elif isinstance(message, messages.Start | messages.Ended) or (
            isinstance(message, messages.Moved)
            and message.board in self._turns
            and message.ply == self._turns[message.board].ply  # it was made elsewhere, as in the browser
        ):
            self._turns.pop(message.board, None)
        if message.board != self._id or not self._board:
            return
        if isinstance(message, messages.Start):
            self._board = self._client._boards[self._id]
        elif isinstance(message, messages.Refused):
            self._tell(f"The server refused the move: {message.text}")
        elif isinstance(message, messages.Proposed) and message.by != self._name:
            if message.kind == "draw" and (offer := self._gui.draw_offer()):
                self._write(offer)
            else:
                self._tell(f"{message.by} proposes: {message.kind}. Answer in the browser, or play on.")
        elif isinstance(message, messages.Ended):
            self._compare()
            winner = self._board.players.index(message.winner) if message.winner else None
            self._outcome = Outcome(winner, None, message.reason)
            self._say(self._gui.ending(self._outcome))
            self._tell(f"The game is over ({message.reason}): {message.winner or 'nobody'} wins.")

    # The two boards

    def _choose(self, client: Client) -> None:
        boards = {
            id: board
            for id, board in client._boards.items()
            if self._name in board.players
            and self._gui.shows(game := board.start.game)
            and not (game.synchro or game.bidding)
            and self._wanted in (None, int(id.partition(".")[0]))
        }
        if not boards:
            if self._wanted is not None:
                self._tell(f"You have no unfinished match {self._wanted} that this program can show.")
            elif not self._has_asked:
                self._has_asked = True
                if self._ask:
                    self._send(self._ask)
                else:
                    self._tell(f"{self._name} has no game yet. Start one in the browser, and it will be taken up here.")
            return
        self._id = min(boards, key=lambda id: (id not in self._turns, float(id)))
        self._board = board = boards.pop(self._id)
        seat, game = board.players.index(self._name), board.start.game
        words = [f"Match {self._id.partition('.')[0]} against {board.players[1 - seat]}: you play {game.seats[seat]}."]
        is_fresh = len(board.moves) <= seat and _key(board.start) == _key(game.start())
        words += [] if is_fresh else [self._how_to_load(board)]
        words.append(self._gui.how_to_play(game, seat))
        if boards:
            words.append(f"--match chooses another of yours: {', '.join(id.partition('.')[0] for id in boards)}.")
        self._tell(" ".join(words))

    def _how_to_load(self, board: BoardCopy) -> str:
        moves = [RecordedMove(before.to_move, move) for before, move in zip(board.befores, board.moves, strict=True)]
        format = standard_format(board.start.game)
        file = Path(self._folder, f"match-{self._id.partition('.')[0]}.{extension_of(format)}")
        file.write_text(write_boards([Record(board.start, moves, board.players)], format), "utf-8")
        return f"Load {file} and go to its end."

    def _compare(self) -> None:
        if not self._board and self._client:
            self._choose(self._client)
        gui, board = self._gui, self._board
        if not (board and gui.wants_move and self._client) or self._outcome:
            return
        shown, now = list(map(_key, gui.positions)), _key(board.position)
        earlier = dict(zip(map(_key, board.befores), board.moves, strict=True))
        seat = board.players.index(self._name)
        if shown[-1] == now:
            if self._id in self._turns:
                self._tell(f"It is your move, not the opponent's. {gui.how_to_play(board.start.game, seat)}")
        elif shown[-1] in earlier:
            self._say(gui.answer(earlier[shown[-1]]))
        elif now not in shown:
            self._tell(f"Nothing was sent, as this is not the server's position. {self._how_to_load(board)}")
        elif board.position.to_move != seat:
            if gui.moves[shown.index(now)] != PASS:
                self._tell(f"Nothing was sent, as that is the opponent's move. {self._how_to_load(board)}")
        elif turn := self._turns.pop(self._id, None):
            move = gui.moves[shown.index(now)]
            self._send(f"move {turn.board} {turn.ply} {move}")


def _pump(lines: Iterable[str], loop: asyncio.AbstractEventLoop, heard: asyncio.Queue[str | None]) -> None:
    with suppress(RuntimeError):  # the loop has closed
        for line in lines:
            loop.call_soon_threadsafe(heard.put_nowait, line)
        loop.call_soon_threadsafe(heard.put_nowait, None)
