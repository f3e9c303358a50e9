from contextlib import nullcontext

import pytest

from support.databases import new_postgres
from support.server import Server


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request):
    """The value of --db for an empty store, on each database."""
    with new_postgres() if request.param == "postgresql" else nullcontext() as url:
        yield url


@pytest.fixture
def postgres():
    with new_postgres() as url:
        yield url


@pytest.fixture
def start(tmp_path):
    """Starts servers with these arguments, and stops them afterwards."""
    servers = []

    def start(*arguments, db=None, folder="server", **options):
        servers.append(Server(tmp_path / folder, *arguments, *(["--db", db] if db else []), **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
