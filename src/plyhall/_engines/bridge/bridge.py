"""The connection: logging in again after any break, answering offers, seeking, and passing on each match's news."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count, cycle

from plyhall._client import Client, connect
from plyhall._engines.bridge.keeper import Keeper
from plyhall._engines.bridge.match import RemoteMatch, Team
from plyhall._engines.bridge.no_shows import NoShows
from plyhall._engines.bridge.preferences import Preferences, terms_of
from plyhall._engines.drivers import driver_for
from plyhall._engines.drivers.line import LineDriver
from plyhall._engines.faults import Fault, Unsupported
from plyhall._engines.logs import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Terms
from plyhall._engines.spec import EngineSpec
from plyhall._errors import PlyhallError
from plyhall._protocol import ProtocolError
from plyhall._protocol.lines import as_text
from plyhall._protocol.messages import Error, Finished, Message, Offer, OfMatch, Pong, Start, Withdrawn

_PASSING_ERRORS = ("limit", "unavailable")
_QUIET_SECONDS = 20
_LONGEST_PAUSE = 2.0
_SEEK_PAUSE = 10


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Bridge:
    def __init__(
        self,
        address: str,
        token: str,
        spec: EngineSpec,
        patience: Patience,
        preferences: Preferences,
        keeper: Keeper | None = None,
    ) -> None:
        self._address, self._token, self._spec, self._patience, self._preferences = (
            address,
            token,
            spec,
            patience,
            preferences,
        )
        self._keeper = keeper
        self._no_shows = NoShows(preferences.first_move_seconds)
        self._client: Client | None = None
        self._engines: list[ProcessSession] = []
        self._spare: list[Team] = []
        self._matches: dict[str, RemoteMatch] = {}
        self._offers: dict[str, Offer] = {}
        self._seeks = cycle(preferences.seeks)
        self._seek: str | None = None  # the id of our open offer
        self._seek_after = 0.0
        self._played = 0
        self._pings = count()
        self._pongs: dict[str, asyncio.Event] = {}
        self._news = asyncio.Event()

    async def run(self, insecure: bool = False) -> None:
        """Until enough matches are played. A first connection that fails is an error; later ones are tried for ever."""
        pause, has_entered = 0.0, False
        try:
            while not self._has_enough:
                try:
                    async with connect(self._address, insecure=insecure) as client:
                        async with asyncio.timeout(60):
                            await self._log_in(client)
                        if not has_entered:
                            await self._try_engine(client.name)
                        if self._preferences.tournament is not None:
                            await self._join(client, is_vital=not has_entered)
                        pause, has_entered = 0.0, True
                        _say(f"Logged in to {self._address} as {client.name}.")
                        await self._stay(client)
                except (OSError, ProtocolError) as error:
                    if not has_entered or (isinstance(error, ProtocolError) and error.code not in _PASSING_ERRORS):
                        raise PlyhallError(
                            "{address}: {error}", address=self._address, error=as_text(str(error)) or "no answer"
                        ) from None
                    if not pause:
                        _say(f"The connection is lost ({as_text(str(error)) or 'no answer'}); trying again.")
                    pause = min(2 * pause + 0.1, _LONGEST_PAUSE)
                    await asyncio.sleep(pause)
        finally:
            await self._close()

    @property
    def _has_enough(self) -> bool:
        return self._preferences.matches is not None and self._played >= self._preferences.matches and not self._matches

    async def _log_in(self, client: Client) -> None:
        if issubclass(driver_for(self._spec.protocol), LineDriver):
            await client._request("option legal=on state=on")
        await client.resume(self._token)
        with suppress(ProtocolError):  # guests have no mark
            await client._request("bot on")

    async def _join(self, client: Client, is_vital: bool) -> None:
        try:
            await client._request(f"join {self._preferences.tournament}")
        except ProtocolError as error:
            if is_vital:
                raise
            _say(f"The server says: {as_text(str(error))}")

    async def _try_engine(self, name: str) -> None:
        self._spec = replace(self._spec, name=name)
        self._spare.append(self._team())
        try:
            await asyncio.to_thread(self._spare[0][0].start)
        except Unsupported as error:
            raise PlyhallError("the engine cannot be used: {error}", error=error) from None
        except Fault as fault:
            raise PlyhallError("\n    ".join([f"the engine {fault.text}", *fault.last_lines])) from None
        for seek in self._preferences.seeks:
            if reason := await self._inability(terms_of(seek.terms, self._spec.depth, self._spec.nodes)):
                raise PlyhallError("the engine cannot play {name}: {reason}", name=seek.terms.name, reason=reason)

    def _session(self) -> ProcessSession:
        transcript = self._keeper.transcript(self._spec.name) if self._keeper else Transcript()
        return ProcessSession(self._spec, self._patience, transcript)

    def _team(self) -> Team:
        if self._spare:
            return self._spare.pop()
        first = self._session()
        team = (first, first if first.follows_match else self._session())
        self._engines += dict.fromkeys(team)
        return team

    async def _inability(self, terms: Terms) -> str | None:
        """Setting the game up is the test, and has the engine running before any clock is."""
        team = self._team()

        def attempt() -> str | None:
            try:
                for engine in team[: 1 + terms.start.game.synchro]:
                    engine.begin(terms)
            except Fault as fault:
                return f"it {fault.text}"
            except PlyhallError as error:
                return str(error)
            finally:
                self._spare.append(team)
            return None

        return await asyncio.to_thread(attempt)

    async def _close(self) -> None:
        busy = {engine for engine in self._engines if not any(engine in team for team in self._spare)}
        for match in self._matches.values():
            match.messages.put(None)
        for engine in busy:
            engine.kill()
        if busy:
            await asyncio.sleep(0.3)  # for their threads to let go of them
        await asyncio.gather(*(asyncio.to_thread(engine.close, engine not in busy) for engine in self._engines))
        if self._keeper:
            self._keeper.close()

    # One connection

    async def _stay(self, client: Client) -> None:
        self._client, self._seek = client, None
        self._offers.clear()
        self._unconfirmed = set(self._matches)
        tasks = [asyncio.create_task(self._listen(client)), asyncio.create_task(self._arrange())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            self._client = None
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _send(self, line: str) -> None:
        """What is sent while the connection is down is asked for again once it is back."""
        if self._client and not self._client._writer.is_closing():
            self._client._writer.write(line.encode() + b"\n")

    async def _command(self, line: str) -> None:
        """Returns once the answer has been taken in."""
        mark = f"bridge-{next(self._pings)}"
        self._pongs[mark] = answered = asyncio.Event()
        self._send(f"{line}\nping {mark}")
        try:
            await answered.wait()
        finally:
            del self._pongs[mark]

    async def _listen(self, client: Client) -> None:
        is_quiet = False
        while not self._has_enough:
            try:
                async with asyncio.timeout(_QUIET_SECONDS * (3 if is_quiet else 1)):
                    message = client._unread.popleft() if client._unread else await client._read()
            except TimeoutError:
                if is_quiet:
                    raise
                is_quiet = True
                self._send("ping")
            else:
                is_quiet = False
                self._take(message, client.name)

    def _take(self, message: Message, name: str) -> None:
        if isinstance(message, OfMatch):
            self._pass_on(message, name)
        elif isinstance(message, Offer):
            if message.asker != name:
                self._offers[message.id] = message
            elif not message.by_link:
                self._seek = message.id
            self._news.set()
        elif isinstance(message, Withdrawn):
            self._offers.pop(message.id, None)
            if message.id == self._seek:
                self._seek = None
                self._news.set()
        elif isinstance(message, Pong) and message.mark in self._pongs:
            self._pongs[message.mark].set()
        elif isinstance(message, Error) and message.code != "no-such-offer":  # someone else was quicker
            _say(f"The server says: {as_text(message.line.text)}")

    def _pass_on(self, message: OfMatch, name: str) -> None:
        id = message.match
        if isinstance(message, Start) and name in message.players:
            self._unconfirmed.discard(id)
            if id not in self._matches:
                _say(as_text(f"Match {id}: {message.terms.name}, {' against '.join(message.players)}"))
                self._matches[id] = RemoteMatch(id, name, self._team(), self._from_any_thread(self._send), _say)
                self._matches[id].start(self._spare.append)
                self._seek_after = 0
                self._news.set()
        if match := self._matches.get(id):
            match.messages.put(message)
            self._no_shows.follow(message, name, asyncio.get_running_loop().time())
            self._keep(message)
            if isinstance(message, Finished):
                print(as_text(str(message.line)), flush=True)
                self._forget(id)

    def _keep(self, message: OfMatch) -> None:
        if self._keeper:
            try:
                self._keeper.follow(message)
            except (OSError, PlyhallError) as error:
                self._keeper.forget(message.match)
                _say(as_text(f"Match {message.match} cannot be saved: {error}"))

    @staticmethod
    def _from_any_thread(send: Callable[[str], None]) -> Callable[[str], None]:
        loop = asyncio.get_running_loop()

        def call(line: str) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(send, line)

        return call

    def _forget(self, id: str) -> None:
        self._matches.pop(id).messages.put(None)
        self._no_shows.forget(id)
        if self._keeper:
            self._keeper.forget(id)
        self._played += 1
        self._news.set()

    # Finding games

    @property
    def _room(self) -> int:
        preferences = self._preferences
        most = (
            preferences.at_once
            if preferences.matches is None
            else min(preferences.at_once, preferences.matches - self._played)
        )
        return most - len(self._matches)

    async def _arrange(self) -> None:
        await self._command("")
        for id in self._unconfirmed:
            _say(f"Match {id} ended while the connection was down.")
            self._forget(id)
        loop, known = asyncio.get_running_loop(), set(self._matches)
        while not self._has_enough:
            self._news.clear()
            # The server does not say which offer a match came from, so any new match ends the seek.
            if self._seek and self._matches.keys() - known:
                await self._drop_seek()
            known = set(self._matches)
            for id in self._no_shows.take_overdue(loop.time()):
                _say(f"Match {id}: the opponent has not moved, so it is called off if the server allows.")
                self._send(f"abort {id}.0")
            for id in list(self._offers):
                await self._consider(id)
            if self._preferences.seeks and not self._seek and self._room > 0 and loop.time() >= self._seek_after:
                self._seek_after = loop.time() + _SEEK_PAUSE  # unless a match comes of it
                await self._command(next(self._seeks).line)
            # Not wait_for, which in Python 3.11 can swallow a cancellation.
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._news.wait()

    async def _drop_seek(self) -> None:
        seek, self._seek = self._seek, None
        if seek:
            await self._command(f"cancel {seek}")

    async def _consider(self, id: str) -> None:
        if (offer := self._offers.get(id)) is None:
            return
        is_for_us = self._spec.name in offer.invited
        if not is_for_us and (self._room <= 0 or not self._preferences.takes_open):
            return
        try:
            terms = terms_of(offer.terms, self._spec.depth, self._spec.nodes)
            reason = self._preferences.objection(offer)
            if not reason and self._room > 0:
                reason = await self._inability(terms)
        except PlyhallError as error:
            reason = str(error)
        if not reason and self._room == 1:
            self._seek_after = 0
            await self._drop_seek()
        if not reason and self._room <= 0:
            reason = "enough games are being played"
        if self._offers.pop(id, None) and (is_for_us or not reason):
            if reason:
                _say(as_text(f"Declined {offer.terms.name} from {offer.asker}: {reason}"))
            await self._command(f"{'decline' if reason else 'accept'} {id}")
