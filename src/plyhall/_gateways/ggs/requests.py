"""GGS's requests: the lobby's Othello offers, and requests to take up a stored game, which the lobby does not know."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello
from plyhall._gateways.ggs.figures import clock_setting
from plyhall._gateways.ggs.formulas import parse_formula
from plyhall._hall.accounts import Account
from plyhall._hall.chat import Told
from plyhall._hall.lobby import Offer
from plyhall._hall.table import Table
from plyhall._hall.visitor import Notice
from plyhall._referee import Clock
from plyhall._rules import parse_game

if TYPE_CHECKING:
    from plyhall._gateways.ggs.server import GgsServer
    from plyhall._gateways.ggs.session import GgsSession

MAX_STORED = 64
_FIRST_RESUMPTION = 900_000_001  # beyond any id that the lobby will reach
_NO_SLOT = "Your open value is too low for new matches."
_NOT_ACCEPTING = "Player is not accepting new matches."
_MISMATCH = "rated variable mismatch."


def _colourless(game: Othello) -> str:
    return game.ggs_type.replace("b", "").replace("w", "")


@dataclass
class Request:
    asker: str
    opponent: str | None  # None in an open request
    game: Othello
    clocks: tuple[Clock, Clock]  # the asker's first
    rated: bool
    stored: Table | None = None
    id: int = 0
    lasts: bool = False  # a correspondence offer, which waits for a free slot

    def side_of(self, name: str) -> tuple[object, ...]:
        """What it means for one player: equal for a request and its repetition, or its mirror."""
        me, seat = int(name != self.asker), self.game.preferred_seat
        kind = _colourless(self.game)
        other = self.asker if me else self.opponent
        if self.stored:
            return other, self.stored
        return other, kind, None if seat is None else seat ^ me, self.clocks[me], self.clocks[1 - me], self.rated


@dataclass(frozen=True)
class Requested(Notice):
    request: Request


@dataclass(frozen=True)
class Dropped(Notice):
    id: int


def request_of(offer: Offer) -> Request | None:
    """None if GGS has no way to say what is offered."""
    game = offer.game
    if offer.seats and isinstance(game, Othello):  # a rematch, whose colours are settled
        game = parse_game(_colourless(game) + "wb"[offer.seats[0] == offer.asker])
    if not isinstance(game, Othello) or offer.start or offer.by_link:
        return None
    opponent = offer.invited[0] if offer.invited else None
    clocks = offer.clock, offer.their_clock
    return Request(offer.asker, opponent, game, clocks, offer.rated, None, offer.id, offer.lasts)


def _clock_facts(side: str, clock: Clock) -> dict[str, int]:
    return {
        f"{side}t1": clock.main // 1000,
        f"{side}t2": clock.increment // 1000,
        f"{side}t3": clock.extension // 1000,
        f"{side}m1": clock.main_moves,
        f"{side}m2": clock.increment_moves,
        f"{side}m3": clock.extension_moves,
        f"{side}l1": not clock.overrun_is_free,
        f"{side}a2": not clock.bronstein,
        f"{side}a3": not clock.extension_replaces,
    }


class Requests:
    def __init__(self, server: GgsServer) -> None:
        self._server = server
        self._hall = server.hall
        self._resumptions: dict[int, Request] = {}
        self._ids = count(_FIRST_RESUMPTION)
        self._is_hushed = False

    def shown_to(self, name: str) -> list[Request]:
        own = (each for each in self._resumptions.values() if name in (each.asker, each.opponent))
        return [*filter(None, map(request_of, self._hall.lobby.shown_to(name))), *own]

    def line(self, request: Request, viewer: GgsSession) -> str:
        def player(name: str) -> str:
            rating = self._server.ratings.standing(name, request.game.pool).rating
            return f"{rating:6.1f} {self._server.login_of(name, viewer):<8}"

        own, other = map(clock_setting, request.clocks)
        mode = "S" if request.stored else "R" if request.rated else "U"
        opponent = player(request.opponent) if request.opponent else "*      *       "
        tail = f" {other}" * (other != own) + (f" .{request.stored.id}" if request.stored else "")
        return f"{f'.{request.id}':>4} {player(request.asker)} {own} {request.game.ggs_type:>8} {mode} {opponent}{tail}"

    def _facts(self, request: Request, owner: str) -> dict[str, Any]:
        server, game, asker = self._server, request.game, request.asker
        seat = game.preferred_seat
        own, other = (server.ratings.standing(name, game.pool).rating for name in (owner, asker))

        def change(player: int, margin: float) -> float:
            bounded = max(-1e6, min(margin, 1e6))
            return server.ratings.assess(game.pool, owner, asker, bounded)[player].value - (own, other)[player]

        def playing(is_random: bool) -> int:
            games = (table.match.game for table in server.playing(owner))
            return sum(bool(each.random_discs) == is_random for each in games if isinstance(each, Othello))

        return {
            **_clock_facts("o", request.clocks[0]),
            **_clock_facts("m", request.clocks[1]),
            "saved": request.stored is not None,
            "rated": request.rated,
            "rand": game.random_discs > 0,
            "synchro": game.synchro,
            "komi": game.bidding,
            "anti": game.anti,
            "size": game.board.number,
            "discs": game.random_discs,
            "stored": sum(asker in table.players for table in server.stored.of(owner)),
            "mr": own,
            "or": other,
            "mc": "?" if seat is None else "WB"[seat],
            "oc": "?" if seat is None else "BW"[seat],
            "playing": playing,
            "rnd": lambda limit: self._hall.rng.randrange(max(limit, 1)),
            "md": lambda margin: change(0, margin),
            "od": lambda margin: change(1, margin),
        }

    def _consult(self, request: Request) -> bool:
        """Whether the opponent's settings accept it at once. Raises an error if they refuse it."""
        opponent = self._server.sessions.get(request.opponent or "")
        try:
            return opponent is not None and self._judge(request, opponent)
        except PlyhallError:
            # Whoever is also in the browser can answer for themselves there.
            if self._server.is_only_on_ggs(request.opponent or ""):
                raise
            return False

    def _judge(self, request: Request, opponent: GgsSession) -> bool:
        name = opponent.account.name
        if opponent.lists(opponent.profile.ignore, request.asker):
            raise PlyhallError("the opponent is ignoring you.")
        if request.rated and not request.stored and not opponent.profile.rated:
            raise PlyhallError(_MISMATCH)
        if len(self._server.playing(name)) >= opponent.profile.open:
            raise PlyhallError(_NOT_ACCEPTING)
        facts = self._facts(request, name)
        if parse_formula(opponent.profile.dform).holds(facts):
            raise PlyhallError("your request doesn't fit the opponent's formula.")
        return parse_formula(opponent.profile.aform).holds(facts)

    def check_slot(self, session: GgsSession) -> None:
        if len(self._server.playing(session.account.name)) >= session.profile.open:
            raise PlyhallError(_NO_SLOT)

    def ask(self, session: GgsSession, request: Request, opponent: Account | None) -> None:
        server, name = self._server, request.asker
        if opponent and not request.stored:
            if len(server.stored.of(name)) >= MAX_STORED:
                raise PlyhallError("you have too many stored matches.")
            if len(server.stored.of(opponent.name)) >= MAX_STORED:
                raise PlyhallError("the opponent has too many stored matches.")
        if opponent and session.lists(session.profile.ignore, opponent.name):
            raise PlyhallError("you are ignoring the opponent.")
        is_accepted = self._consult(request)
        for other in self.shown_to(name):
            is_mine = name in (other.asker, other.opponent)
            if is_mine and other.side_of(name) == request.side_of(name):
                if other.asker != name:
                    self.accept(session, other)
                    return
                if not is_accepted:
                    raise PlyhallError("match with same parameters is already pending.")
        if request.stored:
            self._ask_to_resume(request, request.stored, is_accepted)
            return
        # A request that a formula accepts is never shown.
        self._is_hushed = is_accepted
        try:
            own, theirs = request.clocks
            invited = [opponent] if opponent else []
            offer = self._hall.lobby.ask(session.account, request.game, own, invited, request.rated, their_clock=theirs)
        finally:
            self._is_hushed = False
        if opponent and is_accepted:
            try:
                self._hall.lobby.accept(opponent, offer.id)
            except PlyhallError:
                self._hall.lobby.cancel(name, offer.id)
                raise

    def _ask_to_resume(self, request: Request, table: Table, is_accepted: bool) -> None:
        # Other protocols have no way to answer, and already show the match as in progress.
        if is_accepted or request.opponent not in self._server.sessions:
            self._resume(table)
            return
        request.id = next(self._ids)
        self._resumptions[request.id] = request
        self._hall.presence.notify_visitors(self._server.audience(table), Requested(request))

    def _resume(self, table: Table) -> None:
        self._server.resume(table)
        self.withdraw_resumptions(table)

    def withdraw_resumptions(self, table: Table) -> None:
        for request in list(self._resumptions.values()):
            if request.stored is table:
                self.drop(request.asker, request)

    def offered(self, session: GgsSession, offer: Offer) -> None:
        """News of an offer has reached a GGS client."""
        name, request = session.account.name, request_of(offer)
        if self._is_hushed:
            return
        if name in offer.invited and not (request and self._server.is_only_on_ggs(offer.asker)):
            # Later, since the lobby may still be busy with it.
            asyncio.get_running_loop().call_soon(self._answer_stranger, session, offer)
        elif request and self._stands(offer):
            is_wanted = request.opponent is None and session.profile.request and session.profile.rated == request.rated
            if name in (request.asker, request.opponent) or (
                is_wanted and not session.lists(session.profile.ignore, request.asker)
            ):
                session.show_request(request)

    def _stands(self, offer: Offer) -> bool:
        try:
            return self._hall.lobby.find(offer.asker, offer.id) is offer
        except PlyhallError:
            return False

    def _answer_stranger(self, session: GgsSession, offer: Offer) -> None:
        """Put an offer from another protocol to the checks that a GGS client's request has passed."""
        name, request = session.account.name, request_of(offer)
        if not self._stands(offer) or not session.is_logged_in:
            return
        try:
            if request is None:
                if self._server.is_only_on_ggs(name):
                    raise PlyhallError("it plays only Othello, and not from a chosen position.")
            elif self._consult(request):
                self._hall.lobby.accept(session.account, offer.id)
            else:
                self._hall.presence.notify_visitors([session], Requested(request))
        except PlyhallError as error:
            if offer.lasts:  # it can wait for the player to come by another way
                return
            self._hall.presence.notify([offer.asker], Told("/os", f"{name}'s GGS client declines: {error}"))
            self._hall.lobby.decline(name, offer.id)

    def accept(self, session: GgsSession, request: Request) -> None:
        if request.asker == session.account.name:
            raise PlyhallError("you cannot accept your own match request.")
        self.check_slot(session)
        if not self._server.is_free(request.asker):
            raise PlyhallError(_NOT_ACCEPTING)
        if request.stored:
            self._resume(request.stored)
        elif request.rated and not session.profile.rated:
            raise PlyhallError(_MISMATCH)
        else:
            self._hall.lobby.accept(session.account, request.id)

    def drop(self, name: str, request: Request) -> None:
        """Cancel one's own request, or decline another's."""
        if not request.stored:
            self._hall.lobby.decline(name, request.id)
            return
        del self._resumptions[request.id]
        self._hall.presence.notify_visitors(self._server.audience(request.stored), Dropped(request.id))

    def clear_if_full(self, name: str) -> None:
        if not self._server.is_free(name):
            for request in self.shown_to(name):
                if name in (request.asker, request.opponent) and not request.lasts:
                    self.drop(name, request)

    def forget(self, name: str) -> None:
        for request in list(self._resumptions.values()):
            if name in (request.asker, request.opponent):
                self.drop(name, request)
