"""Lets go of the guests who have left nothing behind. One who has a game keeps both the name and the token."""

from collections.abc import Callable, Collection
from functools import partial

from sqlalchemy import Connection, delete, select

from plyhall._hall.names import GUEST_PREFIX
from plyhall._hall.store import Store
from plyhall._hall.store.schema.accounts import accounts, marks, tokens
from plyhall._hall.store.schema.correspondence import talk
from plyhall._hall.store.schema.ggs import ggs_profiles
from plyhall._hall.store.schema.matches import match_players
from plyhall._hall.store.schema.tournaments import entrants

KEEP_SECONDS = 30 * 86_400
_AT_ONCE = 200  # so that no move waits long behind them

_NAME = accounts.c.name
_IDLE = select(_NAME).where(
    _NAME.startswith(GUEST_PREFIX),
    *(~select(table.c.name).where(table.c.name == _NAME).exists() for table in (match_players, marks)),
    _NAME.not_in(select(entrants.c.name)),
    # Or the next guest of that name would read their messages.
    *(~select(column).where(column == _NAME).exists() for column in (talk.c.sender, talk.c.recipient)),
)


def _remove(connection: Connection, names: list[str]) -> None:
    names = list(connection.scalars(_IDLE.where(_NAME.in_(names))))  # some may have begun a game meanwhile
    for table in (tokens, ggs_profiles, accounts):
        connection.execute(delete(table).where(table.c.name.in_(names)))


async def let_idle_guests_go(store: Store, now: float, in_use: Callable[[], Collection[str]]) -> None:
    """`in_use` gives the names that are logged in or in an offer."""
    last_token = select(tokens.c.name).where(tokens.c.name == _NAME, tokens.c.created >= now - KEEP_SECONDS)
    query = _IDLE.where(accounts.c.created < now - KEEP_SECONDS, ~last_token.exists())
    idle = await store.read(lambda connection: list(connection.scalars(query)))
    for start in range(0, len(idle), _AT_ONCE):
        busy = in_use()
        await store.commit(
            partial(_remove, names=[name for name in idle[start : start + _AT_ONCE] if name not in busy])
        )
