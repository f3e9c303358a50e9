"""The files that hold what an engine has learnt."""

import gzip
import os
import zlib
from pathlib import Path

from plyhall._errors import PlyhallError
from plyhall._records.files import whole_file

VARIABLE = "PLYHALL_WEIGHTS"
_HEADER = b"plyhall weights 2\n"
_MOST_BYTES = 1 << 28


class BadWeights(PlyhallError):
    """A file of weights, or of a training, cannot be used."""


def path_of(name: str, installed: Path) -> Path:
    """The user's file of this name if there is one, and otherwise the one in the folder `installed`."""
    if folder := os.environ.get(VARIABLE):
        if not os.path.isdir(folder):
            raise BadWeights("{variable} must name a folder, not {folder}", variable=VARIABLE, folder=folder)
        if (own := Path(folder, name)).exists():
            return own
    return installed / name


def load(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            header, content = file.read(len(_HEADER)), file.read(_MOST_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadWeights("{path} is damaged: {error}", path=path, error=error) from None
    except OSError as error:
        raise BadWeights("cannot read {path}: {reason}", path=path, reason=error.strerror) from None
    if header != _HEADER:
        raise BadWeights("{path} is damaged, or is not for this version of Plyhall", path=path)
    return content


def misfit(path: Path) -> BadWeights:
    return BadWeights("{path} holds weights for another game or board", path=path)


def save(path: Path, content: bytes, compression: int = 6) -> None:
    with whole_file(path) as file:
        file.write(gzip.compress(_HEADER + content, compression, mtime=0))
