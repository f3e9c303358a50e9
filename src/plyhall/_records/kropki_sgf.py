"""Kropki in SGF, GM[40]."""

import re
from decimal import Decimal

from plyhall._errors import quoted
from plyhall._games import Outcome, parse_game
from plyhall._games.bits import indexes
from plyhall._games.kropki import PRESETS, Choice, Kropki, KropkiPosition, parse_rules, read_choice, write_choice
from plyhall._games.kropki.text import point_letters, read_points
from plyhall._numbers import parse_number, plain
from plyhall._records.model import Record, RecordedMove, RecordError
from plyhall._records.sgf_grammar import Node, write_nodes

_REASONS = {"r": "resigned", "resign": "resigned", "t": "timeout", "time": "timeout", "g": "stopped"}


def read_kropki(nodes: list[Node]) -> Record:
    root = dict(nodes[0])
    if root.get("GM", "40") != "40":
        raise RecordError(f"the game is GM[{quoted(root['GM'])}], and Kropki is GM[40]")
    if "SZ" not in root:
        raise RecordError("there is no board size in SZ")
    size = root["SZ"].strip().replace(":", "x")
    komi = plain(parse_number(root.get("KM", "").strip() or "0", "KM"))
    game = parse_game(f"kropki:{size}:{_read_rules(root)}:komi={komi}")
    assert isinstance(game, Kropki)
    moves = [
        RecordedMove(int(name == "W"), write_choice(game.paper, choice))
        for node in nodes
        for name, value in node
        if name in ("B", "W") and (choice := _read_choice(game, value.strip())) is not None
    ]
    if any(name in ("AB", "AW", "AE") for node in nodes[1:] for name, _ in node):
        raise RecordError("dots are set up after the first node")
    dots = [
        (p, int(name == "AW"))
        for name, value in nodes[0]
        if name in ("AB", "AW")
        for p in read_points(game.paper, value)
    ]
    start = game.set_up(dict.fromkeys(dots), moves[0].seat if moves else int(root.get("PL") == "W"))
    players = (root.get("PB", ""), root.get("PW", ""))
    return Record(start, moves, players, _read_result(root.get("RE", ""), root.get("GC") == "agreed"))


def _read_rules(root: dict[str, str]) -> str:
    text = root.get("RU", "")
    if not text:
        return "szkrab" if "szkrab" in root.get("AP", "") else "zagram"
    if text == "Особый":  # notago's "special"
        return "russian"
    return text if text.lower() in PRESETS else str(parse_rules(text))


def _read_choice(game: Kropki, value: str) -> Choice | None:
    if not value and not game.rules.can_pass:
        return Choice(stop=True) if game.rules.can_stop else None
    head, *loops = value.split(".")
    chains = [read_points(game.paper, loop) for loop in loops]
    if any(len(chain) < 2 or chain[0] != chain[-1] for chain in chains):
        raise RecordError(f"a chain in {quoted(value)} does not end on the dot that it starts from")
    points = () if head == "stop" else read_points(game.paper, head)
    if len(points) > 1:
        raise RecordError(f"{quoted(value)} is not one move")
    return Choice(points[0] if points else None, tuple(chain[:-1] for chain in chains), head == "stop")


def _read_result(text: str, agreed: bool) -> Outcome | None:
    reason = "agreed" if agreed else "played"
    word = text.strip().lower()
    if word in ("", "?", "void"):
        return None
    if word in ("0", "draw"):
        return Outcome(None, Decimal(0), reason)
    found = re.fullmatch(r"([bw])\+(?:([0-9.]+)|([a-z?]*))", word)
    if not found:
        raise RecordError(f"the result {quoted(text)} is not one such as B+11, W+R or 0")
    winner = "bw".index(found[1])
    if found[2]:
        return Outcome.by_margin(parse_number(found[2], "RE") * (-1 if winner else 1), reason)
    return Outcome(winner, None, _REASONS.get(found[3], reason))


def write_kropki(record: Record) -> str:
    start = record.start
    if not isinstance(start, KropkiPosition):
        raise RecordError(f"SGF is written only for Kropki, not {record.game.family}")
    game, paper = start.game, start.game.paper
    dots = [(point, seat) for seat in (0, 1) for point in indexes(start.field.dots[seat])]
    if game.set_up(dots, start.to_move).field.owned != start.field.owned or start.passes:
        raise RecordError("SGF cannot hold this game's starting position: use the notation")
    size = str(paper.width) if paper.width == paper.height else f"{paper.width}:{paper.height}"
    root = [("FF", "4"), ("GM", "40"), ("CA", "UTF-8"), ("AP", "Plyhall"), ("SZ", size), ("RU", str(game.rules))]
    root += zip(("PB", "PW"), record.players, strict=False)
    if record.date:
        root.append(("DT", record.date.strftime("%Y-%m-%d")))
    if game.komi:
        root.append(("KM", plain(game.komi)))
    root.append(("RE", _write_result(record.result)))
    if record.result and record.result.reason == "agreed":
        root.append(("GC", "agreed"))
    root += (("A" + "BW"[seat], point_letters(paper, point)) for point, seat in dots)
    if start.to_move:
        root.append(("PL", "W"))
    moves = ([("BW"[m.seat], _write_choice(game, read_choice(paper, m.move)))] for m in record.moves)
    return write_nodes([root, *moves])


def _write_choice(game: Kropki, choice: Choice) -> str:
    if choice.point is not None:
        head = point_letters(game.paper, choice.point)
    else:
        head = "stop" if choice.stop and (game.rules.can_pass or choice.chains) else ""
    loops = ("".join(point_letters(game.paper, point) for point in (*chain, chain[0])) for chain in choice.chains)
    return ".".join([head, *loops])


def _write_result(result: Outcome | None) -> str:
    if result is None or result.reason == "aborted":
        return "Void" if result else "?"
    if result.winner is None:
        return "0"
    letter = next((word.upper() for word, reason in _REASONS.items() if reason == result.reason), "")
    return "BW"[result.winner] + "+" + (letter or ("" if result.margin is None else plain(abs(result.margin))))
