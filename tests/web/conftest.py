import httpx
import pytest


@pytest.fixture
def web(server):
    """A browser's HTTP, with its cookies."""
    with httpx.Client(base_url=server.addresses["web"], trust_env=False, timeout=60) as client:
        yield client
