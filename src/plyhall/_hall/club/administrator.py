"""What an administrator can do, in the browser, at the shell or over the line protocol. Each act is logged."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, Select, delete, func, insert, literal, select

from plyhall._errors import quoted
from plyhall._hall import archive
from plyhall._hall.accounts import Account, Door, Mark
from plyhall._hall.club.club import BANNED, Club
from plyhall._hall.club.invitations import Invitation
from plyhall._hall.errors import HallError
from plyhall._hall.imports import imported_name
from plyhall._hall.moderation import Expelled
from plyhall._hall.names import DELETED_PREFIX, GUEST_PREFIX, as_login, check_name, key_of
from plyhall._hall.store.schema.accounts import accounts, marks, pupils
from plyhall._hall.store.schema.club import attachments
from plyhall._hall.store.schema.matches import match_players

MARKINGS: dict[str, tuple[Mark, bool]] = {
    "grant": ("admin", True),
    "revoke": ("admin", False),
    "ban": ("banned", True),
    "unban": ("banned", False),
    "mute": ("muted", True),
    "unmute": ("muted", False),
}
DOORS: tuple[Door, ...] = ("registration", "guests")
_MAX_CLASS_NAME = 80
_NO_GUESTS = Expelled("closed", "guests are no longer let in here")


class Listed(NamedTuple):
    name: str
    created: float
    class_name: str | None
    marks: list[str]


def _games_of(name: str) -> Select[int]:
    return select(match_players.c.match).filter_by(name=name)


def _attach(connection: Connection, imported: str, name: str | None) -> None:
    """The games keep the name in their records, and are listed under the account's too."""
    for owner in connection.scalars(select(attachments.c.name).filter_by(imported=imported)).all():
        games = match_players.c.match.in_(_games_of(imported))
        connection.execute(delete(match_players).where(match_players.c.name == owner, games))
    connection.execute(delete(attachments).filter_by(imported=imported))
    if name:
        connection.execute(insert(attachments).values(imported=imported, name=name))
        new = _games_of(imported).where(match_players.c.match.not_in(_games_of(name).correlate(None)))
        connection.execute(insert(match_players).from_select(["match", "name"], new.add_columns(literal(name))))


class Administrator:
    def __init__(self, club: Club, name: str | None) -> None:
        """None is whoever holds the store itself."""
        if name is not None and not club.accounts.is_admin(name):
            raise HallError("not-allowed", "only an administrator can do that")
        self.club = club
        self.name = name

    def _note(self, action: str, subject: str = "", detail: str = "") -> None:
        self.club.log.note(self.name, action, subject, detail)

    async def find(self, name: str) -> Account:
        account = await self.club.accounts.find(as_login(name))
        if account is None:
            raise HallError("no-such-player", "there is no account {argument}", argument=quoted(name))
        return account

    async def _member(self, name: str) -> str:
        account = await self.find(name)
        if account.is_guest:
            raise HallError("not-allowed", "{name} is a guest, not a registered player", name=account.name)
        return account.name

    async def search(self, text: str, start: int = 0, count: int | None = None) -> tuple[int, list[Listed]]:
        """How many accounts have this in their name, or as their class or mark, and some of them."""
        text = text.strip()
        if not text.isprintable():
            return 0, []
        key, name = key_of(as_login(text)), accounts.c.name
        fits = accounts.c.key.contains(key, autoescape=True) | (pupils.c.class_name == text)
        query = select(name, accounts.c.created, pupils.c.class_name).outerjoin(pupils, pupils.c.name == name)
        query = query.where(fits | name.in_(select(marks.c.name).filter_by(mark=key)))
        if not key.startswith(GUEST_PREFIX):  # they are many, and nobody's members
            query = query.where(~name.startswith(GUEST_PREFIX) | name.in_(select(marks.c.name)))

        def read(connection: Connection) -> tuple[int, list[Listed]]:
            rows = connection.execute(query.order_by(accounts.c.key).offset(start).limit(count))
            found = [Listed(*row, self.club.accounts.marks_of(row.name)) for row in rows]
            return connection.scalar(select(func.count()).select_from(query.subquery())) or 0, found

        return await self.club.store.read(read)

    # The way in

    def set_open(self, word: str, on: bool) -> None:
        action, club = "open" if on else "close", self.club
        door = next((door for door in DOORS if door == word), None)
        if door is None:
            raise HallError(
                "syntax",
                "you can {action} {choices}, not {argument}",
                action=action,
                choices=" or ".join(DOORS),
                argument=quoted(word),
            )
        club.accounts.set_open(door, on)
        self._note(action, detail=door)
        club.visibility.changed()
        if not club.accounts.is_open("guests"):
            club.presence.notify([name for name in club.presence.names() if name.startswith(GUEST_PREFIX)], _NO_GUESTS)

    def invite(self, days: int, uses: int) -> Invitation:
        invitation = self.club.invitations.make(days, uses)
        self._note("invite", detail=f"{invitation.key[:6]} days={days} uses={uses}")
        return invitation

    def uninvite(self, key: str) -> None:
        self.club.invitations.withdraw(key)
        self._note("uninvite", detail=key[:6])

    async def add(self, hashes: Sequence[tuple[str, str]], class_name: str | None = None) -> None:
        """From (name, password hash) pairs, all or none."""
        if class_name is not None and not (0 < len(class_name) <= _MAX_CLASS_NAME and class_name.isprintable()):
            raise HallError("syntax", "a class needs a name of up to {limit} characters", limit=_MAX_CLASS_NAME)
        await self.club.accounts.add(hashes, class_name)
        for name, _ in hashes:
            self._note("add", check_name(name), class_name or "")

    # One account. Each returns its name as it is stored.

    async def set_password(self, name: str, hash: str) -> str:
        self.club.accounts.set_password(name := await self._member(name), hash)
        self._note("password", name)
        self.club.presence.notify([name], Expelled("logged-out", "an administrator has reset your password"))
        return name

    async def mark(self, action: str, name: str) -> str:
        """One of `MARKINGS`."""
        club = self.club
        name = await self._member(name) if action == "grant" else (await self.find(name)).name
        if action == "ban":
            self.club.accounts.check_not_admin(name)
        # Until then they stay known, or a banned player's page would come back as a new guest.
        if action == "unban" and club.accounts.is_banned(name):
            club.accounts.tokens.revoke_all(name)
        club.accounts.mark(name, *MARKINGS[action])
        self._note(action, name)
        club.ratings.rank_again(name)
        club.visibility.changed()
        if action == "ban":
            for offer in club.lobby:
                if offer.asker == name:  # a correspondence offer would outlast the connection
                    club.lobby.drop(offer)
            club.presence.notify([name], BANNED)
        return name

    async def rename(self, old: str, new: str) -> str:
        old = await self._member(old)

        def note(new: str) -> None:
            self.club.log.note(new if self.name == old else self.name, "rename", new, old)

        return await self.club.renamings.rename(old, as_login(new), note)

    async def delete(self, name: str) -> str:
        """Returns the name that its games are left under."""
        self.club.accounts.check_not_admin(name := (await self.find(name)).name)
        return await self.club.renamings.delete(name, partial(self._note, "delete"))

    async def export(self, name: str) -> str:
        """The caller writes the file."""
        self._note("export", name := (await self.find(name)).name)
        return name

    # Games

    async def attach(self, player: str, name: str | None) -> int:
        """Say whose an imported player's games are, or that they are nobody's. Returns how many there are."""
        imported, store = imported_name(player.removesuffix(" (imported)")), self.club.store
        name = name and await self._member(name)
        count = await store.read(lambda connection: len(connection.scalars(_games_of(imported)).all()))
        if not count:
            raise HallError("no-such-player", "no imported game has a player {name}", name=quoted(player))
        owner = await store.read(lambda c: c.scalar(select(attachments.c.name).filter_by(imported=imported)))
        store.write(partial(_attach, imported=imported, name=name))
        self._note("attach" if name else "detach", name or owner or "", imported)
        return count

    async def attached(self, name: str) -> list[str]:
        query = select(attachments.c.imported).filter_by(name=name).order_by("imported")
        return await self.club.store.read(lambda connection: list(connection.scalars(query)))

    async def annul(self, id: int) -> int:
        """As with `annul_all`, the ratings follow when `Club.carry_on` is done."""
        tables = self.club.tables
        if tables.get(id):
            raise HallError("not-now", "match {id} is still being played", id=id)
        stored = await self.club.store.read(partial(archive.finished, id=id))
        if stored is None:
            raise HallError("no-such-match", "there is no match {id}", id=id)
        if stored.imported:
            raise HallError("not-allowed", "match {id} was imported, and counts for nothing here", id=id)
        if count := await self.club.annulments.order(match=id):
            self._note("annul", detail=str(id))
        return count

    async def annul_all(self, name: str) -> int:
        """Of a player, even a deleted one. Rated games in progress are called off first, unless in a tournament."""
        if not (name.startswith(DELETED_PREFIX) and name.isprintable()):
            name = (await self.find(name)).name
        for table in self.club.tables.of(name):
            if table.rated and not table.tournament:
                table.abort()
        count = await self.club.annulments.order(player=name)
        self._note("annul-all", name, str(count))
        return count

    async def close_report(self, id: int) -> None:
        self._note("close-report", (await self.club.reports.close(id)).subject, str(id))
