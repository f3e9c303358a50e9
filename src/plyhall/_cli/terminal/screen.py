"""The server's lines in plain words, with the board."""

from dataclasses import replace

from rich.console import Console

from plyhall._client import Result, Turn
from plyhall._drawing.terminal import draw_text
from plyhall._numbers import plain
from plyhall._protocol import messages
from plyhall._protocol.boards import BoardCopy, Boards
from plyhall._protocol.lines import as_text

_MOST_HINTS = 40
_UNTIMED_FROM = 300 * 86_400
_REASONS = {"played": "played out", "resigned": "by resignation", "timeout": "on time", "agreed": "by agreement"}


def _time(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class Screen:
    def __init__(self, name: str) -> None:
        self._name = name
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.undo_is_asked = False
        self._proposed = ""  # by this player, and still standing
        self._proposers: set[str] = set()

    def say(self, text: str, style: str = "") -> None:
        self._console.print("\n".join(map(as_text, text.split("\n"))), style=style)

    def warn(self, text: str) -> None:
        self.say(text, "yellow")

    def show(self, message: messages.Message, news: Turn | Result | None, boards: Boards) -> None:
        if isinstance(message, messages.Rejected):
            self.say(f"{message.by} {'withdraws the proposal' if self._proposers == {message.by} else 'says no'}.")
        if isinstance(message, messages.Start | messages.Moved | messages.Rejected | messages.Paused):
            self.undo_is_asked, self._proposed, self._proposers = False, "", set()
        match message:
            case messages.YourTurn() if isinstance(news, Turn):
                self._turn(news, boards[news.board])
            case messages.Finished(winner=winner, margins=margins):
                margin = f" by {plain(max(margins))}" if margins else ""
                ending = "aborted" if message.aborted else "a draw"
                self.say(f"Match {message.match}: {f'{winner} won{margin}' if winner else ending}.", "bold")
            case messages.OfMatch() if message.board in boards:
                self._about_board(message, boards[message.board])
            case messages.Offer():
                self._offer(message)
            case messages.Withdrawn():
                self.say(f"Offer {message.id} is gone.")
            case messages.Talk():
                self.say(f"{message.sender}: {message.text}", "cyan")
            case messages.Error():
                self.warn(message.text)

    def _offer(self, offer: messages.Offer) -> None:
        terms = offer.terms
        if offer.asker != self._name:
            theirs = "".join(f" for you and {clock} for them" for clock in terms.unequal_clocks[:1])
            phrases = [
                f"{'rated ' * offer.rated}{terms.name} at {terms.clock_text}{theirs}",
                f"from the position {terms.position_text}" if terms.position_text else "",
                "by rules of their own" if terms.is_designed else "",
                f"seated {','.join(offer.seats)}" if offer.seats else "",
                f"with them in seat {offer.seat}" if offer.seat else "",
            ]
            self.say(f"{offer.asker} offers {', '.join(filter(None, phrases))}: type accept {offer.id}")
        elif not (invited := ",".join(offer.invited)).startswith("builtin:"):
            self.say(f"Waiting for {invited or 'anyone'} to accept.")

    def _about_board(self, message: messages.OfMatch, board: BoardCopy) -> None:
        game = board.position.game
        where = f"Board {message.number + 1}: " if game.synchro else ""
        match message:
            case messages.Start(bidding=False):
                seats = ", ".join(f"{seat}: {name}" for name, seat in zip(board.players, game.seats, strict=True))
                self.say(f"{where}{seats}." + ("" if board.komi is None else f" Komi is {plain(board.komi)}."))
            case messages.Moved():
                self.say(f"{where}{message.ply + 1}. {board.moves[-1]}", "dim")
            case messages.Held():
                self.say("Your bid is sealed. Waiting for the other one.")
            case messages.Refused():
                self.warn(f"Refused: {message.text}")
            case messages.Overtime():
                self.warn(f"{where}{message.player} has overrun the main time, and can no longer win.")
            case messages.Proposed():
                self._proposal(message)
            case messages.Objected():
                self.warn(f"{message.by} objects: {message.text}. The move is taken back; made again, it stands.")
            case messages.Paused():
                self.say("The clocks are paused." if message.is_paused else "The clocks run again.")
            case messages.Out():
                self.say(f"{message.player} is out.")
            case messages.Ended(reason=reason):
                self._board(board, hints=False)
                ending = reason == "played" and board.position.ending
                self.say(f"{where}Game over, {f'by {ending}' if ending else _REASONS.get(reason, reason)}.")

    def _proposal(self, proposal: messages.Proposed) -> None:
        self._proposers.add(proposal.by)
        if proposal.by == self._name:
            self._proposed = proposal.kind
            self.say(f"You propose: {proposal.kind}.", "dim")
        elif proposal.kind == self._proposed and proposal.kind != "score":
            self.say(f"{proposal.by} agrees.")
        else:
            self.undo_is_asked = proposal.kind == "undo"
            what = f"{proposal.kind} {proposal.value * (proposal.kind != 'unpause')}".rstrip()
            self.say(f"{proposal.by} proposes: {what}. Type the same word to agree, or reject.", "bold")

    def _board(self, board: BoardCopy, hints: bool) -> None:
        position = board.position
        diagram = position.diagram()
        # Where the sides have homes, the player's own is at the bottom.
        if diagram.rows_count_up and position.game.has_rules and board.players[-1] == self._name:
            diagram = replace(diagram, axes=tuple(axis[::-1] for axis in diagram.axes))
        moves = position.legal_moves() if hints and position.game.entry == "placement" else []
        offered = {space for move in moves for space in move.path} if len(moves) <= _MOST_HINTS else set()
        last = {part.steps[-1].space for move in board.moves[-1:] for part in move.parts[:1] if part.steps}
        self._console.print()
        self._console.print(draw_text(diagram, offered, last))
        scores = zip(position.game.seats, board.players, position.scores, strict=True)
        self.say("   ".join(f"{seat} ({name}) {score}" for seat, name, score in scores))

    def _turn(self, turn: Turn, board: BoardCopy) -> None:
        self._board(board, hints=True)
        game = turn.position.game
        seat = game.seats[turn.position.to_move]
        where = f" on board {int(turn.board[-1]) + 1}" if game.synchro and not turn.bidding else ""
        clock = f", {_time(turn.seconds_left)} left" if turn.seconds_left < _UNTIMED_FROM else ""
        if warning := turn.position.warning():
            self.warn(warning)
        if turn.bidding:
            self.say(f"Type {seat}'s first move and the result that you expect for {seat}, as in f5 +2{clock}:", "bold")
        elif [str(move) for move in turn.position.legal_moves()] == ["()"]:
            self.say(f"You have no move{where}: type pass{clock}:", "bold")
        else:
            self.say(f"Your move as {seat}{where}{clock}:", "bold")
