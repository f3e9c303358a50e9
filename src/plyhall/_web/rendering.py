"""What a page is built with.

    router = APIRouter(include_in_schema=False)
    NAV = Nav(marked("Ratings"), "/ratings")

    @router.get("/ratings")
    async def ratings(request: Request, hall: TheHall, viewer: Viewer) -> Response:
        return await page(request, "ratings.html", rows=...)

A template extends `base.html` and fills the blocks `title`, `main` and `head`. It has `_`, `ngettext`, `viewer`,
`language` and the filters `moment`, `game_title`, `player` and `in_words`, which is for errors.
Inline scripts and styles are blocked.
A `PlyhallError` that a route raises is shown with a fitting status.
"""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, meta
from markupsafe import Markup

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.limits import address_key
from plyhall._hall.names import DELETED_PREFIX
from plyhall._hall.receipts import current_receipt
from plyhall._hall.tournaments.model import AT_THE_BOARD, written
from plyhall._texts import marked
from plyhall._web.cookies import SESSION, account_of, set_cookie
from plyhall._web.languages import LANGUAGES, language_of, translations
from plyhall._web.titles import game_title

THEME_COOKIE = "plyhall-theme"
_MAX_FORM_BYTES = 16_384
_STATUSES = {
    "still-in-play": 409,
    "not-yours": 403,
    "too-large": 413,
    "limit": 429,
    "unavailable": 503,
    "not-stored": 500,
    "game-fault": 500,
}


class Nav(NamedTuple):
    label: str
    path: str


async def _hall(request: Request) -> Hall:
    hall: Hall = request.app.state.hall
    return hall


async def current_account(request: Request) -> Account | None:
    """Whoever the cookie logs in, guests included."""
    if not hasattr(request.state, "account"):
        request.state.account = None  # for the error page, if the store is away
        found = await account_of(request)
        request.state.account = found and found[0]
        if found and not found[0].is_guest and (receipt := current_receipt.get()):
            receipt.user = found[0].name
    account: Account | None = request.state.account
    return account


async def viewer_name(request: Request) -> str | None:
    account = await current_account(request)
    return account.name if account else None


async def new_guest(request: Request, response: Response) -> Account:
    hall = await _hall(request)
    if await current_account(request) is None and getattr(request.state, "is_banned", False):
        raise HTTPException(403, "an administrator has banned this account")
    spend(request, "guests")
    guest = await hall.accounts.new_guest()
    # The cookie is all that a guest has to find their games by.
    set_cookie(request, response, SESSION, hall.accounts.issue_token(guest))
    return guest


def to_login(next: str) -> HTTPException:
    """Raise it to send a browser to the login, and from there to `next`."""
    return HTTPException(303, "log in first", {"Location": f"/login?{urlencode({'next': next})}"})


async def _member(request: Request) -> Account:
    account = await current_account(request)
    if account is None or account.is_guest:
        raise HTTPException(401, "log in first")
    return account


async def read_body(request: Request, limit: int) -> bytes:
    too_large = HallError("too-large", "that is too large: the limit is {limit} bytes", limit=limit)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def form_of(*fields: str, limit: int = _MAX_FORM_BYTES) -> Any:
    """The dependency for a posted form's fields, less the empty ones. It refuses any field but these."""

    async def read(request: Request) -> dict[str, str]:
        pairs = parse_qsl((await read_body(request, limit)).decode(errors="replace"))
        refuse_others([name for name, _ in pairs], fields, marked("field"))
        return dict(pairs)

    return Depends(read)


def refuse_others(given: Sequence[str], known: Collection[str], what: str) -> None:
    """What is misspelt or given twice would quietly do something else than was meant."""
    for name, count in Counter(given).items():
        if name not in known:
            advice = PlyhallError(": use {names}", names=", ".join(known)) if known else ""
            raise PlyhallError(
                "there is no {what} {name} here{advice}", what=PlyhallError(what), name=quoted(name), advice=advice
            )
        if count > 1:
            raise PlyhallError("the {what} {name} is given twice", what=PlyhallError(what), name=quoted(name))


def number_in(form: dict[str, str], field: str) -> int | None:
    text = form.get(field, "").strip()
    if text and not (text.isascii() and text.isdigit() and len(text) < 12):
        raise HallError("syntax", "expected a whole number, not {text}", text=quoted(text))
    return int(text) if text else None


def is_ticked(form: dict[str, str], field: str) -> bool:
    value = form.get(field, "off").lower()
    if value not in ("on", "1", "true", "off", "0", "false"):
        raise PlyhallError("{field} must be on or off, not {value}", field=field, value=quoted(value))
    return value in ("on", "1", "true")


TheHall = Annotated[Hall, Depends(_hall)]
Viewer = Annotated[Account | None, Depends(current_account)]
Member = Annotated[Account, Depends(_member)]
"""A registered account; anyone else is asked to log in."""
ViewerName = Annotated[str | None, Depends(viewer_name)]
Form = dict[str, str]


def spend(request: Request, limit: str) -> None:
    """Count one use of a rate against the address that a request comes from."""
    request.app.state.hall.limits.spend(limit, address_key(request.client.host) if request.client else "")


def status_of(error: Exception) -> int:
    code = getattr(error, "code", "")
    return 404 if code.startswith("no-such-") else _STATUSES.get(code, 400)


def _moment(seconds: float) -> Markup:
    """Unix time. The page's script rewrites it in the reader's zone."""
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)
    return Markup('<time datetime="{}">{:%Y-%m-%d %H:%M} UTC</time>').format(moment.isoformat("T", "seconds"), moment)


def _player(name: str) -> Markup:
    if name.startswith((AT_THE_BOARD, DELETED_PREFIX)):  # no account's
        return Markup("<bdi>{}</bdi>").format(written(name))
    return Markup('<a class="player" href="/players/{}"><bdi>{}</bdi></a>').format(quote(name, safe=""), name)


@cache
def templates(language: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.i18n"],
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    words = translations(language)
    environment.install_gettext_callables(words.gettext, words.ngettext, newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(language=language, languages=LANGUAGES)
    environment.filters.update(
        moment=_moment,
        player=_player,
        written=written,
        game_title=lambda name: game_title(str(name), words.gettext),
        in_words=lambda error: error.translated(words.gettext),
    )
    return environment


_compiled: set[tuple[str, str]] = set()


def _compile(language: str, name: str) -> None:
    """With all that it extends or imports. That takes tens of milliseconds, so it is done off the event loop."""
    environment = templates(language)
    assert environment.loader is not None
    for other in meta.find_referenced_templates(environment.parse(environment.loader.get_source(environment, name)[0])):
        if other and (language, other) not in _compiled:
            _compile(language, other)
    environment.get_template(name)
    _compiled.add((language, name))


async def page(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    theme = request.cookies.get(THEME_COOKIE)
    frame = {
        "request": request,
        "status": status,
        "viewer": await current_account(request),
        "nav": request.app.state.nav if (await _hall(request)).visibility.admits(await viewer_name(request)) else [],
        "is_admin": (await _hall(request)).accounts.is_admin(await viewer_name(request) or ""),
        "invitations": (await _hall(request)).tournaments.inviting(await viewer_name(request)),
        "theme": theme if theme in ("light", "dark") else "auto",
        "here": quote(request.url.path) + (f"?{request.url.query}" if request.url.query else ""),
    }
    if (language := language_of(request), template) not in _compiled:
        await asyncio.to_thread(_compile, language, template)
    pieces = templates(language).get_template(template).generate(frame | context)
    text = "".join(await (await _hall(request)).scheduler.in_slices(pieces))
    return HTMLResponse(text, status, {"Cache-Control": "no-store"})


def redirect(path: str) -> RedirectResponse:
    """After a post. Anything but a path of this site leads home."""
    is_ours = path.startswith("/") and not path.startswith("//") and "\\" not in path and path.isprintable()
    return RedirectResponse(path if is_ours else "/", 303)
