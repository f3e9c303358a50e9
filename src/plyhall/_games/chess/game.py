"""`chess[:VARIANT]`: one of pyffish's variants, or a designer's own."""

from __future__ import annotations

import hashlib
import re
from difflib import get_close_matches
from functools import cache
from random import Random
from typing import Any

from plyhall._errors import quoted
from plyhall._games.chess import judges
from plyhall._games.chess.definitions import Definition
from plyhall._games.chess.judge import read_board
from plyhall._games.chess.position import ChessPosition, Facts
from plyhall._games.chess.wording import in_plain_words
from plyhall._rules.interface import Game, GameError
from plyhall._rules.phrases import phrase
from plyhall._texts import marked

ALIASES = dict.fromkeys(("", "normal", "standard", "fromposition"), "chess") | {"threecheck": "3check"}
ALIASES |= dict.fromkeys(("chess960", "fischerrandom", "frc"), "fischerandom")
_FEN = re.compile(r"[A-Za-z0-9/*+~\[\]-]{1,600}(?: [A-Za-z0-9+-]{1,30}){0,6}")
# A game that is won in one of these ways can still be won without the pieces to mate.
_OTHER_GOALS = re.compile("connect|collinear|materialCounting|castlingWins|flag|adjudicate|walling|flip")
_SHOGIS = ("shogi", "judkins", "mini", "gorogoro", "micro", "dobutsu")

_ABOUT = {
    "chess": marked("Chess by the usual rules."),
    "fischerandom": marked("Chess from one of 960 back ranks, drawn by lot. Castling ends on the usual squares."),
    "crazyhouse": marked(
        "Chess in which a captured piece changes sides, and may be dropped on an empty square as a move."
    ),
    "atomic": marked("Chess in which a capture blows up the capturer and all beside it but pawns, even a king."),
    "kingofthehill": marked("Chess in which a king that reaches one of the four centre squares also wins."),
    "3check": marked("Chess in which the third check also wins."),
    "capablanca": marked(
        "Chess on ten files, with an archbishop (A: bishop + knight) and a chancellor (C: rook + knight)."
    ),
    "shogi": marked(
        "Japanese chess. Captured pieces change sides and may be dropped, and most pieces may promote in the "
        "last three ranks. White here is Sente, who moves first."
    ),
    "xiangqi": marked(
        "Chinese chess. White here is Red, who moves first. Having no move loses, as does perpetual check or chase."
    ),
    "amazons": marked(
        "Each turn a queen moves, then shoots an arrow as a queen moves, which blocks that square for good. "
        "Nothing is captured, and whoever cannot move loses."
    ),
}


@cache
def built_in_variants() -> frozenset[str]:
    return frozenset(judges.ask("variants"))


def _shuffled_rank(rng: Random) -> str:
    rank = [""] * 8
    rank[rng.randrange(0, 8, 2)] = rank[rng.randrange(1, 8, 2)] = "b"
    for number, piece in enumerate("qnnrkr"):
        free = [file for file in range(8) if not rank[file]]
        rank[rng.choice(free) if number < 3 else free[0]] = piece
    return "".join(rank)


class Chess(Game):
    seats = ("White", "Black")
    slow = True

    def __init__(self, options: str, definition: Definition | None = None) -> None:
        self.variant = options.lower() if definition else ALIASES.get(options.lower(), options.lower())
        if not definition and self.variant not in built_in_variants():
            close = get_close_matches(self.variant, sorted(built_in_variants()))
            hint = (
                GameError("did you mean {names}?", names=", ".join(close))
                if close
                else GameError("`plyhall explain chess` lists them")
            )
            raise GameError(
                "unknown chess variant {options}: {hint} (your own needs its variants.ini)",
                options=quoted(options),
                hint=hint,
            )
        self.name = "chess" if self.variant == "chess" else f"chess:{self.variant}"
        self.definition, self.base, self.options = definition or ("", self.variant, {})
        self._traits = self._read_traits()
        self.kings: str = self._traits["kings"]
        try:
            self._start: Facts = self._set_up(self.ask("start"))
        except GameError as error:
            raise GameError("{name} cannot be played: {error}", name=self.name, error=error) from None
        self.size = read_board(self._start.fen)[1]

    def _read_traits(self) -> dict[str, Any]:
        options, base = self.options, self.base
        kings = [value[:1] for key, value in options.items() if re.match("king|castlingKingPiece", key)]
        has_other_goal = base.startswith(("janggi", "armageddon")) or any(map(_OTHER_GOALS.match, options))
        return {
            "kings": "".join(["k", *kings]).lower(),
            "needs_mate": not has_other_goal,
            "shogi": base.endswith(_SHOGIS) or "shogiPawnDropMateIllegal" in options,
            "gating": base in ("seirawan", "shouse") or "seirawanGating" in options,
        }

    @property
    def pool(self) -> str:
        digest = hashlib.sha256(self.definition.encode()).hexdigest()[:12]
        return f"{self.name}:{digest}" if self.definition else self.name

    def ask(self, call: str, *arguments: object) -> Any:
        return judges.ask(call, (self.variant, self.definition, self._traits), *arguments)

    def _set_up(self, fen: str) -> Facts:
        fen = " ".join(fen.replace("_", " ").split())
        if not _FEN.fullmatch(fen) or re.search("[0-9]{6}", fen):
            raise GameError("it is not a FEN")
        return Facts(**self.ask("set_up", fen))

    def start(self, rng: Random | None = None) -> ChessPosition:
        if rng and self.variant == "fischerandom":
            rank = _shuffled_rank(rng)
            return self.position(f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq - 0 1")
        return ChessPosition(self, self._start)

    def position(self, text: str) -> ChessPosition:
        """`text` is a FEN, with its spaces or with `_` for them."""
        if text.replace("_", " ") == self._start.fen:
            return self.start()
        try:
            return ChessPosition(self, self._set_up(text))
        except GameError as error:
            raise GameError(
                "{text} is not a position of {name}: {error}", text=quoted(text, 100), name=self.name, error=error
            ) from None

    def explain(self) -> list[str]:
        if not self.definition:
            other = phrase("The variant that Fairy-Stockfish calls {name}.", name=self.variant)
            paragraphs = [_ABOUT.get(self.variant, other)]
        elif self.base:
            paragraphs = [phrase("A designer's variant of {base}. What differs is below.", base=self.base)]
        else:
            paragraphs = [marked("A designer's variant.")]
        paragraphs += [
            *in_plain_words(self.options),
            phrase(
                "The board has {files} files and {ranks} ranks, with A1 at the bottom left. White has the capital "
                "letters. The usual start is {fen}",
                files=self.size[0],
                ranks=self.size[1],
                fen=self._start.fen,
            ),
            marked(
                "A move is E2:E4, a promotion A7:A8(Q) or B2:H8(+B), castling E1:G1&H1:F1, a drop H3(P), a move with "
                "an arrow or a duck D1:D7&G7, and a pass (). You can also type e2e4, Nf3 and O-O."
            ),
            marked(
                "Where the variant has such rules, repetition, the move count and insufficient material end the game "
                "by themselves. Nobody has to claim."
            ),
        ]
        if self.variant == "chess":
            names = sorted(built_in_variants())
            paragraphs.append(phrase("The variants, as in chess:crazyhouse: {names}.", names=names))
        return paragraphs
