"""Who may see whom and what. Every page, route, download and protocol asks here.

A viewer is an account's name, or None for someone who has not logged in. What is hidden is answered as if it did not
exist. Hidden moves are the referee's business: see `seen_by`.
"""

from collections.abc import Callable, Iterable

from plyhall._engines.builtin import PLAYERS
from plyhall._hall.accounts import Accounts
from plyhall._hall.blocks import Blocks
from plyhall._hall.names import GUEST_PREFIX


class Visibility:
    def __init__(self, accounts: Accounts, blocks: Blocks) -> None:
        self._blocks = blocks
        self._accounts = accounts
        self._private: dict[int, frozenset[str]] = {}  # each private tournament's people
        self.on_change: list[Callable[[], None]] = []
        """Called when someone may have lost the sight of something."""

    def changed(self) -> None:
        for hook in self.on_change:
            hook()

    def set_people(self, tournament: int, people: Iterable[str] | None) -> None:
        """None makes the tournament public."""
        before = self._private.pop(tournament, None)
        if people is not None:
            self._private[tournament] = now = frozenset(people)
            if before is None or before - now:
                self.changed()

    def rename(self, old: str, new: str) -> None:
        self._private |= {id: names - {old} | {new} for id, names in self._private.items() if old in names}

    def admits(self, viewer: str | None) -> bool:
        """A closed server shows a stranger nothing but its login."""
        return _is_member(viewer) or self._accounts.is_open("guests") or self._accounts.is_open("registration")

    def sees(self, viewer: str | None, name: str) -> bool:
        """A pupil is seen by members, or only by the class and administrators where anyone can become a member."""
        accounts = self._accounts
        class_name = accounts.class_of(name)
        if class_name is None:
            return self.admits(viewer)
        if viewer is None or not _is_member(viewer):
            return False
        is_trusted = viewer in PLAYERS or accounts.is_admin(viewer) or accounts.class_of(viewer) == class_name
        return is_trusted or not accounts.is_open("registration")

    def see_each_other(self, name: str, other: str) -> bool:
        return self.sees(name, other) and self.sees(other, name)

    def may_meet(self, name: str, others: Iterable[str]) -> bool:
        """Whether an account may talk and play with each of these."""
        return all(self.see_each_other(name, other) and not self._blocks.between(name, other) for other in others)

    def sees_match(self, viewer: str | None, players: Iterable[str], tournament: int | None) -> bool:
        """Also for a tournament itself, whose players are all whom it names."""
        names = tuple(players)
        if viewer in names:
            return self.admits(viewer)
        people = self._private.get(tournament or 0)
        if people is not None and viewer not in people and not (viewer and self._accounts.is_admin(viewer)):
            return False
        return all(self.sees(viewer, name) for name in names)


def _is_member(viewer: str | None) -> bool:
    return viewer is not None and not viewer.startswith(GUEST_PREFIX)
