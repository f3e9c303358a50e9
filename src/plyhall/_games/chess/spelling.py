"""Other ways to write a move: the notation's short forms, coordinates and SAN.

`legal` maps each legal move in the notation to pyffish's way of writing it.
"""

import re

from plyhall._games.chess.judge import UCI, Board, square

_CASTLING = re.compile(r"([A-Z][0-9]+):([A-Z][0-9]+)&([A-Z][0-9]+):[A-Z][0-9]+(&.*)?")
_PLACE = "[a-l][0-9]{1,2}"
_EXTRAS = rf"(?:/(?P<gated>[A-Z])(?P<gate>{_PLACE})?)?(?:,(?:{_PLACE})?(?P<wall>{_PLACE}))?"
_SAN = re.compile(
    rf"(?P<piece>\+?[A-Z])?(?P<file>[a-l])?(?P<rank>[0-9]{{1,2}})?[-x]?(?P<to>{_PLACE})"
    rf"(?:=?(?P<becomes>[A-Za-z])|=(?P<promoted>\+[A-Z]))?{_EXTRAS}"
)
_SAN_CASTLING = re.compile(rf"[O0o]-?[O0o](?P<long>-?[O0o])?{_EXTRAS}")
_DROP = re.compile(rf"(\+?[A-Za-z])?[@*]({_PLACE})", re.IGNORECASE)


def is_castling(text: str) -> bool:
    return _CASTLING.fullmatch(text) is not None


def completions(text: str, legal: dict[str, str]) -> list[str]:
    """The legal moves that `text`, which is in the notation but is not one of them, could be short for."""
    parts, found = sorted(text.split("&")), []
    heads = tuple({part.partition(":")[0].partition("(")[0] for part in parts if part})
    for move in legal:
        if not move.startswith(heads):
            continue
        forms = [move, re.sub(r"^([^&(]+)\([^)]+\)", r"\1", move)]
        if castling := _CASTLING.fullmatch(move):
            king, end, rook, rest = castling.groups("")
            forms += [f"{king}:{end}{rest}"] * (king != end) + [f"{king}:{rook}{rest}"]
        if any(sorted(form.split("&")) == parts for form in forms):
            found.append(move)
    return found


def looks_foreign(text: str) -> bool:
    """Whether `text` is meant as SAN or coordinates, rather than as the notation."""
    return not re.search("[:&(']", text) and text.lower() != "pass"


def meanings(text: str, legal: dict[str, str], board: Board) -> list[str]:
    """The legal moves that fit a move in SAN or coordinates."""
    text = text.strip().rstrip("!?").removesuffix("e.p.").strip()
    return [move for move, uci in legal.items() if uci == text] or _algebraic(text.rstrip("+#"), legal, board)


def _algebraic(text: str, legal: dict[str, str], board: Board) -> list[str]:
    if text in ("--", "@@@@", "0000", "Z0", "pass"):
        return ["()"] * ("()" in legal)
    if drop := _DROP.fullmatch(text):
        move = f"{drop[2]}({drop[1] or 'P'})".upper()
        return [move] * (move in legal)
    if wish := _SAN_CASTLING.fullmatch(text):
        castlings = filter(None, map(_CASTLING.fullmatch, legal))
        return [
            each[0]
            for each in castlings
            if (each[3] < each[1]) == bool(wish["long"]) and _has_extras(each[0], each[1], wish)
        ]
    if not (wish := _SAN.fullmatch(text)):
        return []
    fitting = [move for move, uci in legal.items() if wish["to"] in uci and _fits(move, uci, wish, board)]
    if wish["becomes"] or wish["promoted"]:
        return fitting
    return [move for move in fitting if "(" not in move.partition("&")[0]] or fitting


def _has_extras(move: str, source: str, wish: re.Match[str]) -> bool:
    wanted = [f"{wish['gate'] or source}({wish['gated']})"] if wish["gated"] else []
    wanted += [wish["wall"]] if wish["wall"] else []
    return [part for part in move.split("&")[1:] if ":" not in part] == [part.upper() for part in wanted]


def _fits(move: str, uci: str, wish: re.Match[str], board: Board) -> bool:
    found = UCI.fullmatch(uci)
    assert found
    _, source, target, letter, _, _ = found.groups()
    if not source or target != wish["to"] or move.startswith("()"):
        return False
    is_whole = bool(wish["file"] and wish["rank"])
    if (wish["file"] or source[0], wish["rank"] or source[1:]) != (source[0], source[1:]):
        return False
    piece = board[square(source)].upper()
    if piece != (wish["piece"] or (piece if is_whole else "P")) or (is_castling(move) and wish["piece"]):
        return False
    # A pawn that changes file is always written with the file that it leaves.
    if not wish["piece"] and not wish["file"] and source[0] != target[0]:
        return False
    becomes = move.partition("&")[0].partition("(")[2].rstrip(")")
    wanted = (wish["promoted"] or wish["becomes"] or "").upper()
    # SAN names a promoted shogi piece by what it moves like, as in =G.
    if wanted and wanted != becomes and letter not in ("+", "-"):
        return False
    return _has_extras(move, source, wish)
