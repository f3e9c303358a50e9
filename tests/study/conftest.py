from contextlib import asynccontextmanager
from random import Random

import httpx
import pytest

from plyhall._hall.hall import open_hall
from plyhall._hall.scheduler import Scheduler
from plyhall._web.app import create_app
from plyhall._web.cookies import SESSION


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Opens a hall with its website. The slow work runs in threads, which start sooner than processes."""
    run = Scheduler.run
    monkeypatch.setattr(Scheduler, "run", lambda self, lane, *job: run(self, lane._replace(yields=0), *job))

    @asynccontextmanager
    async def open_site(db=None):
        async with open_hall(tmp_path / "store", Random(1), url=db) as hall:
            app = create_app(hall)

            async def visit(name=None, class_name=None):
                web = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test")
                if name:
                    if not await hall.accounts.find(name):
                        await hall.accounts.add([(name, "no password")], class_name)
                    web.cookies[SESSION] = hall.accounts.issue_token(await hall.accounts.find(name))
                return web

            yield hall, visit

    return open_site
