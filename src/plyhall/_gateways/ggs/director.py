"""`/td`, the tournament director, as a front to the hall's Othello tournaments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello
from plyhall._gateways.ggs.commands import Commands, Rebuff, whole_number
from plyhall._gateways.ggs.figures import clock_setting, span
from plyhall._gateways.ggs.seeking import read_type
from plyhall._hall.errors import HallError
from plyhall._hall.tournaments.model import ROUND_ROBIN, SWISS, Pairing, Plan, Tournament
from plyhall._hall.tournaments.organiser import Organiser
from plyhall._hall.tournaments.standings import Row
from plyhall._referee import parse_clock

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

td_command = Commands()

# The numbers are GGS's. What it has no number for gets 0.
_ERRORS = {
    2: "can't issue command before tournament starts",
    4: "player is not in the tournament",
    5: "format new s|r <service> <match type> <clock> <# rounds> <minutes to start>",
    8: "command restricted to tournament director",
    10: "missing login",
    11: "you need to be registered",
    14: "no tournaments have been scheduled",
    15: "need tournament id",
    16: "tournament id does not exist",
    17: "need round id",
    18: "round does not exist",
    20: "need number of minutes",
    22: "you are already in the tournament",
    29: "tournament is closed",
}
_HALL_ERRORS = {"no-such-tournament": 16, "not-playing": 4, "unrated": 11, "closed": 29}
_LONG_FORMS = {"j": "join", "t": "tourneys", "f": "finger", "r": "rankings"}
_CONTROLS = {"open": "open", "close": "close", "stop": "pause", "unstop": "resume", "cancel": "cancel"}
_HELP = """help
[t]ourneys, [j]oin <id> [key], withdraw <id>, [f]inger <id>, [r]ankings <id>
st <id>, sr <id> <round>, sp <id> <login>: the games of a tournament, a round or a player
new s|r /os <type> <clock> <rounds> <minutes to start>
delay <id> <minutes>, open|close|stop|unstop|cancel <id>, ban|unban <id> <login>"""


def _failure(number: int) -> HallError:
    return HallError(str(number), _ERRORS[number])


@contextmanager
def _answering(command: str) -> Iterator[str]:
    """Gives the command's full name, and puts errors in the director's form."""
    command = _LONG_FORMS.get(command, command)
    try:
        yield command
    except PlyhallError as error:
        code = error.code if isinstance(error, HallError) else ""
        number = int(code) if code.isdigit() else _HALL_ERRORS.get(code, 0)
        raise Rebuff(
            "ERR {number}: {command}: {get}", number=number, command=command, get=_ERRORS.get(number, error)
        ) from None


def _number(words: list[str], at: int, missing: int) -> int:
    try:
        return whole_number("".join(words[at : at + 1]), "")
    except PlyhallError:
        raise _failure(missing) from None


async def _find(session: GgsSession, words: list[str], key: str = "") -> Tournament:
    tournament = await session.hall.tournaments.find(_number(words, 0, 15), session.account.name, key)
    if tournament.plan.otb or not isinstance(tournament.plan.game, Othello):
        raise _failure(16)
    return tournament


def _type(tournament: Tournament) -> str:
    return tournament.plan.game.name.removeprefix("othello:")


def _state(session: GgsSession, tournament: Tournament) -> str:
    if tournament.is_over:
        return f"tournament has {'finished' if tournament.state == 'finished' else 'been cancelled'}"
    if tournament.paused:
        return "stopped"
    if tournament.undecided():
        return f"round {tournament.round} is being played"
    if tournament.due is None:
        return "waiting for the director"
    return (
        f"round {tournament.round + 1} begins in {span(max(0, round(tournament.due - session.hall.timekeeper.wall())))}"
    )


@td_command("help", "?")
def show_help(session: GgsSession, _: str, text: str) -> None:
    session.reply("/td", _HELP)


@td_command("tourneys", "t")
async def tourneys(session: GgsSession, command: str, text: str) -> None:
    service, me = session.hall.tournaments, session.account.name
    with _answering(command) as command:
        past = await service.past(me)
        found = [each for each in (*service.live(me), *past) if isinstance(each.plan.game, Othello)]
        if not found:
            raise _failure(14)
    rows = [f"{command}: {len(found)}", f"   id director  game #pl   round start {'clock':>17} {'type':>10}"]
    for each in sorted(found, key=lambda each: each.id):
        wait = "  ---" if each.due is None else span(max(0, round(each.due - session.hall.timekeeper.wall())))
        start = " done" if each.is_over else " now " if each.round else wait
        rows.append(
            f"{each.id:5} {session.server.login_of(each.organiser, session):>8}   /os {len(each.active):3} "
            f"{each.round:3}/{each.rounds or 0:3} {start} {clock_setting(each.plan.clock):>17} {_type(each):>10}"
        )
    session.reply("/td", "\n".join(rows))


@td_command("join", "j", "withdraw")
async def join(session: GgsSession, command: str, text: str) -> None:
    service, words, name = session.hall.tournaments, text.split(), session.account.name
    with _answering(command) as command:
        tournament = await _find(session, words, "".join(words[1:2]))
        if tournament.has(name) == (command == "join"):
            raise _failure(22 if command == "join" else 4)
        if command == "join":
            service.join(tournament, session.account)
        else:
            service.withdraw(tournament, name)
    deed = "joins" if command == "join" else "withdrawn from"
    session.reply("/td", f"{command}: {session.login} {deed} tournament {tournament.id}")


@td_command("finger", "f")
async def finger(session: GgsSession, command: str, text: str) -> None:
    with _answering(command) as command:
        tournament = await _find(session, text.split())
    plan = tournament.plan
    fields = {
        "id": tournament.id,
        "joining": "closed" if tournament.closed else "open",
        "director": session.server.login_of(tournament.organiser, session),
        "service": "/os",
        "rounds": f"{tournament.round}/{tournament.rounds or 0}",
        "style": plan.format.replace("-", " "),
        "clock": clock_setting(plan.clock),
        "type": _type(tournament),
        "breaks": span(plan.rest),
        "players": " ".join(
            [str(len(tournament.active)), *(session.server.login_of(n, session) for n in tournament.active)]
        ),
    }
    rows = (f"{key:<9}: {value}" for key, value in fields.items())
    session.reply("/td", "\n".join([f"{command}: {tournament.id}", *rows, _state(session, tournament)]))


def _break_fraction(row: Row, rows: dict[str, Row], stake: int) -> float:
    """GGS's tie-break: the mean, over the games, of the opponent's share of wins and the game's share of discs."""

    def share(name: str) -> float:
        return (rows[name].wins + rows[name].draws / 2) / max(rows[name].games, 1)

    played = [side for side in row.sides if side.played]
    return sum(share(side.opponent or "") + (side.margin / stake + 1) / 2 for side in played) / 2 / max(len(played), 1)


@td_command("rankings", "r")
async def rankings(session: GgsSession, command: str, text: str) -> None:
    with _answering(command) as command:
        tournament = await _find(session, text.split())
    rows = {row.name: row for row in await session.hall.tournaments.standings(tournament)}
    lines = [f"{command}: tournament {tournament.id}"]
    for name, row in rows.items():
        # Byes and forfeits count as wins and losses, as on GGS.
        wins = round(row.points - row.draws / 2)
        losses = max(len(row.sides), row.games) - wins - row.draws
        mean = row.margin / max(wins + row.draws + losses, 1) + 0.0
        fraction = _break_fraction(row, rows, tournament.plan.game.stake or 1)
        login = session.server.login_of(name, session)
        lines.append(
            f"{row.points:4.1f} ({wins:2} {row.draws:2} {losses:2}) {{ {mean:6.2f} }} {login:>8} [{fraction:.4f}]"
        )
    session.reply("/td", "\n".join(lines))


def _schedule(session: GgsSession, pairings: Iterable[Pairing]) -> Iterator[str]:
    for each in pairings:
        first, second = (session.server.login_of(name or "", session) for name in (each.first, each.second))
        if each.second is None:
            tail = "rests"
        elif each.result is None:
            tail = f"{second:>8} playing .{each.match}"
        else:
            is_played = each.result in ("1-0", "0-1", "draw") and not each.corrected
            tail = f"{second:>8} " + (f"{each.margin + 0.0:+7.1f}" if is_played else f"{each.result:>7}")
        yield f"{f'{each.round}.{each.number}':>5} {first:>8} {tail}"


@td_command("st", "sr", "sp")
async def schedule(session: GgsSession, command: str, text: str) -> None:
    words = text.split()
    with _answering(command):
        tournament = await _find(session, words)
        pairings, subject = list(tournament.pairings.values()), ""
        if not tournament.round:
            raise _failure(2)
        if command == "sr":
            number = _number(words, 1, 17)
            if not (pairings := tournament.of_round(number)):
                raise _failure(18)
            subject = f"round {number} in "
        elif command == "sp":
            account = session.server.find("".join(words[1:2]), session)
            wanted = (account.name if account else "".join(words[1:2])).lower()
            if not (name := next((each for each in tournament.entrants if each.lower() == wanted), None)):
                raise _failure(4 if wanted else 10)
            pairings = [each for each in pairings if name in (each.first, each.second)]
            subject = f"player {session.server.login_of(name, session)} in "
    heading = f"{command}: schedule for {subject}tournament {tournament.id}:"
    session.reply("/td", "\n".join([heading, *_schedule(session, pairings)]))


@td_command("new")
def create(session: GgsSession, command: str, text: str) -> None:
    words = text.split()
    with _answering(command):
        if len(words) != 6 or words[0] not in ("s", "r") or words[1] != "/os":
            raise _failure(5)
        if session.account.is_guest:
            raise _failure(11)
        rounds, minutes = _number(words, 4, 5), _number(words, 5, 5)
        format = SWISS if words[0] == "s" else ROUND_ROBIN
        # A round robin lasts until each pair has met once, however many rounds that takes.
        plan = Plan(format, read_type(words[2]), parse_clock(words[3]), "", True, rounds if format == SWISS else None)
        tournament = Organiser(session.hall.tournaments, session.account).create(
            plan, starts=session.hall.timekeeper.wall() + 60 * minutes
        )
    session.reply("/td", f"{command}: tournament {tournament.id} created")


@td_command(*_CONTROLS, "delay", "ban", "unban")
async def direct(session: GgsSession, command: str, text: str) -> None:
    organiser, words = Organiser(session.hall.tournaments, session.account), text.split()
    with _answering(command):
        if command in ("ban", "unban") and len(words) < 2:
            raise _failure(10)
        account = (
            await session.hall.find_player(words[1], session.account.name) if command in ("ban", "unban") else None
        )
        tournament = await _find(session, words)
        if not session.hall.tournaments.may_run(tournament, session.account.name):
            raise _failure(8)
        if account:
            (organiser.remove if command == "ban" else organiser.invite)(tournament, account)
        elif command == "delay":
            organiser.schedule(
                tournament, max(tournament.due or 0, session.hall.timekeeper.wall()) + 60 * _number(words, 1, 20)
            )
        else:
            organiser.control(tournament, _CONTROLS[command])
    session.reply("/td", f"{command}: tournament {tournament.id}: {_state(session, tournament)}")
