"""The files that `scripts/train_othello.py` writes: one for each board, and one for its anti game."""

import lzma
from pathlib import Path

from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello

FOLDER = Path(__file__).with_name("weights")
_HEADER = b"plyhall othello weights 1\n"


def name_of(game: Othello) -> str:
    return f"{game.board.number}{'a' * game.anti}"


def _path(game: Othello, folder: Path) -> Path:
    return folder / f"othello-{name_of(game)}.xz"


def load(game: Othello, folder: Path = FOLDER) -> bytes:
    path = _path(game, folder)
    content = lzma.decompress(path.read_bytes())
    if not content.startswith(_HEADER):
        raise PlyhallError("{path} holds weights for another version of Plyhall", path=path)
    return content.removeprefix(_HEADER)


def save(game: Othello, weights: bytes, folder: Path = FOLDER) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = _path(game, folder)
    path.write_bytes(lzma.compress(_HEADER + weights))
    return path
