"""Exact decimals: komi, bids and margins are never floats."""

import re
from decimal import Decimal

from plyhall._errors import PlyhallError, quoted

_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,9}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})")


def parse_number(text: str, what: str) -> Decimal:
    if not _NUMBER.fullmatch(text):
        raise PlyhallError("{what} must be a number such as 4 or -2.5, not {text}", what=what, text=quoted(text))
    return Decimal(text)


def plain(number: Decimal | int) -> str:
    """`2.5`, `-3`, `0`: no exponent, no trailing zeros, no negative zero."""
    if not number:
        return "0"
    if isinstance(number, int):
        return str(number)
    text = format(number, "f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def signed(number: Decimal | int) -> str:
    return plain(number) if number < 0 else "+" + plain(number)
