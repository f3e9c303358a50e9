"""The scheduler's lanes for study. All are processes, and none comes before a game."""

import os

from plyhall._hall.scheduler import Lane

_THINKERS = max(1, min(4, (os.cpu_count() or 1) // 2))

BOARDS = Lane("boards", 2, 1)  # only the rules: what a click waits for
GLANCES = Lane("glances", _THINKERS, 2)  # the first values of a position
THOUGHTS = Lane("thoughts", _THINKERS, 3)  # deeper values, and puzzles
IMPORTS = Lane("imports", 1, 2)
