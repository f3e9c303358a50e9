"""The server's lines in plain words, with the board."""

from dataclasses import replace

from rich.console import Console

from plyhall._client import Result, Turn
from plyhall._client.boards import BoardCopy
from plyhall._drawing.terminal import draw_text
from plyhall._numbers import plain
from plyhall._protocol import Line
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

    def say(self, text: str, style: str = "") -> None:
        self._console.print("\n".join(map(as_text, text.split("\n"))), style=style)

    def warn(self, text: str) -> None:
        self.say(text, "yellow")

    def show(self, line: Line, news: Turn | Result | None, board: BoardCopy | None) -> None:
        if line.verb in ("start", "moved", "rejected"):
            self.undo_is_asked, self._proposed = False, ""
        if isinstance(news, Turn) and board:
            self._turn(news, board)
        elif isinstance(news, Result):
            margin = f" by {plain(max(news.margins))}" if news.margins else ""
            ending = "aborted" if "aborted" in line.fields() else "a draw"
            self.say(f"Match {news.match}: {f'{news.winner} won{margin}' if news.winner else ending}.", "bold")
        elif board:
            self._about_board(line, board)
        elif line.verb == "offer":
            self._offer(line.arguments("ID")[0], line.fields())
        elif line.verb == "withdrawn":
            self.say(f"Offer {line.arguments('ID')[0]} is gone.")
        elif line.verb == "error":
            self.warn(line.arguments("CODE TEXT…")[1])

    def _offer(self, id: str, fields: dict[str, str]) -> None:
        if fields["from"] != self._name:
            rated = "rated " * (fields["rated"] == "1")
            theirs = fields.get("settings", "").partition(";")[0]
            terms = [
                f"{rated}{fields['game']} at {fields['clock']}" + f" for you and {theirs} for them" * bool(theirs),
                f"from the position {fields['position']}" if "position" in fields else "",
                "by rules of their own" if "definition" in fields else "",
                f"seated {fields['seats']}" if "seats" in fields else "",
            ]
            self.say(f"{fields['from']} offers {', '.join(filter(None, terms))}: type accept {id}")
        elif not fields.get("to", "").startswith("builtin:"):
            self.say(f"Waiting for {fields.get('to', 'anyone')} to accept.")

    def _about_board(self, line: Line, board: BoardCopy) -> None:
        place, *words = line.text.split()
        game = board.position.game
        where = f"Board {int(place[-1]) + 1}: " if game.synchro else ""
        match line.verb:
            case "start" if "bidding" not in line.fields():
                seats = ", ".join(f"{seat}: {name}" for name, seat in zip(board.players, game.seats, strict=True))
                self.say(f"{where}{seats}." + ("" if board.komi is None else f" Komi is {plain(board.komi)}."))
            case "moved":
                self.say(f"{where}{int(words[0]) + 1}. {board.moves[-1]}", "dim")
            case "held":
                self.say("Your bid is sealed. Waiting for the other one.")
            case "refused":
                self.warn(f"Refused: {line.arguments('BOARD PLY NOTATION…')[2]}")
            case "overtime":
                self.warn(f"{where}{words[0]} has overrun the main time, and can no longer win.")
            case "proposed" if line.fields(2)["by"] == self._name:
                self._proposed = words[0]
                self.say(f"You propose: {words[0]}.", "dim")
            case "proposed" if words[0] == self._proposed and words[0] != "score":
                self.say(f"{line.fields(2)['by']} agrees.")
            case "proposed":
                fields = line.fields(2)
                self.undo_is_asked = words[0] == "undo"
                self.say(
                    f"{fields['by']} proposes: {words[0]} {fields.get('value', '')}".rstrip()
                    + ". Type the same word to agree, or reject.",
                    "bold",
                )
            case "rejected":
                self.say(f"{line.fields()['by']} says no.")
            case "out":
                self.say(f"{words[0]} is out.")
            case "end":
                self._board(board, hints=False)
                fields = line.fields()
                why = _REASONS.get(fields["reason"], fields["reason"])
                if fields["reason"] == "played" and board.position.ending:
                    why = f"by {board.position.ending}"
                self.say(f"{where}Game over, {why}.")

    def _board(self, board: BoardCopy, hints: bool) -> None:
        position = board.position
        diagram = position.diagram()
        # Where the sides have homes, the player's own is at the bottom.
        if diagram.rows_count_up and position.game.has_rules and board.players[-1] == self._name:
            diagram = replace(diagram, axes=tuple(axis[::-1] for axis in diagram.axes))
        moves = position.legal_moves() if hints and diagram.grid == "cells" else []
        offered = {step.space for move in moves[:_MOST_HINTS] for step in move.parts[0].steps}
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
        if warning := turn.position._warning():
            self.warn(warning)
        if turn.bidding:
            self.say(f"Type {seat}'s first move and the result that you expect for {seat}, as in f5 +2{clock}:", "bold")
        elif [str(move) for move in turn.position.legal_moves()] == ["()"]:
            self.say(f"You have no move{where}: type pass{clock}:", "bold")
        else:
            self.say(f"Your move as {seat}{where}{clock}:", "bold")
