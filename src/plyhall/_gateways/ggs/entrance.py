"""The login prompts. Edax needs their exact words; NTest needs `READY` or `:` straight after the second."""

from __future__ import annotations

import re
import secrets
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.names import key_of

if TYPE_CHECKING:
    from plyhall._gateways.ggs.server import GgsServer

BANNER = "Plyhall: Othello over the GGS protocol"
LOGIN_PROMPT = ": Enter login (yours, or one you'd like to use)."
PASSWORD_PROMPT = ": Enter your password."
MAX_FAILURES = 3
"""An engine whose password is refused goes on sending, and its password would soon be taken for a guest's login."""

# Brackets would break a GGF tag; the other signs mean something at the start of a line or in a list.
_GUEST_LOGIN = re.compile(r"[^\s,\[\]()\\._/~:|*%+-][^\s,\[\]()\\]{1,7}")
_WRONG_PASSWORD = "Password is incorrect."


async def check_login(server: GgsServer, login: str) -> bool:
    """Whether it is an account's name. Raises an error if it is not, and cannot be a guest's either."""
    # Where no guest can enter, every login is answered alike, or trying them would show who has an account.
    if not server.hall.accounts.is_open("guests") or await server.hall.accounts.find(login):
        return True
    if not (_GUEST_LOGIN.fullmatch(login) and login.isascii() and login.isprintable()) or "READY" in login:
        raise PlyhallError("Login (2-8 chars) must start with a letter or digit, and have no space, comma or bracket.")
    return False


async def admit(server: GgsServer, login: str, password: str, is_known: bool, address: str) -> Account:
    accounts, limits = server.hall.accounts, server.hall.limits
    limits.spend("logins", address)
    if is_known:
        try:
            return await accounts.log_in(login, password)
        except HallError as error:
            raise PlyhallError(_WRONG_PASSWORD) if error.code == "bad-login" else error from None
    if namesake := server.guests.get(key_of(login)):
        if not secrets.compare_digest(namesake.guest_password.encode(), password.encode()):
            raise PlyhallError(_WRONG_PASSWORD)
        return namesake.account
    limits.spend("guests", address)
    return await accounts.named_guest(login, password)
