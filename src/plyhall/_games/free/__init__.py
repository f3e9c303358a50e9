"""A board without rules, on which the notation is applied literally."""

from plyhall._games.free.game import Free

__all__ = ["Free"]
