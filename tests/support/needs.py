"""Things outside the repository. A test that lacks one skips, but fails in CI."""

import csv
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_DATA = Path(os.environ.get("PLYHALL_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def data(relative=""):
    """A path in the corpus of real records."""
    if not (_DATA / relative).exists():
        missing(f"the corpus of real records ({relative}); set PLYHALL_TEST_DATA to its folder")
    return _DATA / relative


def table(relative):
    with data(relative).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def program(name):
    # Debian keeps game engines off root's PATH.
    return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/games") or missing(f"the program {name}")
