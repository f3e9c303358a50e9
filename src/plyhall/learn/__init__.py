"""Games as NumPy arrays, for machine learning. The manual's "Learning" has the planes and the actions."""

from typing import Any

from plyhall._rules import Game

try:
    import numpy  # noqa: F401
except ImportError as error:
    raise ImportError("plyhall.learn needs the learn extra: pip install '.[learn]' in Plyhall's folder") from error

from plyhall.learn._batch import Batch, transformed
from plyhall.learn._samples import Samples, samples

__all__ = ["Batch", "Samples", "env", "samples", "transformed"]


def env(game: Game | str, *, render_mode: str | None = None) -> Any:
    """A PettingZoo `AECEnv`, whose observations have an `action_mask`."""
    from plyhall.learn._env import GameEnv  # PettingZoo is slow to load

    return GameEnv(game, render_mode)
