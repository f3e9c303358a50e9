import pytest

from plyhall import _native
from plyhall._games.othello import kernel
from support import needs


@pytest.fixture
def built():
    return _native.find("othello") or needs.missing("the native Othello kernel")


@pytest.fixture(params=["portable", "avx2"])
def native(request, built, monkeypatch):
    """Each build of the kernel in turn, which is then the one that the package uses."""
    if request.param == "avx2":
        if not built.twin_can_run():
            pytest.skip("this processor has no AVX2")
        built = _native.require("othello_avx2")
    monkeypatch.setattr(kernel, "find", lambda: built)
    return built


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(kernel, "find", lambda: None)
    monkeypatch.setattr(_native, "find", lambda name: None)
