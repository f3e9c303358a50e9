"""The web application."""

import mimetypes
from http import HTTPStatus
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from plyhall._errors import PlyhallError
from plyhall._gateways.line.server import LineServer
from plyhall._hall.hall import Hall
from plyhall._texts import marked
from plyhall._web import websocket
from plyhall._web.commits import AfterCommit
from plyhall._web.frame_cache import FrameCache
from plyhall._web.guard import Guard, check_request
from plyhall._web.languages import translator, translator_for
from plyhall._web.pages import (
    accounts,
    admin,
    api,
    correspondence,
    downloads,
    health,
    lobby,
    matches,
    members,
    over_the_board,
    preferences,
    ratings,
    study,
    tournaments,
    workshop,
)
from plyhall._web.rendering import page, status_of

# Windows takes this from its registry, where it is often wrong, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")


_PAGES = (
    accounts,
    admin,
    members,
    over_the_board,
    api,
    downloads,
    health,
    lobby,
    matches,
    preferences,
    ratings,
    tournaments,
    correspondence,
    workshop,
)


_PLAINLY = {404: marked("there is no such page"), 405: marked("there is no such page")}


async def _complain(request: Request, error: Exception) -> Response:
    """Bad input, as a page for a browser that navigated here and as JSON for anyone else."""
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
        if status in _PLAINLY and detail == HTTPStatus(status).phrase:
            detail = _PLAINLY[status]
        detail = detail if request.url.path.startswith("/api/") else translator(request)(detail)
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    else:
        assert isinstance(error, PlyhallError)
        is_api = request.url.path.startswith("/api/")
        status, detail = status_of(error), str(error) if is_api else error.translated(translator(request))
    if status != 303 and "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/"):
        return await page(request, "error.html", status, detail=detail)
    return JSONResponse({"detail": detail}, status, headers)


def create_app(hall: Hall, line_address: str = "{host}:5100") -> FastAPI:
    """In `line_address`, `{host}` stands for the one that a page was asked from."""
    # The stock documentation pages load their scripts from other sites.
    app = FastAPI(title="Plyhall", version="1", docs_url=None, redoc_url=None, openapi_url=None)
    app.state.hall = hall
    app.state.line_address = line_address
    app.state.nav = [lobby.NAV, tournaments.NAV, ratings.NAV, *study.NAVS, workshop.NAV]
    hall.reminders.translator = translator_for
    app.state.frames = FrameCache()
    app.state.line = LineServer(hall)
    app.add_middleware(AfterCommit, store=hall.store, complain=_complain)
    app.add_middleware(Guard)
    for kind in (HTTPException, RequestValidationError, PlyhallError):
        app.add_exception_handler(kind, _complain)
    app.include_router(websocket.router)
    app.include_router(study.router)
    for module in _PAGES:
        app.include_router(module.router, dependencies=[Depends(check_request)])
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
