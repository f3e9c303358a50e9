import pytest
from hypothesis import HealthCheck, settings

from support.server import Server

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
