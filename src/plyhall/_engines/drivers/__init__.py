"""A module for each protocol, named after its prefix in an engine's spec, with its `Driver` subclass as `DRIVER`."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plyhall._engines.driver import Driver


def protocols() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def driver_for(protocol: str) -> "type[Driver]":
    driver: type[Driver] = importlib.import_module(f"{__name__}.{protocol}").DRIVER
    return driver
