"""GGS's `move/eval/time`, which is not the notation: there `/` ends a turn."""

import re
from decimal import Decimal

from plyhall._errors import PlyhallError, quoted
from plyhall._notation import PASS, Move, format_space, parse_move
from plyhall._numbers import parse_number, signed

_CELL = re.compile(r"[A-Za-z][0-9]{1,2}")


def parse_ggs_move(text: str, figure: str = "Eval") -> Move:
    """`d3/0/10.3` is `D3'Eval+0''Time+10.3'`. In a komi game's first move the figure is a `Bid`."""
    cell, *numbers = (field.strip() for field in text.split("/"))
    if len(numbers) > 2 or not (_CELL.fullmatch(cell) or cell.lower() in ("pa", "pass")):
        raise PlyhallError("{text} is not an Othello move such as d3, d3/2.5/10.3 or pass", text=quoted(text))
    move = parse_move(cell) if _CELL.fullmatch(cell) else PASS
    messages = [
        name + signed(parse_number(number, f"the {name.lower()} in {quoted(text)}"))
        for name, number in zip((figure, "Time"), numbers, strict=False)
        if number
    ]
    return move.with_messages(*messages) if messages else move


def format_ggs_move(move: Move, seconds: Decimal | None = None, figure: str = "Eval") -> str:
    """The move as GGS writes it. `seconds` replaces the time that the player claimed."""
    steps = move.parts[0].steps
    cell = format_space(steps[0].space).lower() if steps else "pass"
    numbers = (move.number(figure), move.number("Time") if seconds is None else seconds)
    fields = [f"{number:.2f}" if number and round(number, 2) else "" for number in numbers]
    return "/".join([cell, *fields]).rstrip("/")
