"""Sets puzzles from the games that the asker may open, judges the answers, and follows each member's level."""

import secrets
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from sqlalchemy import Connection, select

from plyhall._engines.analysis import check_analysable
from plyhall._errors import PlyhallError
from plyhall._hall import archive, search
from plyhall._hall.errors import HallError
from plyhall._hall.names import GUEST_PREFIX
from plyhall._hall.positions.index import seating_of, upsert
from plyhall._hall.scheduler import RULES, Scheduler
from plyhall._hall.store import Store
from plyhall._hall.store.schema.club import attachments
from plyhall._hall.store.schema.matches import matches
from plyhall._hall.store.schema.study import puzzle_levels
from plyhall._hall.study.help import Help
from plyhall._hall.study.lanes import THOUGHTS
from plyhall._hall.visibility import Visibility
from plyhall._rules import Game, parse_game
from plyhall._study.puzzles import Posed, Puzzle, Source, Trial, find, own_games, puzzles_of
from plyhall._study.trails import key_of

_GAIN, _LOSS = 0.34, 0.5  # so the level settles where three answers in five are right
_REMEMBERED = 2000
_LOOKED_THROUGH = 30
_SECONDS = 1.5


@dataclass
class Sitting:
    """A puzzle that has been set."""

    posed: Posed
    key: bytes  # of its position
    user: str
    level: float  # the solver's, which only the first answer changes
    is_answered: bool = False


def _sample(connection: Connection, query: search.Query, rng: Random) -> list[archive.StoredMatch]:
    """Some that were played at about the same time."""
    somewhere = select(matches.c.ended, matches.c.id).where(matches.c.id >= rng.randint(0, archive.last_id(connection)))
    place = connection.execute(somewhere.order_by(matches.c.id).limit(1)).first()
    after = search.Place(*place) if place and place.ended is not None and query.player is None else None
    rows = search.search(connection, query, after, _LOOKED_THROUGH).rows
    if after and len(rows) < _LOOKED_THROUGH:
        rows += search.search(connection, query, None, _LOOKED_THROUGH - len(rows)).rows
    return archive.finished_among(connection, [row.id for row in rows])


def _sources(game: Game, batch: list[archive.StoredMatch], own: list[str] | None) -> Iterator[Source]:
    """`own` has the names of the player whose mistakes are wanted."""
    for stored in batch:
        try:
            suits = puzzles_of(game).takes_any_board or parse_game(stored.setup["game"]).rules_key == game.rules_key
            records = stored.records() if suits else []
        except PlyhallError:
            continue
        for board, record in enumerate(records):
            players = [stored.setup["players"][place] for place in seating_of(record, stored.setup, board)]
            if own is None:
                yield Source(record, (stored.id, board))
            else:
                yield from (Source(record, (stored.id, board), n) for n, name in enumerate(players) if name in own)


def _set(
    name: str, batch: list[archive.StoredMatch], own: list[str] | None, level: int, seen: set[bytes]
) -> tuple[Posed, bytes] | None:
    game, rng = parse_game(name), Random()
    rng.shuffle(batch)
    posed = find(_sources(game, batch, own), level, seen, rng, _SECONDS * (2 if own else 1))
    if own is None and (not posed or posed.puzzle.level < level - 1):
        posed = find(own_games(game, rng), level, seen, rng, _SECONDS) or posed
    return posed and (posed, key_of(posed.puzzle.position))


def _attempt(puzzle: Puzzle, text: str) -> Trial:
    move = puzzle.position.typed(text)
    puzzle.position.play(move)
    return puzzles_of(puzzle.position.game).attempt(puzzle, move)


def _names_of(connection: Connection, account: str) -> list[str]:
    return [account, *connection.scalars(select(attachments.c.imported).filter_by(name=account))]


def _is_member(viewer: str | None) -> bool:
    return viewer is not None and not viewer.startswith(GUEST_PREFIX)


def _keep_level(connection: Connection, name: str, family: str, level: float) -> None:
    setting = upsert(connection, puzzle_levels).values(name=name, family=family, level=level)
    connection.execute(setting.on_conflict_do_update(index_elements=["name", "family"], set_={"level": level}))


class Trainer:
    def __init__(self, store: Store, visibility: Visibility, help: Help, scheduler: Scheduler) -> None:
        self._store = store
        self._visibility = visibility
        self._help = help
        self._scheduler = scheduler
        self._sittings: OrderedDict[str, Sitting] = OrderedDict()

    def forget(self, name: str) -> None:
        self._sittings = OrderedDict((token, each) for token, each in self._sittings.items() if each.user != name)

    async def set(self, viewer: str | None, user: str, name: str, is_own: bool, level: float) -> tuple[str, Sitting]:
        """A new puzzle, with its token. `user` is a name or an address. A member's stored level holds over `level`."""
        game = await self._scheduler.run(RULES, parse_game, name)
        part = puzzles_of(game)
        if not await self._scheduler.run(RULES, part.offers, game):
            raise HallError("no-puzzles", "there are no puzzles for {game}", game=game.family)
        check_analysable(game)
        await self._help.check(viewer, name)
        if _is_member(viewer):
            theirs = select(puzzle_levels.c.level).filter_by(name=viewer, family=game.family)
            level = await self._store.read(lambda connection: connection.scalar(theirs)) or level
        level = max(1.0, min(level, part.levels))
        player = (viewer or "") if is_own else None
        query = search.Query(player, family=game.family)
        batch = [
            stored
            for stored in await self._store.read(partial(_sample, query=query, rng=Random()))
            if self._visibility.sees_match(viewer, stored.setup["players"], stored.tournament)
            if not self._help.may_be_a_copy(stored)
        ]
        seen = {each.key for each in self._sittings.values() if each.user == user}
        own = None if player is None else await self._store.read(partial(_names_of, account=player))
        found = await self._help.run(THOUGHTS, _set, name, batch, own, int(level), seen)
        if not found and is_own:
            raise HallError("no-puzzles", "no new mistake that can be proved was found in your latest games")
        if not found:
            raise HallError("no-puzzles", "no puzzle was found this time; try again")
        token = secrets.token_urlsafe(12)
        self._sittings[token] = Sitting(*found, user, level)
        if len(self._sittings) > _REMEMBERED:
            self._sittings.popitem(last=False)
        return token, self._sittings[token]

    async def answer(self, viewer: str | None, user: str, token: str, move: str | None) -> tuple[Sitting, Trial]:
        """Without a move, the solver gives up and is shown the solution."""
        sitting = self._sittings.get(token)
        if sitting is None or sitting.user != user:
            raise HallError("no-such-puzzle", "that puzzle has been put away; take the next one")
        puzzle = sitting.posed.puzzle
        game = puzzle.position.game
        await self._help.check(viewer, game.name)
        trial = puzzle.solution if move is None else await self._help.run(THOUGHTS, _attempt, puzzle, move)
        if not sitting.is_answered:
            change = _GAIN if trial.is_right and move is not None else -_LOSS
            sitting.is_answered = True
            sitting.level = round(max(1.0, min(sitting.level + change, puzzles_of(game).levels)), 2)
            if _is_member(viewer):
                self._store.write(partial(_keep_level, name=user, family=game.family, level=sitting.level))
        return sitting, trial
