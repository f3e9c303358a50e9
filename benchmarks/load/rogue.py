"""One user who asks for the costliest things that the default limits allow. Each act runs in a process of its own."""

import gzip
import socket
import sys
import tarfile
import time
import urllib.error
import urllib.request
from random import Random

import plyhall

ACTS = {}


def act(function):
    ACTS[function.__name__] = function
    return function


class Peer:
    def __init__(self, greeting="guest"):
        self._socket = socket.create_connection(("127.0.0.1", PORT), timeout=120)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile(encoding="utf-8")
        _, self.name, token = self.ask(greeting, "welcome").split()
        self.token = token.removeprefix("token=")

    def send(self, line):
        self._socket.sendall(line.encode() + b"\n")

    def expect(self, *starts):
        for line in self._lines:
            if line.startswith(starts):
                return line
            if line.startswith(("error", "refused")):
                sys.exit(f"the server said: {line}")
        sys.exit("the server hung up")

    def ask(self, line, *starts):
        self.send(line)
        return self.expect(*starts)


def fetch(path, data=None):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(WEB + path, data) as reply:
            return reply.read()
    except urllib.error.HTTPError as error:
        sys.exit(f"{path}: status {error.code}")


def timed(job, *arguments):
    began = time.perf_counter()
    job(*arguments)
    return f"{time.perf_counter() - began:.2f} s"


def random_game(name, plies):
    """Moves that leave the game unfinished."""
    rng, position, moves = Random(1), plyhall.parse_game(name).start(), []
    for _ in range(10 * plies):
        move = rng.choice(position.legal_moves())
        if len(moves) < plies and not (after := position.play(move)).outcome:
            moves.append((position.to_move, str(move)))
            position = after
        elif len(moves) == plies:
            break
    return moves


def play(name, moves):
    """The match's id and its players, by seat."""
    asker, other = peers = [Peer(), Peer()]
    offer = asker.ask(f"ask {name} clock=1h to={other.name}", "offer").split()[1]
    _, board, _, players, *_ = other.ask(f"accept {offer}", "start").split()
    peers.sort(key=lambda peer: not players.startswith(f"players={peer.name},"))
    for ply, (seat, move) in enumerate(moves):
        peers[seat].ask(f"move {board} {ply} {move}", f"moved {board} {ply} ")
    return board.partition(".")[0], peers


def undo_often(name, moves):
    match, (first, second) = play(name, moves)
    for _ in range(20):
        first.ask(f"undo {match}", f"proposed {match}.0 undo by={first.name}")
        second.ask(f"undo {match}", f"proposed {match}.0 undo by={second.name}")
    first.ask(f"resign {match}", "result")
    return match


@act
def undo():
    cells = [f"{column}{row}" for column in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" for row in range(1, 31)]
    match = undo_often("free:30x30", [(ply % 2, cells[ply % len(cells)]) for ply in range(4000)])
    Peer().ask(f"watch {match}", "result")
    undo_often("kropki:39x32:russian", random_game("kropki:39x32:russian", 733))
    return "20 undos each after 4,000 moves on free:30x30 and 733 of Kropki"


@act
def replays():
    match, (first, _) = play("kropki:52:russian", random_game("kropki:52:russian", 2000))
    live = timed(fetch, f"matches/{match}/frames")
    first.ask(f"resign {match}", "result")
    finished, again = (timed(fetch, f"matches/{match}/frames") for _ in range(2))
    upload = timed(fetch, "view/frames", fetch(f"api/matches/{match}.sgf"))
    return f"2,000 moves of 52x52 Kropki: live in {live}, finished in {finished}, again in {again}, sent in {upload}"


def tournament(form, players, rounds):
    """Each game is resigned at once."""
    organiser = Peer(f"register {form.split()[0]} secret")
    id = organiser.ask(f"tournament new {form} rest=0", "tournament").split()[1]
    peers = [Peer() for _ in range(players)]
    for peer in peers:
        peer.ask(f"join {id}", "ok join")
    organiser.ask(f"tournament start {id}", "ok tournament")
    for _ in range(rounds):
        for peer in peers:
            _, board, _, seats, *_ = peer.expect("start").split()
            if seats.startswith(f"players={peer.name},"):
                peer.send(f"resign {board}")
    pages = [timed(fetch, f"tournaments/{id}") for _ in range(10)]
    organiser.ask(f"standings {id}", "ok standings")
    organiser.ask(f"tournament finish {id}", "ok tournament")
    return max(pages)


@act
def round_robin():
    return f"the page of 64 players in 10 cycles, after 15 rounds, in {tournament('round-robin 8 cycles=10', 64, 15)}"


@act
def swiss():
    return f"three rounds of 256 players, and their page in {tournament('swiss 8', 256, 3)}"


@act
def ladder():
    organiser = Peer("register ladder secret")
    id = organiser.ask("tournament new ladder 4 clock=0.001s rest=0 rated=0", "tournament").split()[1]
    for name in ("random", "basic"):
        organiser.ask(f"tournament invite {id} builtin:{name}", "ok tournament")
    organiser.ask(f"join {id}", "ok join")
    time.sleep(8)
    rounds = organiser.ask(f"tournament finish {id}", "tournament").partition(" round=")[2].split()[0]
    return f"{rounds} rounds at 0.001s without a rest, in 8 s"


@act
def chess():
    moves = random_game("chess", 600)
    match = undo_often("chess", moves)
    watch = timed(Peer().ask, f"watch {match}", "result")
    return f"{len(moves)} plies, watched afterwards in {watch}, replayed in {timed(fetch, f'matches/{match}/frames')}"


@act
def offers():
    victim, guests = Peer(), [Peer() for _ in range(70)]
    pieces = ";".join(f"{column}{row}=*1" for column in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" for row in range(1, 151))
    ask = f"ask free:26x150 clock=3d/move to={victim.name} position={pieces}::1"
    taken = sum(guest.ask(ask, "offer", "error limit").startswith("offer") for guest in guests * 3)
    login = timed(lambda: Peer(f"resume {victim.token}").ask("ping", "pong"))
    return f"{taken} of 210 large offers to one player are taken, who logs in in {login}"


@act
def tar_header():
    header = tarfile.TarInfo("games")
    header.type, header.size = tarfile.XHDTYPE, 1_000_000_000
    data = gzip.compress(header.tobuf(tarfile.USTAR_FORMAT)) + gzip.compress(b"1" * 1_000_000) * 1000
    return f"an upload with a header of 1 GB is answered in {max(timed(fetch, 'view/frames', data) for _ in range(5))}"


@act
def board_sizes():
    sizes = [f"{width}x{height}" for width in range(28, 53) for height in range(33, 53)]
    return f"500 Kropki sizes described in {timed(lambda: [fetch(f'games/describe?name=kropki:{s}') for s in sizes])}"


if __name__ == "__main__":
    PORT, WEB = int(sys.argv[2]), sys.argv[3]
    print(ACTS[sys.argv[1]]())
