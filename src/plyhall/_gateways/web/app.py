"""The web application."""

import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from plyhall._discovery import modules_of
from plyhall._errors import PlyhallError
from plyhall._gateways.web import pages, websocket
from plyhall._gateways.web.frame import page, status_of
from plyhall._gateways.web.guard import Guard, check_request
from plyhall._hall.hall import Hall

# Windows takes this from its registry, where it is often wrong, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")


async def _complain(request: Request, error: Exception) -> Response:
    """Bad input, as a page for a browser that navigated here and as JSON for anyone else."""
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    else:
        status, detail = status_of(error), str(error)
    if status != 303 and "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/"):
        return await page(request, "error.html", status, detail=detail)
    return JSONResponse({"detail": detail}, status, headers)


def create_app(hall: Hall) -> FastAPI:
    # The stock documentation pages load their scripts from other sites.
    app = FastAPI(title="Plyhall", version="1", docs_url=None, redoc_url=None, openapi_url=None)
    modules = modules_of(pages).values()
    app.state.hall = hall
    app.state.nav = sorted(module.NAV for module in modules if hasattr(module, "NAV"))
    app.add_middleware(Guard)
    for kind in (HTTPException, RequestValidationError, PlyhallError):
        app.add_exception_handler(kind, _complain)
    app.include_router(websocket.router)
    for module in modules:
        app.include_router(module.router, dependencies=[Depends(check_request)])
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
