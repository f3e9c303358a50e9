"""What an organiser may do to a tournament, and when."""

from plyhall._engines.builtin import PLAYERS
from plyhall._errors import quoted
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.tournaments.director import Director
from plyhall._hall.tournaments.model import LADDER, MAX_SECONDS, POINTS, Pairing, Plan, Tournament
from plyhall._hall.tournaments.service import Tournaments

MAX_UNFINISHED = 20
"""Of one organiser."""
CONTROLS = ("start", "pause", "resume", "open", "close", "private", "public", "finish", "cancel")


class Organiser:
    """Any account may try: each command checks its rights."""

    def __init__(self, service: Tournaments, account: Account) -> None:
        self._hall = service.context
        self._service = service
        self._name = account.name
        self._is_guest = account.is_guest

    def create(self, plan: Plan, private: bool = False, starts: float | None = None) -> Tournament:
        """Without `starts`, a Unix time, it waits for the organiser's word; but a ladder runs at once."""
        name = self._name
        if self._is_guest:
            raise HallError("not-allowed", "guests cannot organise tournaments: register first")
        if plan.title:
            self._hall.accounts.check_may_speak(name)
        if sum(each.organiser == name for each in self._service.live(name)) >= MAX_UNFINISHED:
            raise HallError(
                "too-many", "you have {limit} unfinished tournaments: finish or cancel one", limit=MAX_UNFINISHED
            )
        if starts is None and plan.format == LADDER:
            starts = self._hall.timekeeper.wall()
        self._check_time(starts)
        if plan.otb:
            self._hall.accounts.check_may_speak(name)
        self._hall.limits.spend("tournaments", name)
        tournament = self._service.open(name, plan, private, starts)
        self._note(tournament, "create")
        return tournament

    def _note(self, tournament: Tournament, action: str, subject: str = "", detail: str = "") -> None:
        self._hall.log.note(self._name, action, subject, detail, tournament.id)

    def _check_time(self, moment: float | None) -> None:
        if moment is not None and not -60 <= moment - self._hall.timekeeper.wall() <= MAX_SECONDS:
            raise HallError("bad-tournament", "the start must lie between now and a year from now")

    def _director(self, tournament: Tournament, even_if_over: bool = False) -> Director:
        if not self._service.may_run(tournament, self._name):
            raise HallError("not-allowed", "only the organiser or an administrator can do that")
        if tournament.is_over and not even_if_over:
            raise HallError("not-now", "the tournament is over")
        return self._service.director(tournament)

    def control(self, tournament: Tournament, action: str) -> None:
        """One of `CONTROLS`. `start` also cuts short the rest before a round."""
        if action == "finish" and tournament.plan.otb and tournament.state == "finished":
            return  # its last result has done that
        director = self._director(tournament, even_if_over=action in ("private", "public"))
        if action in ("pause", "resume"):
            # Their own clock would stand still while they think.
            if action == "pause" and any(self._name in (each.first, each.second) for each in tournament.undecided()):
                raise HallError("not-now", "you cannot pause a tournament while you have a game in it")
            director.pause(action == "pause")
        elif action in ("finish", "cancel"):
            self._check_not_own(tournament, tournament.undecided())
            director.end("finished" if action == "finish" and tournament.round else "cancelled")
        elif action in ("open", "close"):
            tournament.closed = action == "close"
            director.commit()
        elif action in ("private", "public"):
            tournament.private = action == "private"
            director.commit()
        elif action != "start":
            raise HallError("syntax", "an organiser has no command {action}", action=quoted(action))
        elif tournament.paused:
            raise HallError("not-now", "the tournament is paused: resume it first")
        elif tournament.state == "waiting" and len(tournament.active) < 2 and tournament.plan.format != LADDER:
            raise HallError("not-now", "a tournament needs at least two players")
        else:
            self._set_due(tournament, self._hall.timekeeper.wall())
        self._note(tournament, action)

    def schedule(self, tournament: Tournament, moment: float) -> None:
        """Set when the next round starts, the first included."""
        self._set_due(tournament, moment)
        self._note(tournament, "delay", detail=f"{moment - self._hall.timekeeper.wall():.0f} s")

    def _set_due(self, tournament: Tournament, moment: float) -> None:
        director = self._director(tournament)
        if tournament.undecided():
            raise HallError("not-now", "a round is being played")
        self._check_time(moment)
        tournament.due = moment
        director.commit()

    def invite(self, tournament: Tournament, account: Account) -> None:
        """Let a player join, even if it is private or closed, or they were removed. A built-in player accepts."""
        self._director(tournament)
        if account.name in PLAYERS or tournament.plan.otb:
            self._service.enter(tournament, account)
        elif not tournament.has(account.name):
            known = tournament.entrants.get(account.name)
            self._service.set_status(tournament, account.name, "withdrawn" if known and known.number else "invited")
        self._note(tournament, "invite", account.name)

    def add(self, tournament: Tournament, account: Account) -> None:
        """Enter a player unasked. That could cost them rating, so it takes an administrator."""
        if account.name not in (self._name, *PLAYERS) and not self._hall.accounts.is_admin(self._name):
            raise HallError("not-allowed", "only an administrator can enter another player: invite them instead")
        self._director(tournament)
        self._service.enter(tournament, account)
        self._note(tournament, "add", account.name)

    def remove(self, tournament: Tournament, account: Account) -> None:
        """Withdraw a player, and keep them out until they are invited."""
        self._director(tournament)
        self._service.set_status(tournament, account.name, "removed")
        self._note(tournament, "remove", account.name)

    def _pairing(self, tournament: Tournament, number: int) -> tuple[Director, Pairing]:
        director = self._director(tournament, even_if_over=tournament.state == "finished")
        pairing = tournament.pairings.get(number)
        if not pairing or not pairing.second:
            raise HallError(
                "no-such-pairing",
                "tournament {id} has no game {number} that can be changed",
                id=tournament.id,
                number=number,
            )
        self._check_not_own(tournament, [pairing])
        return director, pairing

    def _check_not_own(self, tournament: Tournament, pairings: list[Pairing]) -> None:
        """Or an organiser could escape every rated loss."""
        playing = {table.id for table in self._hall.tables.of(self._name)}
        if tournament.plan.rated and any(pairing.match in playing for pairing in pairings):
            raise HallError("not-now", "you cannot call off a rated game of your own: finish it first")

    def correct(self, tournament: Tournament, number: int, result: str) -> None:
        """Set a pairing's result in the standings. The match's own result and the ratings stay as they were played."""
        director, pairing = self._pairing(tournament, number)
        results = [each for each in POINTS if each != "bye"]
        word = {each.lower(): each for each in results}.get(result.lower())
        if not word:
            raise HallError(
                "syntax",
                "a result is one of {choices}, not {result}",
                choices=", ".join(results),
                result=quoted(result),
            )
        director.correct(pairing, word)
        self._note(tournament, "correct", detail=f"#{number} {word}")

    def replay(self, tournament: Tournament, number: int) -> None:
        """Have a pairing played again now, unrated. This takes a finished tournament up again.

        Over the board, it takes the result away.
        """
        director, pairing = self._pairing(tournament, number)
        if tournament.plan.format == LADDER and (tournament.is_over or pairing.round < tournament.round):
            raise HallError("not-now", "in a ladder only a game of the present round can be replayed")
        if tournament.paused and self._name in (pairing.first, pairing.second):
            raise HallError("not-now", "resume the tournament before you play in it")
        director.replay(pairing)
        self._note(tournament, "replay", detail=f"#{number}")
