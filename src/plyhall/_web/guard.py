"""What every HTTP request passes: who may ask, with what parameters and from where, and the security headers."""

import re
from urllib.parse import quote

from fastapi import HTTPException, Request
from fastapi.dependencies.models import Dependant
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyhall._texts import marked
from plyhall._web.rendering import TheHall, refuse_others, to_login, viewer_name
from plyhall._web.websocket import is_same_origin

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


_LONGEST_PATH = 2000  # the router would fail on a number of more than 4,300 digits
_ALWAYS_OPEN = (
    "/login",
    "/invitation/{key}",
    "/session",
    "/logout",
    "/preferences",
    "/strings/{language}.json",
    "/healthz",
    "/metrics",
)
# Other sites add these to any link that is shared there.
_TRACKER = re.compile("utm_.*|fbclid|gclid|yclid|igshid")


def _parameters(dependant: Dependant) -> list[str]:
    own = [each.alias for each in dependant.query_params]
    return own + [name for each in dependant.dependencies for name in _parameters(each)]


async def check_request(request: Request, hall: TheHall) -> None:
    """A dependency of every route, so that none can forget it."""
    route = request.scope["route"]
    if route.path not in _ALWAYS_OPEN and not hall.visibility.admits(await viewer_name(request)):
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            here = f"{quote(request.url.path)}?{request.url.query}".removesuffix("?")
            raise to_login(here)
        raise HTTPException(401, "this server is closed: log in first")
    given = [name for name, _ in request.query_params.multi_items() if not _TRACKER.fullmatch(name)]
    refuse_others(given, _parameters(route.dependant), marked("parameter"))


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        is_post = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD")
        if is_post and not is_same_origin(HTTPConnection(scope)):
            app = JSONResponse({"detail": "a page of another site cannot post here"}, 403)
        if scope["type"] == "http" and len(scope["path"]) > _LONGEST_PATH:
            app = JSONResponse({"detail": "there is no page with so long an address"}, 404)
        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)
