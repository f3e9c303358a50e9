"""The C++ kernels, one module for each folder of `native/`. An install made without a compiler has none."""

from functools import cache
from importlib import import_module
from typing import Any

from plyhall._errors import PlyhallError

ADVICE = "install a C++20 compiler and Python's headers, then install Plyhall again (pip install -v shows the build)"


class KernelMissing(PlyhallError):
    """Something needs a kernel that was not built."""


@cache
def find(name: str) -> Any:
    """The kernel of this name, or None if it was not built."""
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError:
        return None


def require(name: str) -> Any:
    """The kernel of this name. Raises KernelMissing."""
    if kernel := find(name):
        return kernel
    raise KernelMissing("the native {name} kernel was not built: {advice}", name=name, advice=ADVICE)
