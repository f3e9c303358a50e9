"""The session cookie. It holds a token like those of the line protocol, out of reach of scripts."""

from starlette.requests import HTTPConnection
from starlette.responses import Response

from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall

SESSION = "plyhall-session"
_LIFETIME = 400 * 86_400  # the longest that browsers allow


async def account_of(connection: HTTPConnection) -> tuple[Account, str] | None:
    """The account that the cookie logs in, and the token for its `welcome`: none, since scripts read that line."""
    hall: Hall = connection.app.state.hall
    token = connection.cookies.get(SESSION)
    try:
        return (await hall.accounts.resume(token), "") if token else None
    except HallError as error:
        if error.code == "unavailable":
            raise  # or the page would take its player for a stranger, and make them a new guest
        connection.state.is_banned = error.code == "banned"
        return None


def set_cookie(request: HTTPConnection, response: Response, name: str, value: str, lasts: bool = True) -> None:
    """An empty value removes the cookie. One that does not last ends with the browser."""
    secure, lifetime = request.url.scheme == "https", _LIFETIME if lasts else None
    response.set_cookie(name, value, lifetime if value else 0, secure=secure, httponly=True, samesite="lax")
