"""Reads a designer's variants.ini. pyffish passes over whatever it does not understand, so it is checked here."""

import re
from collections.abc import Container
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._rules.interface import GameError

MAX_FILE_LENGTH = 1_000_000
MAX_DEFINITION_LENGTH = 8_000
NAME = re.compile(r"[a-z0-9][a-z0-9_+.-]{0,39}")

_SIDE = "(?:White|Black)?"
_PIECES = (
    "pawn|knight|bishop|rook|queen|fers|alfil|fersAlfil|silver|aiwok|bers|archbishop|chancellor|amazon|knibis|biskni|"
    "kniroo|rookni|shogiPawn|lance|shogiKnight|gold|dragonHorse|clobber|breakthrough|immobile|cannon|janggiCannon|"
    "soldier|horse|elephant|janggiElephant|banner|wazir|commoner|centaur"
)
_CUSTOM = "customPiece(?:1?[1-9]|10|2[0-5])"
_SWITCHES = (
    "adjudicateFullBoard|bikjangRule|blastOnCapture|cambodianMoves|capturesToHand|castling|castlingDroppedPiece|"
    "checkCounting|checking|chess960|connect(?:Diagonal|Horizontal|Vertical)|doubleStep|"
    "drop(?:Checks|Loop|OnTop|OppositeColoredBishop|Promoted)|dupleCheck|extinction(?:Claim|PseudoRoyal)|"
    "firstRankPawnDrops|flag(?:Move|PieceBlockedWin|PieceSafe)|flyingGeneral|gating|immobilityIllegal|makpongRule|"
    "mandatory(?:Pawn|Piece)Promotion|moveRepetitionIllegal|must(?:Capture|Drop)|nFoldValueAbsolute|oppositeCastling|"
    f"pass(?:OnStalemate)?{_SIDE}|perpetualCheckIllegal|petrifyBlastPieces|piece(?:Demotion|Drops|PromotionOnCapture)|"
    "promotionZonePawnDrops|seirawanGating|shatarMateRule|shogiPawnDropMateIllegal|sittuyin(?:Promotion|RookDrop)|"
    "stalematePieceCount|twoBoards|wallOrMove"
)
_NUMBERS = (
    "collinearN|connectN|connectNxN|dropNoDoubledCount|extinction(?:Opponent)?PieceCount|flagPieceCount|nFoldRule|"
    "nMoveRule|pocketSize"
)
_REGIONS = (
    f"(?:promotion|doubleStep|tripleStep|enPassant|drop|walling|flag)Region{_SIDE}|connectRegion[12](?:White|Black)|"
    "(?:white|black)(?:DropRegion|Flag)|diagonalLines|enclosingDropStart|"
    f"mobilityRegion(?:White|Black)(?=[A-Z])(?i:{_PIECES}|king|{_CUSTOM})"
)
_PIECE_SETS = (
    f"(?:promotionPawnTypes|promotionPieceTypes|enPassantTypes|nMoveRuleTypes|castlingRookPieces|flagPiece){_SIDE}|"
    f"castlingKingPiece{_SIDE}|castlingRookPiece|dropNoDoubled|mustDropType|"
    "(?:pawn|blastImmune|mutuallyImmune|petrifyOnCapture|extinctionPiece|connectPiece)Types"
)
_RANK, _BETZA = "[1-9]|10", "[A-Za-z0-9]{0,100}"
# Each option's names, its values, and those in words.
_OPTIONS = (
    (_SWITCHES, "true|false", "true or false"),
    (_NUMBERS, "-?[0-9]{1,4}", "a number"),
    (_PIECES, "[A-Za-z-]", "a letter, or -"),
    (f"king|{_CUSTOM}", f"-|[A-Za-z](?::{_BETZA})?", "a letter and its moves, such as p:mfWcfF"),
    (_REGIONS, rf"-|(?:(?:[a-lA-L*](?:{_RANK}|\*)|\*)(?: +|$))*", "squares, such as d4 e4 or *8"),
    (_PIECE_SETS, "[A-Za-z* -]*", "piece letters"),
    ("(?:max|castling|promotion|soldierPromotion|doubleStep)Rank|doubleStepRankMin", _RANK, "a rank from 1 to 10"),
    ("maxFile|castling(?:King|(?:Rook)?(?:King|Queen)side)File", "[a-lA-L1-9]|1[0-2]", "a file from a to l"),
    ("(?:checkmate|stalemate|nFold|extinction|connect)Value", "win|loss|draw|none", "win, loss, draw or none"),
    ("promotionLimit|pieceValue[ME]g", "(?:[A-Za-z]:-?[0-9]{1,5} *)*", "such as q:1 r:2"),
    ("promotedPieceType", "(?:[A-Za-z]:[A-Za-z-] *)*", "such as p:g s:g"),
    ("castlingWins", "[KQkq]*|-", "such as KQkq"),
    ("materialCounting", "janggi|unweighted|whitedrawodds|blackdrawodds|none", ""),
    ("countingRule", "makruk|cambodian|asean|none", ""),
    ("chasingRule", "axf|none", ""),
    ("enclosingDrop|flipEnclosedPieces", "reversi|ataxx|quadwrangle|snort|anyside|top|none", ""),
    ("wallingRule", "arrow|duck|edge|past|static|none", ""),
    ("startFen|pieceToCharTable|variantTemplate", "[ -~]*", "plain ASCII text"),
)


class Definition(NamedTuple):
    text: str  # only the sections that the variant needs, without comments
    base: str  # the built-in variant that it inherits from, if any
    options: dict[str, str]


class _Section(NamedTuple):
    parent: str
    lines: list[tuple[int, str]]


def _sections(text: str) -> dict[str, list[_Section]]:
    sections: dict[str, list[_Section]] = {}
    lines: list[tuple[int, str]] = []
    for number, whole in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = re.split(r"(?:^|\s)[#;]", whole, maxsplit=1)[0].strip()
        if line.startswith("["):
            name, _, parent = line[1:].removesuffix("]").lower().partition(":")
            lines = []
            sections.setdefault(name.strip(), []).append(_Section(parent.strip(), lines))
        elif line:
            lines.append((number, line))
    return sections


def _option(number: int, line: str) -> tuple[str, str]:
    key, equals, value = (" ".join(word.split()) for word in line.partition("="))
    if not equals:
        raise GameError(
            "line {number} of the variants: expected option = value, found {line}", number=number, line=quoted(line)
        )
    if not value:
        raise GameError(
            "line {number} of the variants: {key} has no value; - stands for none", number=number, key=quoted(key)
        )
    for names, values, words in _OPTIONS:
        if re.fullmatch(names, key):
            if not re.fullmatch(values, value):
                wanted = words or "one of " + values.replace("|", ", ")
                raise GameError(
                    "line {number} of the variants: {key} is {wanted}, not {value}",
                    number=number,
                    key=key,
                    wanted=wanted,
                    value=quoted(value),
                )
            return key, value
    raise GameError("line {number} of the variants: there is no option {key}", number=number, key=quoted(key))


def read_definition(text: str, name: str, built_in: Container[str]) -> Definition | None:
    """The variant `name` of a variants.ini; None if it is a built-in one that the file leaves alone."""
    if len(text) > MAX_FILE_LENGTH:
        raise GameError("a file of variants has at most {limit} characters", limit=MAX_FILE_LENGTH)
    sections = _sections(text)
    if name not in sections and name in built_in:
        return None
    chain: dict[str, _Section] = {}
    while name in sections or (name and name not in built_in):
        if name not in sections:
            offered = ", ".join([each for each in sections if NAME.fullmatch(each)][:20]) or "none"
            raise GameError(
                "the variant {name} is not defined; the definition has {offered}", name=quoted(name), offered=offered
            )
        if name in built_in:
            raise GameError("{name} is a built-in variant, and cannot be defined again: choose another name", name=name)
        if not NAME.fullmatch(name):
            raise GameError("a variant's name is up to 40 letters, digits and dashes, not {name}", name=quoted(name))
        if name in chain or len(sections[name]) > 1:
            raise GameError(
                "the variant {name} {value}",
                name=name,
                value="inherits from itself" if name in chain else "is defined twice",
            )
        chain[name] = sections[name][0]
        name = chain[name].parent
    written, options = "", {}
    for own, (parent, lines) in reversed(chain.items()):
        written += f"[{own}:{parent}]\n" if parent else f"[{own}]\n"
        for number, line in lines:
            if len(line) <= MAX_DEFINITION_LENGTH:
                key, options[key] = _option(number, line)
                line = f"{key} = {options[key]}"
            written += line + "\n"
            if len(written) > MAX_DEFINITION_LENGTH:
                break
        if len(written) > MAX_DEFINITION_LENGTH:
            raise GameError(
                "a variant's definition has at most {limit} characters, comments apart", limit=MAX_DEFINITION_LENGTH
            )
    return Definition(written, name, options)
