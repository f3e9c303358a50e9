"""The ways to turn or mirror a flat board, and where each takes spaces and moves."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from plyhall._notation import Move, Space


class Symmetry(NamedTuple):
    """In `number`, 1 mirrors the columns, 2 mirrors the rows, and 4 then swaps rows with columns. 0 changes nothing."""

    number: int = 0
    width: int = 0
    height: int = 0

    @property
    def inverse(self) -> Symmetry:
        """The one that undoes it."""
        return self._replace(number=11 - self.number) if self.number in (5, 6) else self

    def space(self, space: Space) -> Space:
        """Where it takes a space."""
        if not self.number:
            return space
        x, y = space
        x, y = self.width + 1 - x if self.number & 1 else x, self.height + 1 - y if self.number & 2 else y
        return (y, x) if self.number & 4 else (x, y)

    def move(self, move: Move) -> Move:
        """The move that does on the transformed position what `move` does on the first."""
        if not self.number:
            return move
        parts = (
            part._replace(steps=tuple(step._replace(space=self.space(step.space)) for step in part.steps))
            for part in move.parts
        )
        return Move(tuple(parts), move.remarks)


class CanonicalForm(NamedTuple):
    key: bytes
    """Equal for two positions of one game exactly if a symmetry takes one to the other. It is stored."""
    symmetries: tuple[Symmetry, ...]
    """Each that takes the position to the one that the key stands for: several, if it is symmetric itself."""


@lru_cache(maxsize=64)
def symmetries_of(width: int, height: int) -> tuple[Symmetry, ...]:
    """Eight for a square, and four for any other rectangle."""
    return tuple(Symmetry(number, width, height) for number in range(8 if width == height else 4))


def images_of(rows: list[str]) -> list[str]:
    """A board of one character a space under each of `symmetries_of`, row after row."""
    plain, upended, width = "".join(rows), "".join(reversed(rows)), len(rows[0])
    images = [plain, upended[::-1], upended, plain[::-1]]
    if width == len(rows):
        swapped, turned = ("".join([text[x::width] for x in range(width)]) for text in (plain, upended))
        images += [swapped, turned[::-1], turned, swapped[::-1]]
    return images


def least_of(images: list[str], symmetries: tuple[Symmetry, ...]) -> tuple[str, tuple[Symmetry, ...]]:
    """The image that stands for them all, and the symmetries that give it."""
    least = min(images)
    return least, tuple(each for each, image in zip(symmetries, images, strict=True) if image == least)
