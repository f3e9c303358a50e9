"""A designer's settings in plain words."""

import re
from collections.abc import Iterator, Mapping

from plyhall._rules.phrases import Phrase, phrase
from plyhall._texts import marked

# In Betza's notation, as Fairy-Stockfish reads it.
_PIECES = {
    "pawn": "fmWfcF",
    "knight": "N",
    "bishop": "B",
    "rook": "R",
    "queen": "Q",
    "king": "K",
    "fers": "F",
    "alfil": "A",
    "fersAlfil": "FA",
    "silver": "FfW",
    "aiwok": "RNF",
    "bers": "RF",
    "archbishop": "BN",
    "chancellor": "RN",
    "amazon": "QN",
    "knibis": "mNcB",
    "biskni": "mBcN",
    "kniroo": "mNcR",
    "rookni": "mRcN",
    "shogiPawn": "fW",
    "lance": "fR",
    "shogiKnight": "fN",
    "gold": "WfF",
    "dragonHorse": "BW",
    "clobber": "cW",
    "breakthrough": "fmWfF",
    "immobile": "",
    "cannon": "mRcpR",
    "janggiCannon": "pR",
    "soldier": "fsW",
    "horse": "nN",
    "elephant": "nA",
    "janggiElephant": "nZ",
    "banner": "RcpRnN",
    "wazir": "W",
    "commoner": "K",
    "centaur": "KN",
}
_MISSING = {
    "pawn": marked("There are no pawns."),
    "knight": marked("There are no knights."),
    "bishop": marked("There are no bishops."),
    "rook": marked("There are no rooks."),
    "queen": marked("There are no queens."),
    "king": marked("There is no king to be mated."),
}
_STEPS = {
    "W": marked("steps one square straight"),
    "F": marked("steps one square diagonally"),
    "K": marked("steps one square in any direction"),
    "N": marked("leaps like a knight"),
}
_SLIDES = {"R": marked("slides like a rook"), "B": marked("slides like a bishop"), "Q": marked("slides like a queen")}
_LEAPS = {"D": (2, 0), "H": (3, 0), "A": (2, 2), "G": (3, 3), "C": (3, 1), "L": (3, 1), "Z": (3, 2), "J": (3, 2)}
_MODES = {
    "m": marked("never to capture"),
    "c": marked("only to capture"),
    "p": marked("over exactly one piece"),
    "g": marked("over one piece, to land just behind it"),
    "n": marked("unless a piece is in the way"),
    "i": marked("only from where it starts"),
}
_WAYS = {
    "f": marked("only forwards"),
    "b": marked("only backwards"),
    "l": marked("only to the left"),
    "r": marked("only to the right"),
    "s": marked("only sideways"),
    "v": marked("only forwards or backwards"),
    "fb": marked("only forwards or backwards"),
    "fs": marked("only forwards or sideways"),
}
# What each switch means when it is false, and when it is true.
_SWITCHES = {
    "castling": (marked("There is no castling."), marked("Castling is allowed.")),
    "doubleStep": (marked("Pawns have no double step."), marked("Pawns may begin with a double step.")),
    "mustCapture": (marked("Nobody has to capture."), marked("Whoever can capture must.")),
    "checking": (marked("Giving check is not allowed."), marked("Giving check is allowed.")),
    "pieceDrops": (marked("Nothing is dropped."), marked("A piece in hand may be dropped on the board, as a move.")),
    "capturesToHand": (
        marked("Captured pieces leave the game."),
        marked("A captured piece goes to its captor's hand."),
    ),
    "pass": (marked("Passing is not allowed."), marked("A player may pass.")),
    "blastOnCapture": ("", marked("A capture blows up the capturer, and all beside it but pawns.")),
    "checkCounting": ("", marked("Giving enough checks wins.")),
    "mustDrop": ("", marked("Whoever has a piece in hand must drop it.")),
    "dropChecks": (marked("A drop may not give check."), marked("A drop may give check.")),
    "flyingGeneral": ("", marked("The kings may not face each other on an open file.")),
    "passOnStalemate": ("", marked("A player who has no move passes.")),
    "chess960": ("", marked("Castling is as in Chess960.")),
    "mandatoryPawnPromotion": (marked("A pawn need not promote."), marked("A pawn that can promote must.")),
    "mandatoryPiecePromotion": (marked("A piece need not promote."), marked("A piece that can promote must.")),
    "perpetualCheckIllegal": ("", marked("Perpetual check loses.")),
    "shogiPawnDropMateIllegal": ("", marked("A pawn may not be dropped to give mate.")),
    "immobilityIllegal": ("", marked("No piece may go where it could never move again.")),
    "gating": ("", marked("A piece in hand may enter on a home square as that is left.")),
    "seirawanGating": ("", marked("A piece in hand may enter on a home square as that is left.")),
    "firstRankPawnDrops": ("", marked("Pawns may be dropped on the first rank.")),
    "pieceDemotion": ("", marked("A promoted piece may turn back.")),
    "piecePromotionOnCapture": ("", marked("A piece promotes only when it captures.")),
    "extinctionPseudoRoyal": ("", marked("A piece whose loss would end the game may not be left under attack.")),
}
_SETTINGS = {
    "promotionPieceTypes": marked("A pawn promotes to: {value}."),
    "promotionPawnTypes": marked("These promote as pawns do: {value}."),
    "promotedPieceType": marked("Pieces promote like this: {value}."),
    "promotionLimit": marked("Promotion can give a side at most: {value}."),
    "promotionRank": marked("Promotion begins on a player's rank {value}."),
    "promotionRegion": marked("Promotion is on: {value}."),
    "doubleStepRegion": marked("A pawn's double step starts from: {value}."),
    "tripleStepRegion": marked("A pawn's triple step starts from: {value}."),
    "dropRegion": marked("Pieces may be dropped on: {value}."),
    "dropNoDoubled": marked("This piece may not be dropped on a file that has one of the same side: {value}."),
    "flagPiece": marked("The piece that wins by reaching the goal is: {value}."),
    "flagRegion": marked("The goal to reach is: {value}."),
    "extinctionPieceTypes": marked("The game ends when a side has run out of one of these: {value}."),
    "extinctionPieceCount": marked("A side has run out of a piece when it has only {value} left."),
    "connectN": marked("{value} pieces of one side in a row end the game."),
    "nMoveRule": marked("So many moves each without a capture or a pawn's move are a draw: {value}."),
    "nFoldRule": marked("The game ends when a position has come up this often: {value}."),
    "castlingKingsideFile": marked("Castling short takes the king to file {value}."),
    "castlingQueensideFile": marked("Castling long takes the king to file {value}."),
}
_VERDICTS = {
    "checkmateValue": marked("For the side that is mated, it is {value}."),
    "stalemateValue": marked("For the side that has no move, it is {value}."),
    "extinctionValue": marked("For the side that has run out, it is {value}."),
    "connectValue": marked("For the side that makes the row, it is {value}."),
}
_RESULTS = {"win": phrase("a win"), "loss": phrase("a loss"), "draw": phrase("a draw")}
# The picture and the paragraph about the board say these.
_SHOWN = re.compile("startFen|max(?:Rank|File)|pieceToCharTable|variantTemplate|pocketSize|pieceValue[ME]g")
_ATOM = re.compile(r"([a-z]*)([A-Z])(\2|[0-9]*)")


def _atom(modifiers: str, letter: str, reach: str) -> Phrase:
    if letter in _LEAPS:
        how = phrase("leaps {far} squares one way and {near} the other", far=_LEAPS[letter][0], near=_LEAPS[letter][1])
    else:
        how = phrase(_STEPS.get(letter) or _SLIDES.get(letter, letter))
    limits = []
    if reach.isdigit() and int(reach):
        is_slide = letter in _SLIDES
        limits.append(
            phrase("up to {n} squares", n=reach) if is_slide else phrase("up to {n} times in a line", n=reach)
        )
    elif reach and letter not in _SLIDES:
        limits.append(phrase("again and again in a line"))
    if ways := "".join(each for each in modifiers if each not in _MODES):
        # On any other move a pair of letters picks single directions, which only the board can show.
        is_plain = ways in _WAYS and (letter in "WRDH" or (ways in ("f", "b", "l", "r") and letter in "FBAG"))
        limits.append(phrase(_WAYS[ways]) if is_plain else phrase("only in some directions: {ways}", ways=ways))
    modes = modifiers.replace("m", "").replace("c", "") if {"m", "c"} <= set(modifiers) else modifiers
    limits += (phrase(_MODES[each]) for each in modes if each in _MODES)
    return phrase("{how} ({limits})", how=how, limits=limits) if limits else how


def _piece(key: str, value: str) -> Phrase:
    letter, colon, betza = value.upper()[:1], value[1:2], value[2:]
    if value == "-":
        return phrase(_MISSING[key]) if key in _MISSING else phrase("There is no {piece}.", piece=key)
    moves = [_atom(*found) for found in _ATOM.findall(betza if colon else _PIECES.get(key, ""))]
    return phrase("The piece {letter} {moves}.", letter=letter, moves=moves or phrase("does not move"))


def _setting(key: str, value: str) -> Phrase | None:
    if key in _SWITCHES and (meaning := _SWITCHES[key][value == "true"]):
        return phrase(meaning)
    if key in _VERDICTS and value in _RESULTS:
        return phrase(_VERDICTS[key], value=_RESULTS[value])
    if key not in _SETTINGS:
        return None
    words: list[str] = value.upper().replace(":", " → " if key == "promotedPieceType" else ":").split("\n")
    if value in ("-", "0") and key != "extinctionPieceCount":
        return phrase(_SETTINGS[key], value=phrase("none")) if value == "-" else None
    if key.endswith("Types"):
        words = [phrase("all pieces") if each == "*" else each for each in value.upper().replace(" ", "")]
    elif key.endswith("Region"):
        words = [phrase("rank {n}", n=each[1:]) if each[0] == "*" and each[1:] else each for each in words[0].split()]
    return phrase(_SETTINGS[key], value=words)


def in_plain_words(options: Mapping[str, str]) -> Iterator[Phrase]:
    for key, value in options.items():
        stem, side = re.sub("(White|Black)$", "", key), key[-5:]
        if key in _PIECES or key.startswith("customPiece"):
            yield _piece(key, value)
        elif _SHOWN.fullmatch(key):
            continue
        elif not (sentence := _setting(stem, value)):
            yield phrase("Fairy-Stockfish's option {key} is {value}.", key=key, value=value)
        else:
            yield sentence if stem == key else phrase("{side}: {sentence}", side=phrase(side), sentence=sentence)
