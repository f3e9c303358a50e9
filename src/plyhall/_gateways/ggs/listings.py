"""`/os`: who is there, what is being played, ratings and past games."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from functools import partial
from statistics import fmean, pstdev
from typing import TYPE_CHECKING

from plyhall._errors import PlyhallError
from plyhall._games.othello import Othello
from plyhall._games.othello.board import BOARD_NUMBERS
from plyhall._gateways.ggs import settings
from plyhall._gateways.ggs.commands import Commands, cited, whole_number
from plyhall._gateways.ggs.figures import read_id, span
from plyhall._gateways.ggs.matches import signed
from plyhall._gateways.ggs.profile import Profile
from plyhall._hall import archive
from plyhall._hall.accounts import Account
from plyhall._hall.errors import HallError
from plyhall._hall.ratings import Standing
from plyhall._hall.scheduler import REPLAYS
from plyhall._numbers import parse_number
from plyhall._stats.glicko import Rating, after_match, graded

if TYPE_CHECKING:
    from plyhall._gateways.ggs.session import GgsSession

os_command = Commands()

_FAMILY = "othello:"
_POOL = re.compile(f"({'|'.join(map(str, BOARD_NUMBERS))})(r?a?|ar)")
_COLUMNS = "     Inactive       AScore    Win   Draw   Loss"
_HISTORY = 32
_PAGE = 16
_MOST_ROWS = 64


def _pool(word: str) -> str:
    if not _POOL.fullmatch(word.lower()):
        raise PlyhallError("rating type {word} unknown.", word=cited(word))
    return _FAMILY + word.lower().replace("ar", "ra")


async def _player(session: GgsSession, login: str) -> Account:
    """Logged in or not; by default the reader."""
    if not login:
        return session.account
    account = session.server.find(login, session) or await session.hall.accounts.find(login.removeprefix("~"))
    if account is None or not session.hall.visibility.sees(session.account.name, account.name):
        raise PlyhallError("user {login} not found.", login=cited(login))
    return account


def _date(moment: float) -> str:
    return time.strftime("%d %b %Y %H:%M:%S", time.gmtime(moment))


def _ids(session: GgsSession, name: str) -> str:
    return " ".join(f".{table.id}" for table in session.server.live(session, name))


@os_command("match")
def matches(session: GgsSession, _: str, text: str) -> None:
    server, words = session.server, set(text.split())
    names = {account.name for word in words if (account := server.find(word, session))}
    live = server.live(session)
    rows = []
    for table in live:
        if not words or f".{table.id}" in words or names.intersection(table.players):
            view = server.view(table, session)
            players = " ".join(f"{each.rating:4.0f} {each.login:<8}" for each in view.players)
            rows.append(f"{view.id:>4} {players} {view.game.ggs_type:>8}  {view.mode} {len(table.watchers)}")
    session.reply("/os", "\n".join([f"match {len(rows)}/{len(live)}", *rows]))


@os_command("who")
def who(session: GgsSession, _: str, text: str) -> None:
    server, me = session.server, session.account.name
    if not (found := re.fullmatch(r"(\S+)(\s+a)?(?:\s+(\S+)\s+(\S+))?", text)):
        raise PlyhallError("who <type> [a] [-pts +pts].")
    pool = _pool(found[1])
    least, most = (float(parse_number(word, "pts")) for word in (found[3] or "-9999", found[4] or "9999"))
    ratings = {name: server.ratings.rating(name, pool) for name in session.hall.present(me)}
    own, start = ratings[me], Rating()
    rows = []
    for name in sorted(ratings, key=lambda n: ratings[n].value - ratings[n].deviation * start.value / start.deviation):
        after = [after_match(own, ratings[name], score) for score in (1, 0.5, 0)]
        win, draw, loss = (each.value - own.value for each in after)
        is_free = server.is_free(name)
        if (is_free or found[2]) and least <= loss and win <= most:
            stakes = f" -> {win:+7.1f} {draw:+7.1f} {loss:+7.1f} @{after[0].deviation:5.1f}"
            ids = _ids(session, name)
            row = f"{server.login_of(name, session):<8} {'-+'[is_free]} {ratings[name].value:6.1f}"
            stakes = stakes if name != me else " " * len(stakes) if ids else ""
            rows.append(f"{row}@{ratings[name].deviation:5.1f}{stakes} {ids}")
    heading = f"who {len(ratings):5}      change:    win    draw    loss         match(es)"
    session.reply("/os", "\n".join([heading, *rows]))


def _figures(session: GgsSession, standing: Standing) -> str:
    moment = session.hall.timekeeper.wall()
    days, seconds = divmod(max(0, int(moment - standing.played)), 86_400)
    idle = f"{days}." * bool(days) + f"{seconds // 3600:02}:{span(seconds % 3600)}"
    return (
        f"{standing.rating:6.1f}@{standing.at(moment).deviation:5.1f}={idle:>13}+@{standing.deviation:5.1f}"
        f"{standing.margins / standing.games:+6.1f}{standing.wins:7}{standing.draws:7}{standing.losses:7}"
    )


def _leaderboard(session: GgsSession, title: str, pool: str, start: int, count: int, marked: str) -> None:
    ratings = session.server.ratings
    size = ratings.pools().get(pool, 0)
    values = [each.rating for _, each in ratings.top(pool, session.account.name, 0, size)] or [0.0]
    rows = (
        f"{rank:5} {session.server.login_of(each.name, session):<8} {_figures(session, each)}"
        + " <=" * (each.name == marked)
        for rank, each in ratings.top(pool, session.account.name, start, min(count, _MOST_ROWS))
    )
    session.reply("/os", "\n".join([f"{title}{fmean(values):6.1f}@{pstdev(values):5.1f} {_COLUMNS} {size}", *rows]))


@os_command("top")
def top(session: GgsSession, _: str, text: str) -> None:
    usage = "top <type> [[from] num]"
    word, *words = text.split() or [""]
    if not word or len(words) > 2:
        raise PlyhallError(usage)
    numbers = [whole_number(each, usage) for each in words] or [_PAGE]
    start = max(numbers[0] - 1, 0) if len(numbers) == 2 else 0
    _leaderboard(session, "top       ", _pool(word), start, numbers[-1], session.account.name)


@os_command("rank")
async def rank(session: GgsSession, _: str, text: str) -> None:
    word, *words = text.split() or [""]
    if not word or len(words) > 1:
        raise PlyhallError("rank <type> [login]")
    pool, name = _pool(word), (await _player(session, "".join(words))).name
    place = session.server.ratings.rank(name, pool)
    _leaderboard(session, "rank ", pool, max((place or 0) - 1 - _PAGE // 2, 0), _PAGE if place else 0, name)


@os_command("assess")
async def assess(session: GgsSession, _: str, text: str) -> None:
    words, server = text.split(), session.server
    table = session.hall.tables.in_progress(read_id(words[0])[0], session.account.name) if len(words) == 2 else None
    if table and server.is_live(table):
        pool, names = table.match.game.pool, list(table.players)
    elif len(words) in (3, 4):
        pool, names = _pool(words[0]), [(await _player(session, word)).name for word in ["", *words[1:-1]][-2:]]
    else:
        raise PlyhallError("assess <.id> | (<type> <login> [login]) <score>.")
    margin = float(parse_number(words[-1], "a score"))
    rows = [f"assess {pool.removeprefix(_FAMILY)} {signed(margin):>6} -> {graded(margin):.4f}"]
    for name, new in zip(names, server.ratings.assess(pool, names[0], names[1], margin), strict=True):
        old = server.ratings.rating(name, pool)
        rows.append(
            f"{server.login_of(name, session):<8} {old.value:7.2f}@{old.deviation:6.2f}  "
            f"{new.value - old.value:+7.2f} -> {new.value:7.2f}@{new.deviation:6.2f}"
        )
    session.reply("/os", "\n".join(rows))


def _standings(session: GgsSession, name: str) -> list[Standing]:
    return [each for each in session.server.ratings.of(name) if each.pool.startswith(_FAMILY)]


@os_command("finger")
async def finger(session: GgsSession, _: str, text: str) -> None:
    server, account = session.server, await _player(session, text)
    name, login = account.name, server.login_of(account.name, session)
    owner = server.sessions.get(name)
    profile = owner.profile if owner else Profile()
    requests = server.requests.shown_to(name) if owner is session else []
    sent = " ".join(f".{each.id}" for each in requests if each.asker == name)
    received = " ".join(f".{each.id}" for each in requests if each.opponent == name)
    is_shown = partial(session.hall.tables.in_progress, viewer=session.account.name)
    watched = " ".join(f".{id}" for id in sorted(owner.watching) if is_shown(id)) if owner else ""
    if owner is not session:  # a list may name anyone
        profile = replace(profile, notify=[], track=[], ignore=[])
    fields = {
        "login": login,
        "level": server.level(account),
        "open": profile.open,
        **{key: "-+"[getattr(profile, key)] for key in ("client", "trust", "rated")},
        "bell": "-r -p -w -n -ns -nn -nt -ni -nr -nw -ta -to -tp",
        "vt100": "-",
        "hear": "-+"[profile.hear],
        "play": _ids(session, name),
        f"stored ({'-+'[profile.stored]}) ": len(server.stored.of(name)),
        **{
            f"{key:<7}({'-+'[bool(getattr(profile, key))]}) ": " ".join(getattr(profile, key))
            for key in ("notify", "track", "ignore")
        },
        f"request({'-+'[profile.request]}) ": f"{sent} : {received}",
        f"watch  ({'-+'[profile.watch]}) ": watched,
        "accept": profile.aform,
        "decline": profile.dform,
    }
    rows = [
        f"finger {login}",
        *(f"{key:<7}: {value}" for key, value in fields.items()),
        f"Type  Rating@StDev {_COLUMNS}",
    ]
    rows += (f"{each.pool.removeprefix(_FAMILY):<5} {_figures(session, each)}" for each in _standings(session, name))
    session.reply("/os", "\n".join(rows))


@os_command("stored")
async def stored(session: GgsSession, command: str, text: str) -> None:
    if text in ("+", "-"):
        settings.switch(session, command, text)
        return
    server, name = session.server, (await _player(session, text)).name
    rows = []
    for table in filter(server.stored.__contains__, session.hall.tables.shown_to(session.account.name, name)):
        view = server.view(table, session)
        players = " ".join(f"{player.login:<8}" for player in view.players)
        rows.append(f"{view.id:<8} {_date(server.stored.since(table))} {players} {view.game.ggs_type}:l")
    session.reply("/os", "\n".join([f"stored {len(rows)} {server.login_of(name, session)}", *rows]))


def _played_type(stored: archive.StoredMatch) -> str:
    """With the komi after its `k`."""
    kind: str = stored.setup["game"].removeprefix(_FAMILY)
    komi = stored.replay().komi if "k" in kind else None
    return kind if komi is None else kind.replace("k", f"k{signed(float(komi))}")


@os_command("history")
async def history(session: GgsSession, _: str, text: str) -> None:
    server, name = session.server, (await _player(session, text)).name
    changes = [
        change
        for standing in _standings(session, name)
        for change in await server.ratings.history(name, standing.pool, session.account.name, _HISTORY)
    ]
    rows = []
    for change in sorted(changes, key=lambda change: (change.time, change.match))[-_HISTORY:]:
        if past := await session.hall.store.read(partial(archive.finished, id=change.match)):
            both = await server.ratings.changes_of(past.id)
            sides = [both[player] for player in past.setup["players"]]
            players = " ".join(f"{each.old_rating:4.0f} {server.login_of(each.name, session):<8}" for each in sides)
            kind = await session.hall.scheduler.run(REPLAYS, _played_type, past)
            rows.append(f"{f'.{past.id}':<8} {_date(change.time)} {players} {sides[0].result + 0.0:+6.1f} {kind}")
    session.reply("/os", "\n".join([f"history {len(rows)} {server.login_of(name, session)}", *rows]))


@os_command("look")
async def look(session: GgsSession, _: str, text: str) -> None:
    server, missing = session.server, PlyhallError("no archived match {text} found.", text=cited(text))
    try:
        table = await session.hall.tables.find(read_id(text)[0], session.account.name)
    except HallError:
        raise missing from None
    if not isinstance(table.match.game, Othello):
        raise missing
    changes = await server.ratings.changes_of(table.id)
    view = server.view(table, session, [changes[name].old_rating for name in table.players if changes])
    list(view.hear(table.seen_by(None), compact=True))
    moment = next((each.time for each in changes.values()), server.stored.since(table))
    records = "".join(line for board in view.boards.values() for line in board.ggf(moment))
    session.reply("/os", f"look\n{len(view.boards)} {records}")
