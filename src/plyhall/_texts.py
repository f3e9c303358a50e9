"""Texts that the website translates."""

from collections.abc import Callable

Translate = Callable[[str], str]


def marked(message: str) -> str:
    """Marks a message that is translated later, when it is shown."""
    return message
