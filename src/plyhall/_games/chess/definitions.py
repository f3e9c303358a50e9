"""Reads a designer's variants.ini. pyffish passes over whatever it does not understand, so it is checked here."""

import re
from collections.abc import Container
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._rules.interface import GameError
from plyhall._texts import marked

MAX_FILE_LENGTH = 1_000_000
MAX_DEFINITION_LENGTH = 8_000
NAME = re.compile(r"[a-z0-9][a-z0-9_+.-]{0,39}")

_NO_SECTION = ":"  # holds what comes before the first heading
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
    (_SWITCHES, "true|false", marked("true or false")),
    (_NUMBERS, "-?[0-9]{1,4}", marked("a number")),
    (_PIECES, "[A-Za-z-]", marked("a letter, or -")),
    (f"king|{_CUSTOM}", f"-|[A-Za-z](?::{_BETZA})?", marked("a letter and its moves, such as p:mfWcfF")),
    (_REGIONS, rf"-|(?:(?:[a-lA-L*](?:{_RANK}|\*)|\*)(?: +|$))*", marked("squares, such as d4 e4 or *8")),
    (_PIECE_SETS, "[A-Za-z* -]*", marked("piece letters")),
    (
        "(?:max|castling|promotion|soldierPromotion|doubleStep)Rank|doubleStepRankMin",
        _RANK,
        marked("a rank from 1 to 10"),
    ),
    ("maxFile|castling(?:King|(?:Rook)?(?:King|Queen)side)File", "[a-lA-L1-9]|1[0-2]", marked("a file from a to l")),
    ("(?:checkmate|stalemate|nFold|extinction|connect)Value", "win|loss|draw|none", marked("win, loss, draw or none")),
    ("promotionLimit|pieceValue[ME]g", "(?:[A-Za-z]:-?[0-9]{1,5} *)*", marked("such as q:1 r:2")),
    ("promotedPieceType", "(?:[A-Za-z]:[A-Za-z-] *)*", marked("such as p:g s:g")),
    ("castlingWins", "[KQkq]*|-", marked("such as KQkq")),
    ("materialCounting", "janggi|unweighted|whitedrawodds|blackdrawodds|none", ""),
    ("countingRule", "makruk|cambodian|asean|none", ""),
    ("chasingRule", "axf|none", ""),
    ("enclosingDrop|flipEnclosedPieces", "reversi|ataxx|quadwrangle|snort|anyside|top|none", ""),
    ("wallingRule", "arrow|duck|edge|past|static|none", ""),
    ("startFen|pieceToCharTable|variantTemplate", "[ -~]*", marked("plain ASCII text")),
)


class Definition(NamedTuple):
    text: str  # only the sections that the variant needs, without comments
    base: str  # the built-in variant that it inherits from, if any
    options: dict[str, str]


class _Section(NamedTuple):
    parent: str
    lines: list[tuple[int, str]]
    number: int  # of its heading's line


def at_line(number: int, error: GameError) -> GameError:
    return GameError("line {number} of the variants: {error}", number=number, error=error)


def last_variant(text: str) -> str:
    """The name of the last one, in a text that is meant to define just that."""
    sections = _sections(text)
    if stray := sections[_NO_SECTION][0].lines:
        raise at_line(stray[0][0], GameError("a definition begins with a heading such as [mine:chess]"))
    name = max(sections, key=lambda name: sections[name][-1].number)
    if not NAME.fullmatch(name):
        number = sections[name][-1].number or 1
        raise at_line(number, GameError("a definition begins with a heading such as [mine:chess]"))
    return name


def line_of_start(text: str, name: str) -> int:
    """Where to look if the variant cannot be set up: at its own start, or else at its heading."""
    section = _sections(text)[name][0]
    return next((number for number, line in reversed(section.lines) if line.startswith("startFen")), section.number)


def _sections(text: str) -> dict[str, list[_Section]]:
    lines: list[tuple[int, str]] = []
    sections = {_NO_SECTION: [_Section("", lines, 0)]}
    for number, whole in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = re.split(r"(?:^|\s)[#;]", whole, maxsplit=1)[0].strip()
        if line.startswith("["):
            name, _, parent = line[1:].removesuffix("]").lower().partition(":")
            lines = []
            sections.setdefault(name.strip(), []).append(_Section(parent.strip(), lines, number))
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
                wanted = GameError(words) if words else GameError("one of {values}", values=values.replace("|", ", "))
                raise GameError(
                    "line {number} of the variants: {key} is {wanted}, not {value}",
                    number=number,
                    key=key,
                    wanted=wanted,
                    value=quoted(value),
                )
            return key, value
    raise GameError("line {number} of the variants: there is no option {key}", number=number, key=quoted(key))


def _fault_of_name(name: str, built_in: Container[str], is_own_parent: bool, count: int) -> GameError | None:
    if name in built_in:
        return GameError("{name} is a built-in variant, and cannot be defined again: choose another name", name=name)
    if not NAME.fullmatch(name):
        return GameError("a variant's name is up to 40 letters, digits and dashes, not {name}", name=quoted(name))
    if is_own_parent:
        return GameError("the variant {name} inherits from itself", name=name)
    return GameError("the variant {name} is defined twice", name=name) if count > 1 else None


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
            error = GameError(
                "the variant {name} is not defined; the definition has {offered}", name=quoted(name), offered=offered
            )
            raise at_line(list(chain.values())[-1].number, error) if chain else error
        if fault := _fault_of_name(name, built_in, name in chain, len(sections[name])):
            raise at_line(sections[name][-1].number, fault)
        chain[name] = sections[name][0]
        name = chain[name].parent
    written, options = "", {}
    for own, (parent, lines, _) in reversed(chain.items()):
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
