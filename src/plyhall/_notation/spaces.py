"""Spaces: odd dimensions are written in letters, even ones in digits."""

from decimal import Decimal

from plyhall._numbers import plain

Coordinate = int | Decimal
Space = tuple[Coordinate, ...]


def column_name(number: int) -> str:
    """1 is A, 26 is Z, 27 is AA; 0 is the letter `0`."""
    name = ""
    while number:
        number, letter = divmod(number - 1, 26)
        name = chr(ord("A") + letter) + name
    return name or "0"


def column_number(name: str) -> int:
    number = 0
    for letter in name.upper().lstrip("0"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def format_space(space: Space) -> str:
    text = ""
    for dimension, coordinate in enumerate(space):
        word = plain(coordinate)
        if dimension % 2 == 0:
            whole, point, fraction = word.lstrip("-").partition(".")
            word = ("-" if coordinate < 0 else "") + column_name(int(whole)) + point + fraction
        if text[-1:].isdigit() and word[0].isdigit():
            text += ","
        text += word
    return text
