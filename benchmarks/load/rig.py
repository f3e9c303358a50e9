"""Server processes, and players that cost the measuring process as little as can be."""

import asyncio
import random
import subprocess
import sys
import time
from functools import cache

import psutil

import plyhall


class Process:
    def __init__(self, *arguments):
        self._process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True)
        self.addresses = {}
        while "line" not in self.addresses:
            name, address = self._process.stdout.readline().split()
            self.addresses[name] = address
        self.port = int(self.addresses["line"].rpartition(":")[2])
        self._usage = psutil.Process(self._process.pid)

    def cpu(self):
        return sum(self._usage.cpu_times()[:2])

    def megabytes(self):
        return sum(each.memory_info().rss for each in [self._usage, *self._usage.children()]) / 1e6

    def __enter__(self):
        return self

    def kill(self):
        self._process.kill()

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()


def start_server(folder, limits=("--no-rate-limits",)):
    ports = [f"--{name}-port=0" for name in ("http", "line", "ggs")]
    return Process("-m", "plyhall", "serve", f"--data={folder}", *limits, *ports)


@cache
def script(number):
    """The moves of a random 8x8 game."""
    rng, position, moves = random.Random(number), plyhall.parse_game("8").start(), []
    while not position.outcome:
        moves.append(rng.choice(position.legal_moves()))
        position = position.play(moves[-1])
    return [str(move).encode() for move in moves]


SCRIPTS = 100


class Tally:
    def __init__(self):
        self.moves = 0  # acknowledged
        self.timeouts = 0
        self.delays = []  # from sending a move to the opponent's turn
        self.sent = {}


class Player(asyncio.Protocol):
    """Plays its match's script. One with an opponent asks for game after game."""

    def __init__(self, tally, greeting, think=0.0):
        self.tally, self.greeting, self.think = tally, greeting, think
        self.ask = None
        self.welcomed = asyncio.get_running_loop().create_future()
        self.board = None
        self._partial = b""

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self.greeting + b"\n")

    def challenge(self, other, clock=b"10m"):
        self.ask = b"ask 8b clock=%s to=%s\n" % (clock, other.name)
        self.transport.write(self.ask)

    def _move(self, board, ply):
        if not self.transport.is_closing():
            self.tally.sent[board] = time.perf_counter()
            self.transport.write(b"move %s %s %s\n" % (board, ply, script(int(board[:-2]) % SCRIPTS)[int(ply)]))

    def data_received(self, data):
        *lines, self._partial = (self._partial + data).split(b"\n")
        for line in lines:
            verb, *words = line.split(b" ", 3)
            if verb == b"turn":
                self._turn(*words[:2])
            elif verb == b"moved":
                self.tally.moves += self.ask is not None
            elif verb == b"start":
                self.board = words[0]
            elif verb == b"end":
                self.tally.sent.pop(words[0], None)
                self.tally.timeouts += line.endswith(b"timeout")
            elif verb == b"result" and self.ask:
                self.transport.write(self.ask)
            elif verb == b"offer" and not self.ask:
                self.transport.write(b"accept %s\n" % words[0])
            elif verb == b"welcome":
                self.name, self.token = words[0], words[1].removeprefix(b"token=")
                self.welcomed.set_result(None)
            elif verb in (b"error", b"refused"):
                sys.exit(f"the server said: {line}")

    def _turn(self, board, ply):
        if sent := self.tally.sent.pop(board, None):
            self.tally.delays.append(time.perf_counter() - sent)
        if self.think:
            # The first wait is random, so that the games do not all move together.
            wait = self.think if sent else random.uniform(0, self.think)
            asyncio.get_running_loop().call_later(wait, self._move, board, ply)
        else:
            self._move(board, ply)


async def connect(port, players):
    loop = asyncio.get_running_loop()

    async def enter(player):
        await loop.create_connection(lambda: player, "127.0.0.1", port)
        await player.welcomed

    await asyncio.wait_for(asyncio.gather(*map(enter, players)), 300)
    return players


async def start_games(server, tally, games, think=0.0, clock=b"10m"):
    for number in range(SCRIPTS):
        script(number)
    players = await connect(server.port, [Player(tally, b"guest", think) for _ in range(2 * games)])
    for asker, other in zip(players[::2], players[1::2], strict=True):
        asker.challenge(other, clock)
    return players


def hang_up(players):
    for player in players:
        player.transport.abort()
