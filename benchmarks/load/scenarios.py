"""Loads of games in progress."""

import asyncio
import gc
import sys
import time
from pathlib import Path

import rogue
from rig import Player, Process, Tally, connect, hang_up, start_games, start_server

_BUSY_GAMES = 200


async def _measure(server, tally, seconds):
    """Moves per CPU second of the server, and per second."""
    await asyncio.sleep(3)
    gc.disable()  # this process's pauses would count as the server's
    tally.delays.clear()
    cpu, moves = server.cpu(), tally.moves
    await asyncio.sleep(seconds)
    gc.enable()
    return (tally.moves - moves) / (server.cpu() - cpu), (tally.moves - moves) / seconds


def _delays(tally):
    delays = sorted(tally.delays)
    return ", ".join(f"p{p} {1000 * delays[len(delays) * p // 100]:.1f} ms" for p in (50, 99))


class _Pinger(asyncio.Protocol):
    def __init__(self, tally):
        self.tally = tally

    def connection_made(self, transport):
        self.transport = transport
        self.data_received(b"move 1234.0 12 F5\n")

    def data_received(self, data):
        self.tally.moves += 1
        self.transport.write(data)


async def moves(folder, options):
    tally, loop = Tally(), asyncio.get_running_loop()
    with Process(Path(__file__).with_name("echo.py")) as echo:
        links = [
            await loop.create_connection(lambda: _Pinger(tally), "127.0.0.1", echo.port) for _ in range(_BUSY_GAMES)
        ]
        baseline, _ = await _measure(echo, tally, options.seconds / 3)
        hang_up(pinger for _, pinger in links)
    with start_server(folder) as server:
        players = await start_games(server, tally, _BUSY_GAMES)
        rate, per_second = await _measure(server, tally, options.seconds)
        hang_up(players)
    print(
        f"moves: {rate:,.0f} durable moves per server CPU second ({per_second:,.0f} a second); "
        f"the echo {baseline:,.0f} lines; 1/{baseline / rate:.1f} of the echo"
    )


async def crowd(folder, options):
    tally = Tally()
    with start_server(folder) as server:
        players = await start_games(server, tally, options.games, think=2)
        await asyncio.sleep(3)
        _, per_second = await _measure(server, tally, options.seconds)
        print(
            f"crowd: {options.games:,} games, {per_second:,.0f} moves a second, "
            f"{_delays(tally)}, {server.megabytes():.0f} MB"
        )
        hang_up(players)


async def watchers(folder, options):
    tally, famous = Tally(), Tally()
    with start_server(folder) as server:
        players = await start_games(server, tally, _BUSY_GAMES, think=0.5)
        await _measure(server, tally, options.seconds / 2)
        alone = _delays(tally)
        audience = await connect(server.port, [Player(Tally(), b"option state=on\nguest") for _ in range(1000)])
        stars = await start_games(server, famous, 1, think=(options.seconds / 2 + 4) / 55)
        while not stars[0].board:
            await asyncio.sleep(0.01)
        for watcher in audience:
            watcher.transport.write(b"watch %s\n" % stars[0].board)
        await _measure(server, tally, options.seconds / 2)
        print(f"watchers: {_BUSY_GAMES} other games, {alone}; beside a game with 1,000 watchers, {_delays(tally)}")
        hang_up(players + audience + stars)


async def one_rogue(folder, options):
    tally = Tally()
    # Everyone here comes from one address. All other limits are the defaults.
    limits = [f"--limit={name}=2000" for name in ("address-connections", "guests", "waiting-jobs")]
    with start_server(folder, limits) as server:
        players = await start_games(server, tally, _BUSY_GAMES, think=0.5)
        await _measure(server, tally, 3)
        print(f"rogue: {_BUSY_GAMES} games alone: {_delays(tally)}, {server.megabytes():.0f} MB")
        gc.disable()
        for name in options.act or rogue.ACTS:
            tally.delays.clear()
            arguments = [rogue.__file__, name, str(server.port), server.addresses["web"]]
            process = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdout=asyncio.subprocess.PIPE)
            said, _ = await process.communicate()
            if process.returncode:
                sys.exit(f"the act {name} failed")
            await asyncio.sleep(0.3)
            print(
                f"rogue: {name}: {_delays(tally)}, worst {1000 * max(tally.delays):.0f} ms, "
                f"{server.megabytes():.0f} MB; {said.decode().strip()}",
                flush=True,
            )
        gc.enable()
        hang_up(players)


async def restart(folder, options):
    tally = Tally()
    with start_server(folder) as server:
        players = await start_games(server, tally, options.games, think=2, clock=b"5s/move")
        await asyncio.sleep(options.seconds)
        server.kill()
    hang_up(players)
    tally, began = Tally(), time.perf_counter()
    with start_server(folder) as server:
        started = time.perf_counter()
        players = await connect(server.port, [Player(tally, b"resume " + each.token, think=2) for each in players])
        back = time.perf_counter()
        await asyncio.sleep(8)
        print(
            f"restart: up in {started - began:.1f} s; {len(players):,} players back in {back - started:.1f} s; "
            f"{sum(bool(each.board) for each in players):,} seated; {tally.timeouts // 2} games lost on time"
        )
        hang_up(players)
