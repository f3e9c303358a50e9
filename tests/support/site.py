"""A hall and its website in the test's own process, on a clock that the test can put forward."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import httpx

from plyhall._hall.hall import open_hall
from plyhall._hall.limits import Limits
from plyhall._hall.timekeeping import Timekeeper
from plyhall._web.app import create_app
from support.server import fields

HOUR, DAY = 3600, 86_400


class Time(Timekeeper):
    def __init__(self):
        super().__init__()
        self.seconds = 0

    def now(self):
        return self.seconds * 1000

    def wall(self):
        return 1_800_000_000 + self.seconds  # in January 2027


class Player:
    """One connection of the line protocol, and a browser with the same login."""

    address, is_behind = "127.0.0.1", False

    def __init__(self, site):
        self.heard, self._unread = [], asyncio.Queue()
        self.web = site.browser()
        self.session = site.app.state.line.open(self)

    def send(self, text):
        for line in text.splitlines():
            self._unread.put_nowait(line)

    def hold(self, held):
        pass

    def close(self):
        pass

    def leave(self):
        self.session.disconnected()

    async def do(self, *lines):
        """All that the server has said, up to its answers to these."""
        self.session.receive("".join(f"{line}\n" for line in (*lines, "ping done")).encode())
        self.heard = []
        while (line := await asyncio.wait_for(self._unread.get(), 60)) != "pong done":
            self.heard.append(line)
        return self.heard

    async def get(self, verb, *lines):
        """The last line with this verb among those."""
        found = [line for line in await self.do(*lines) if line.split()[0] == verb]
        assert found, self.heard
        return found[-1]

    async def details(self, match):
        return (await self.web.get(f"/matches/{match}/details")).json()


class Site:
    def __init__(self, hall, time):
        self.hall, self.time, self.app = hall, time, create_app(hall)

    def browser(self):
        return httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url="http://test", follow_redirects=True)

    async def enter(self, name=None, token=None):
        """By a token, or else as a new member or guest."""
        if name:
            await self.hall.accounts.add([(name, "no password")])
            token = self.hall.accounts.issue_token(await self.hall.accounts.find(name))
        player = Player(self)
        welcome = await player.get("welcome", f"resume {token}" if token else "guest")
        player.name, player.token = welcome.split()[1], fields(welcome)["token"]
        player.web.cookies["plyhall-session"] = player.token
        return player

    async def start(self, ask, first, *others):
        """A match in which the asker has the first seat, unless bids decide. Returns its id."""
        seat = "" if ask.split()[0].endswith("k") else "seat=1"
        offer = await first.get("offer", f"ask {ask} {seat} to={','.join(each.name for each in others)}")
        for each in others:
            await each.do(f"accept {offer.split()[1]}")
        return (await first.get("start")).split()[1].partition(".")[0]

    async def wait(self, seconds):
        """Let time pass, and do all that falls due in it."""
        hall = self.hall
        await hall.store.settled()
        await asyncio.sleep(0.01)
        self.time.seconds += seconds
        for chore in (hall.lobby.expire, hall.vacations.end_the_over, hall.tables.end_long_pauses):
            chore()
        for table in hall.tables:
            table.publish(table.match.check_flags(self.time.now()))
        await hall.reminders.send_the_due()
        await hall.store.settled()


@asynccontextmanager
async def open_site(folder, time=None, url=None, limits=()):
    time = time or Time()
    async with open_hall(folder, Random(1), url=url, timekeeper=time, limits=Limits(limits)) as hall:
        yield Site(hall, time)


async def play(match, players, moves, ply=0):
    """The players take turns, in this order."""
    for number, move in enumerate(moves.split()):
        await players[number % len(players)].get("moved", f"move {match}.0 {ply + number} {move}")
