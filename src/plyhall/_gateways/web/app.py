"""The web application."""

from fastapi import FastAPI

from plyhall._gateways.web import downloads, websocket
from plyhall._hall.hall import Hall


def create_app(hall: Hall) -> FastAPI:
    # The stock documentation pages load their scripts from other sites.
    app = FastAPI(title="Plyhall", docs_url=None, redoc_url=None)
    app.state.hall = hall
    app.include_router(websocket.router)
    app.include_router(downloads.router)
    return app
