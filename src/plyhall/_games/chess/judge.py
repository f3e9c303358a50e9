"""The program that calls pyffish: a JSON request on each line in, a JSON answer on each line out.

pyffish holds the GIL, keeps every variant for ever, and kills its process on some input, so it is never loaded
anywhere else. This file is run as a script, and imports nothing of Plyhall so as to start quickly.
"""

import faulthandler
import hashlib
import json
import os
import re
import signal
import sys
from itertools import count
from typing import Any

PATIENCE_SECONDS = 30
MAX_MOVES = 8000
"""pyffish has room for 8192 in a position."""
MAX_PLIES = 12_000
"""More than the fifty-move rule allows; it ends variants that have no such rule."""

Square = tuple[int, int]
Board = dict[Square, str]

_CELL = re.compile(r"([0-9]+)|(\+?[A-Za-z*])~?")
_SQUARE = "([a-z][0-9]+)"
UCI = re.compile(rf"(?:(\+?[A-Z])@|{_SQUARE}){_SQUARE}([a-z+-]?){_SQUARE}?(?:,[a-z][0-9]+{_SQUARE})?")
"""Its groups: the piece dropped, from, to, the piece promoted to or gated, the gate, the wall."""

marked = str  # stands in for `plyhall._texts.marked`: the website translates these

_FEN_FAULTS = {
    -14: marked("the counting field is not a number"),
    -13: marked("the count of checks is wrong"),
    -12: marked("a piece is marked as promoted that cannot be"),
    -11: marked("it has too many fields"),
    -10: marked("it has a piece or sign that this variant does not"),
    -9: marked("the kings touch"),
    -8: marked("its ranks and files do not fit the board"),
    -7: marked("the pieces in hand are wrong"),
    -6: marked("the side to move is w or b"),
    -5: marked("the castling rights do not fit the kings and rooks"),
    -4: marked("the en passant square is wrong"),
    -3: marked("the number of kings is wrong"),
    -2: marked("the half-move counter is not a number"),
    -1: marked("the move counter is not a number"),
}


def square(name: str) -> Square:
    return ord(name[0].lower()) - ord("a") + 1, int(name[1:])


def square_name(place: Square) -> str:
    return f"{chr(ord('a') + place[0] - 1)}{place[1]}"


def read_board(fen: str) -> tuple[Board, Square]:
    """What stands on each square (`P`, `+p`, or `*` for a wall), and the board's files and ranks."""
    rows = re.split(r"[\[ ]", fen)[0].split("/")
    board, file = {}, 0
    for rank, row in enumerate(reversed(rows), 1):
        file = 0
        for gap, piece in _CELL.findall(row):
            file += int(gap or 1)
            if piece:
                board[file, rank] = piece
    return board, (file, len(rows))


def can_mate(board: Board, is_white: bool) -> bool:
    """In chess itself. pyffish lets any enemy piece help a lone knight or bishop to mate, but not all can."""
    own = [piece.lower() for piece in board.values() if piece.isupper() == is_white and piece not in "Kk"]
    others = {piece.lower() for piece in board.values() if piece.isupper() != is_white and piece not in "Kk"}
    if own == ["n"]:
        return bool(others - {"q"})
    if set(own) == {"b"}:
        return bool(others & {"n", "p"}) or len({sum(at) % 2 for at, piece in board.items() if piece in "Bb"}) == 2
    return bool(own)


class Refused(Exception):
    pass


class Variant:
    """`traits` are what `Chess` has learnt from the variant's name and definition."""

    def __init__(self, name: str, definition: str, traits: dict[str, Any]) -> None:
        import pyffish

        self.fish = pyffish
        self.traits = traits
        self.name = name
        self.is_designed = bool(definition)
        if definition:
            # Under names of its own, a definition cannot replace another, nor be inherited from.
            prefix = hashlib.sha256(definition.encode()).hexdigest()[:32]
            self.name = prefix + name
            if self.name not in pyffish.variants():
                for own in re.findall(r"^\[([^:\]]+)", definition, re.MULTILINE):
                    pattern = rf"^(\[(?:[^:\]\n]+:)?)({re.escape(own)}[:\]])"
                    definition = re.sub(pattern, rf"\g<1>{prefix}\2", definition, flags=re.MULTILINE)
                pyffish.load_variant_config(definition)
        # Any other call with an unknown name would be the end of the process.
        if self.name not in pyffish.variants():
            raise Refused(marked("pyffish does not accept this variant"))

    def start(self) -> str:
        if self.fish.two_boards(self.name):
            raise Refused(marked("it needs two boards and four players"))
        return str(self.fish.start_fen(self.name))

    def set_up(self, fen: str) -> dict[str, Any]:
        verdict = self.fish.validate_fen(fen, self.name)
        if verdict == -5 and (self.traits["gating"] or self.is_designed):
            # pyffish refuses its own FEN if a gate is open after the king has moved, or there are four rooks.
            verdict = self.fish.validate_fen(re.sub(r"( [wb]) \S+", r"\1 -", fen), self.name)
        if verdict != self.fish.FEN_OK:
            raise Refused(_FEN_FAULTS.get(verdict, "it is not a FEN"))
        facts = self.after(self.fish.get_fen(self.name, fen, []), [])
        placement, turn, *_ = facts["fen"].split()
        waiting = f"{placement} {'b' if turn == 'w' else 'w'}"
        if not facts["ending"] and self.is_check(waiting):
            raise Refused(marked("the side that is not to move is in check"))
        return facts

    def is_check(self, fen: str) -> bool:
        return bool(self.fish.gives_check(self.name, fen, []))

    def san(self, root: str, moves: list[str]) -> list[str]:
        names = list(self.fish.get_san_moves(self.name, root, moves, False, self.fish.NOTATION_SAN))
        for number, move in enumerate(moves):
            if re.fullmatch(rf"{_SQUARE}\1", move):
                names[number] = "--"
            # SAN names a promoted piece by what it moves like, which cannot be read back from these.
            elif move.startswith("+") or (self.is_designed and "," in move):
                names[number] = move
        return names

    def san_of_each(self, fen: str, moves: list[str]) -> list[str]:
        return [self.fish.get_san(self.name, fen, move, False, self.fish.NOTATION_SAN) for move in moves]

    def after(self, root: str, moves: list[str]) -> dict[str, Any]:
        """All there is to know after `moves`."""
        game = (self.name, root, moves)
        fen = self.fish.get_fen(*game)
        legal = list(dict.fromkeys(self.fish.legal_moves(*game)))
        if len(legal) > MAX_MOVES:
            raise Refused(marked("it has more than 8000 legal moves"))
        can_win = self._can_win(fen)
        ending, value = self._ending(game, fen, legal, any(can_win))
        spelt: dict[str, str] = {}
        if legal:
            board, _ = read_board(fen)
            barred = self._pawn_drop_mates(game, fen, board, legal)
            for move in [move for move in legal if move not in barred] or legal:
                spelt.setdefault(self._spell(game, fen, board, move), move)
        return {
            "fen": fen,
            "can_win": can_win,
            "is_check": self.is_check(fen),
            "ending": ending,
            "value": (value > 0) - (value < 0),
            "moves": " ".join(spelt),
            "uci": " ".join(spelt.values()),
        }

    def _can_win(self, fen: str) -> list[bool]:
        """Whether each side has the pieces to win by some legal play."""
        if not self.traits["needs_mate"]:
            return [True, True]
        if self.name in ("chess", "fischerandom"):
            board = read_board(fen)[0]
            return [can_mate(board, is_white) for is_white in (True, False)]
        return [not lacks for lacks in self.fish.has_insufficient_material(self.name, fen, [])]

    def _ending(self, game: tuple[str, str, list[str]], fen: str, legal: list[str], winnable: bool) -> tuple[str, int]:
        """Why the game is over, if it is, and its value for the side to move."""
        if not legal:
            value = self.fish.game_result(*game)
            if self.fish.is_immediate_game_end(*game)[0]:
                return "the variant's own rule", value
            return "checkmate" if self.fish.gives_check(*game) else "no move left" if value else "stalemate", value
        if len(game[2]) >= MAX_PLIES:
            return f"the limit of {MAX_PLIES} plies", 0
        is_over, value = self.fish.is_optional_game_end(*game)
        if is_over:
            by_count = self.fish.is_optional_game_end(self.name, fen, [])[0]
            return "the move count" if by_count else "repetition", value
        if not winnable:
            return "insufficient material", 0
        return "", 0

    def _pawn_drop_mates(self, game: tuple[str, str, list[str]], fen: str, board: Board, legal: list[str]) -> set[str]:
        """Shogi forbids these. pyffish lists them as legal, and scores them as a loss."""
        if not self.traits["shogi"]:
            return set()
        king, ahead = ("k", -1) if " w " in fen else ("K", 1)
        fronts = tuple(f"@{square_name((x, y + ahead))}" for (x, y), piece in board.items() if piece == king)
        tries = {move: (self.name, game[1], [*game[2], move]) for move in legal if move.endswith(fronts)}
        return {
            move
            for move, then in tries.items()
            if move[0] in "PS" and not self.fish.legal_moves(*then) and self.fish.game_result(*then) > 0
        }

    def _spell(self, game: tuple[str, str, list[str]], fen: str, board: Board, move: str) -> str:
        """A move of pyffish's in the notation."""
        found = UCI.fullmatch(move)
        assert found, move
        dropped, source, target, letter, gate, wall = found.groups()
        if dropped:
            parts = [f"{target}({dropped})"]
        elif source == target and not letter:
            parts = ["()"]
        else:
            piece = board[square(source)]
            parts = self._castling(game, fen, board, move, square(source), square(target)) or [f"{source}:{target}"]
            if letter in ("+", "-"):
                parts[0] += f"({'+' * (letter == '+')}{piece[-1]})"
            elif letter and (gate or len(parts) > 1 or self._is_gating(game, move, source, letter)):
                parts.append(f"{gate or source}({letter})")
            elif letter:
                parts[0] += f"({letter})"
        return "&".join([*parts, wall] if wall else parts).upper()

    def _is_gating(self, game: tuple[str, str, list[str]], move: str, source: str, letter: str) -> bool:
        """pyffish writes a promotion and a gating alike, but only a gating fills the square that was left."""
        if not self.traits["gating"]:
            return False
        return read_board(self._fen_after(game, move))[0].get(square(source), "").lower() == letter

    def _fen_after(self, game: tuple[str, str, list[str]], move: str) -> str:
        return str(self.fish.get_fen(self.name, game[1], [*game[2], move]))

    def _castling(
        self, game: tuple[str, str, list[str]], fen: str, board: Board, move: str, source: Square, target: Square
    ) -> list[str]:
        """The king's path and the rook's, if this is castling."""
        (x, rank), (to_x, to_rank) = source, target
        if rank != to_rank or x == to_x or fen.split()[2] == "-":
            return []
        kings, piece, other = self.traits["kings"], board[source], board.get(target, "*")
        onto_own = other != "*" and other.isupper() == piece.isupper()
        if not onto_own and (piece.lower() not in kings or abs(x - to_x) < 2):
            return []
        # Castling with a gate on the rook's square is written from the rook to the king.
        gated_rook = onto_own and piece.lower() not in kings
        if gated_rook:
            x, to_x = to_x, x
        step = 1 if to_x > x else -1
        rook_x = to_x if onto_own else next((f for f in range(x + step, 7 + 7 * step, step) if (f, rank) in board), 0)
        if not rook_x:
            return []
        king, rook = board[x, rank], board[rook_x, rank]
        after, (files, _) = read_board(self._fen_after(game, move))
        if not onto_own and rook_x != to_x - step and after.get((rook_x, rank)) == rook and rook_x != to_x:
            return []
        for end in count(1) if onto_own else [to_x]:
            if end > files:
                break
            is_new = end in (x, rook_x) or (end, rank) not in board
            if is_new and after.get((end, rank)) == king and after.get((end - step, rank)) == rook:
                paths = ((x, end), (rook_x, end - step))
                return [f"{square_name((a, rank))}:{square_name((b, rank))}" for a, b in paths]
        return []


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    import pyffish

    try:
        if request["call"] == "variants":
            return {"answer": pyffish.variants()}
        return {"answer": getattr(Variant(*request["variant"]), request["call"])(*request["arguments"])}
    except Refused as refusal:
        return {"refused": str(refusal)}


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever pyffish prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin:
        faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
        print(json.dumps(_answer(json.loads(line))), file=answers, flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
