import gc
from contextlib import nullcontext

import httpx
import pytest
from hypothesis import HealthCheck, settings

from support.databases import new_postgres
from support.server import Server

gc.set_threshold(50_000, 20, 100)  # a worker holds every test and module, which is slow to walk
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server that a file's tests share."""
    server = Server(tmp_path_factory.mktemp("server"))
    yield server
    assert server.stop() == 0


@pytest.fixture
def own_server(tmp_path):
    """A server that one test may kill and restart."""
    server = Server(tmp_path / "server")
    yield server
    server.stop()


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


@pytest.fixture
def web(server):
    """A browser's HTTP, with its cookies."""
    with httpx.Client(base_url=server.addresses["web"], trust_env=False, timeout=60) as client:
        yield client
