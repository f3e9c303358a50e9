"""How much one address or account may ask of the server. The defaults let a club of 30 share one address."""

import ipaddress
import time
from collections import OrderedDict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.errors import HallError
from plyhall._texts import marked

_PERIODS = {"minute": 60, "hour": 3600}
_REFUSALS = {
    "": marked("the limit is {number} {what}"),
    "minute": marked("the limit is {number} {what} a minute"),
    "hour": marked("the limit is {number} {what} an hour"),
}
# Beyond this many spenders the oldest are forgotten, so that a flood of new addresses cannot fill the memory.
_MOST_REMEMBERED = 100_000


class Limit(NamedTuple):
    default: int
    what: str
    period: str = ""  # for a rate
    is_ration: bool = True  # a share of the server, which --no-rate-limits lifts; otherwise a size


LIMITS = {
    "line-bytes": Limit(65_536, marked("bytes in a line"), is_ration=False),
    "upload-bytes": Limit(2_000_000, marked("bytes in an upload"), is_ration=False),
    "import-bytes": Limit(200_000_000, marked("bytes in an administrator's import"), is_ration=False),
    "study-bytes": Limit(200_000, marked("bytes in a study"), is_ration=False),
    "studies": Limit(200, marked("saved studies of one player"), is_ration=False),
    "study-saves": Limit(30, marked("saves of a study by one player"), "minute"),
    "game-plies": Limit(10_000, marked("moves in a game"), is_ration=False),
    "game-bytes": Limit(250_000, marked("bytes of moves from one player in a match"), is_ration=False),
    "free-spaces": Limit(1_000_000, marked("spaces on a board without rules"), is_ration=False),
    "connections": Limit(20_000, marked("connections to this server"), is_ration=False),
    "login-seconds": Limit(120, marked("seconds to log in"), is_ration=False),
    "address-connections": Limit(300, marked("connections from one address")),
    "logins": Limit(90, marked("logins with a password from one address"), "minute"),
    "registrations": Limit(60, marked("registrations from one address"), "hour"),
    "guests": Limit(300, marked("new guests from one address"), "hour"),
    "uploads": Limit(120, marked("uploads from one address"), "minute"),
    "web-requests": Limit(6000, marked("web requests from one address"), "minute"),
    "waiting-jobs": Limit(100, marked("requests of one player or address that wait for slow work")),
    "offers": Limit(120, marked("offers from one player"), "minute"),
    "open-offers": Limit(20, marked("open offers of one player")),
    "offer-bytes": Limit(400_000, marked("bytes of large offers that wait for one player, or for anyone")),
    "matches": Limit(100, marked("matches of one player at once")),
    "bot-games": Limit(8, marked("games of one player against the built-in opponents at once")),
    "all-bot-games": Limit(300, marked("games against the built-in opponents on this server at once")),
    "chat": Limit(60, marked("chat lines from one player"), "minute"),
    "unread": Limit(200, marked("messages of one player that wait for others to log in"), is_ration=False),
    "vacation-days": Limit(30, marked("days of vacation in a calendar year"), is_ration=False),
    "mails": Limit(5, marked("mails that confirm an address"), "hour"),
    "hints": Limit(30, marked("hints for one player"), "minute"),
    "variants": Limit(200, marked("saved versions of one player's variants"), is_ration=False),
    "proposals": Limit(60, marked("proposals from one player"), "minute"),
    "refused-moves": Limit(300, marked("refused moves from one player"), "minute"),
    "tournaments": Limit(10, marked("new tournaments from one player"), "hour"),
    "tournament-games": Limit(600, marked("games in one organiser's tournaments"), "minute"),
}


@lru_cache(maxsize=4096)
def address_key(host: str) -> str:
    """What counts as one address. An IPv6 subscriber has a whole /64."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return host


class Limits:
    def __init__(self, settings: Iterable[str] = (), rationed: bool = True) -> None:
        """`settings` are `NAME=NUMBER`."""
        self.rationed = rationed
        self._values = {name: limit.default for name, limit in LIMITS.items()}
        # For each (limit, spender), the moment by which all that it has spent has been earned back.
        self._paid_until: OrderedDict[tuple[str, str], float] = OrderedDict()
        for setting in settings:
            name, _, value = setting.partition("=")
            if name not in LIMITS:
                raise PlyhallError(
                    "there is no limit {name}: use one of {choices}", name=quoted(name), choices=", ".join(LIMITS)
                )
            if not (value.isascii() and value.isdigit() and len(value) <= 12):
                raise PlyhallError(
                    "the limit {name} must be a whole number, not {value}", name=name, value=quoted(value)
                )
            self._values[name] = int(value)

    def __getitem__(self, name: str) -> int:
        return self._values[name]

    def lower(self, name: str, value: int) -> None:
        self._values[name] = min(self._values[name], value)

    def refusal(self, name: str) -> HallError:
        limit = LIMITS[name]
        template = _REFUSALS[limit.period]
        return HallError("limit", template, number=self[name], what=PlyhallError(limit.what))

    def check(self, name: str, amount: int) -> None:
        """Raise a HallError if a size, or a count with the new one included, is over its limit."""
        if amount > self[name] and (self.rationed or not LIMITS[name].is_ration):
            raise self.refusal(name)

    def borrow(self, name: str, spender: str, count: int) -> float:
        """Count uses of a rate that are not refused. Returns the seconds to wait until there is any left."""
        if not self.rationed:
            return 0.0
        period, now, key = _PERIODS[LIMITS[name].period], time.monotonic(), (name, spender)
        self._paid_until[key] = max(self._paid_until.get(key, now), now) + count * period / max(self[name], 1)
        return max(0.0, self._paid_until[key] - now - period)

    def spend(self, name: str, spender: str) -> None:
        """Count one use of a rate by an account's name or an `address_key`. Raises a HallError if none is left."""
        if not self.rationed:
            return
        period, now, key = _PERIODS[LIMITS[name].period], time.monotonic(), (name, spender)
        if not self[name]:
            raise self.refusal(name)
        paid_until = max(self._paid_until.get(key, now), now) + period / self[name]
        if paid_until > now + period + 1e-6:
            raise self.refusal(name)
        self._paid_until[key] = paid_until
        self._paid_until.move_to_end(key)
        if len(self._paid_until) > _MOST_REMEMBERED:
            self._paid_until.popitem(last=False)
