"""A field as text: its rows, and its chains in SGF's letters."""

from string import ascii_letters

from plyhall._errors import quoted
from plyhall._games.kropki.field import Base, Field
from plyhall._games.kropki.paper import Paper, segments
from plyhall._rules.grid import bits_of
from plyhall._rules.interface import GameError

# For each state of a point but "free": its character, whose dot is on it, and who owns it.
_STATES = (
    ("X", 0, None),
    ("O", 1, None),
    ("x", 0, 1),
    ("o", 1, 0),
    ("b", 0, 0),
    ("w", 1, 1),
    ("+", None, 0),
    ("-", None, 1),
)
_CHARACTERS = "." + "".join(character for character, _, _ in _STATES)


def point_letters(paper: Paper, point: int) -> str:
    y, x = divmod(point, paper.stride)
    return ascii_letters[x] + ascii_letters[y]


def read_points(paper: Paper, letters: str) -> tuple[int, ...]:
    """Points as SGF writes them, column then row: a-z are 0-25 and A-Z are 26-51."""
    numbers = [ascii_letters.find(letter) + 1 for letter in letters]
    spaces = list(zip(numbers[::2], numbers[1::2], strict=False))
    if len(letters) % 2 or not all(space in paper.index for space in spaces):
        raise GameError(
            "{letters} does not name points of a {width}x{height} board",
            letters=quoted(letters),
            width=paper.width,
            height=paper.height,
        )
    return tuple(paper.index[space] for space in spaces)


def write_field(field: Field) -> tuple[str, str]:
    empty = ~(field.dots[0] | field.dots[1])
    marks = (
        ((empty if dot is None else field.dots[dot]) & (~field.dead if owner is None else field.owned[owner]), mark)
        for mark, dot, owner in _STATES
    )
    chains = ("".join(point_letters(field.paper, point) for point in base.chain) for base in field.bases)
    return field.paper.write(".", marks), ".".join(chains)


def read_field(paper: Paper, rows: str, chains: str) -> Field:
    sets = paper.read(rows, _CHARACTERS)
    if sets is None:
        raise GameError(
            "a Kropki position has {height} rows joined by /, each {width} of {characters}",
            height=paper.height,
            width=paper.width,
            characters=_CHARACTERS,
        )
    black, white = (sum(sets[mark] for mark, dot, _ in _STATES if dot == seat) for seat in (0, 1))
    owned = [sum(sets[mark] for mark, _, owner in _STATES if owner == seat) for seat in (0, 1)]
    field = Field(paper, (black, white), (owned[0], owned[1]))
    words = chains.split(".") if chains else []
    if len(words) > field.dead.bit_count():
        raise GameError("the position has more chains than dead points")
    return field._replace(bases=tuple(_read_base(field, word) for word in words))


def _read_base(field: Field, letters: str) -> Base:
    chain = read_points(field.paper, letters)
    dots = bits_of(chain)
    seat = int(bool(dots & field.dots[1]))
    interior = field.paper.cut_off(dots)
    joined = all(field.paper.are_neighbours(*segment) for segment in segments(chain))
    if not joined or dots & ~field.dots[seat] or not interior or interior & ~field.dead:
        raise GameError("{letters} is not a chain of one colour round dead points", letters=quoted(letters))
    return Base(seat, chain, interior)
