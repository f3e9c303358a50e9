"""A bare client of the GGS protocol."""

import itertools
import re
import socket

from plyhall._rules import parse_game

LOGIN_PROMPT = ": Enter login (yours, or one you'd like to use)."
PASSWORD_PROMPT = ": Enter your password."
_MARK = ["READY", "", "/os: ERR command 'drained' not recognized.", "READY"]
_logins = (f"ggs{number}" for number in itertools.count())


class GgsPeer:
    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.ports["ggs"]), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = self.socket.makefile("rb")
        server.peers.append(self)
        self.banner = self.read()
        assert self.read() == LOGIN_PROMPT

    def send(self, *lines):
        self.socket.sendall(b"".join((line if isinstance(line, bytes) else line.encode()) + b"\n" for line in lines))

    def read(self):
        line = self._file.readline()
        if not line:
            raise ConnectionError("closed by the server")
        assert line.endswith(b"\r\n")
        return line.decode()[:-2]

    def rest(self):
        """All that comes before the server hangs up."""
        return self._file.read().decode().splitlines()

    def log_in(self, name, password="secret"):
        """`self.greeting` gets the messages that the login brings."""
        self.name = name
        self.send(name, password, "verbose -ack")
        assert [self.read() for _ in range(4)] == [PASSWORD_PROMPT, "READY", "", ": + /os 1"]
        self.greeting = self.drain()
        return self

    def lines(self):
        """Every line that the server had to say up to now."""
        self.send("tell /os drained")
        lines = []
        while lines[-4:] != _MARK:
            lines.append(self.read())
        return lines[:-4]

    def drain(self):
        """The same as messages, without their framing."""
        return re.findall(r"^(?!READY$).+(?:\n\|.*)*", "\n".join(self.lines()), re.MULTILINE)

    def do(self, *lines):
        self.send(*lines)
        return self.drain()

    def os(self, *commands):
        """What `/os` and others say up to the end of these commands, with `/os: ` cut off."""
        return [text.removeprefix("/os: ") for text in self.do(*(f"tell /os {each}" for each in commands))]

    def expect(self, start):
        """Wait for a message whose first line starts so."""
        while not (line := self.read()).startswith(start):
            assert not line.startswith(("/os: ERR", "/os: error", ": ERR")), line
        return "\n".join([line, *iter(self.read, "READY")])

    def close(self):
        self._file.close()
        self.socket.close()


def register(server, name=None):
    name = name or next(_logins)
    peer = server.enter(f"register {name} secret")
    peer.send("quit")
    while peer._file.readline():
        pass
    return name


def enter(server, *settings, name=None):
    """A client of a new account, with one slot and these `/os` settings."""
    peer = GgsPeer(server).log_in(register(server, name))
    assert peer.os("open 1", *settings) == []
    return peer


def pair(server, ask, *settings):
    """The asker and the other player of a new match, and its id."""
    asker, other = enter(server, *settings), enter(server, *settings)
    (request,) = asker.os(f"ask {ask} {other.name}")
    id = other.os(f"accept {request.split()[1]}")[1].split()[2]
    asker.drain()
    return asker, other, id


def read_like_edax(message):
    """The id, logins, clocks and position of an 8x8 `join` or `update`, found by line and column."""
    lines = message.split("\n")
    _, kind, id, type, _ = lines[0].split()
    moves = int(lines[1][1:].split()[0]) if kind == "join" else 0
    at = 1 if kind == "update" else 16 + moves if moves else 2
    players = [re.fullmatch(r"\|(\S+) +\(\S+ [*O]\) (\S+)", line).groups() for line in lines[at + 1 : at + 3]]
    rows = ["".join(line[4:19:2]) for line in lines[at + 5 : at + 13]]
    position = parse_game(type).position("/".join(rows) + ":" + lines[at + 15][1])
    return id, [login for login, _ in players], [clock for _, clock in players], position


def answer_like_edax(peer, message):
    """Play the first legal move, if the message shows that it is this client's turn."""
    if message.startswith(("/os: join", "/os: update")):
        id, logins, _, position = read_like_edax(message)
        if logins[position.to_move] == peer.name and not position.outcome:
            move = str(position.legal_moves()[0]).replace("()", "PA")
            peer.send(f"tell /os play {id} {move}/0/0.01")


def play_out(*peers):
    """Let them play until each has seen a match of its own end. Returns the last `- match` of each."""
    endings = {}
    while len(endings) < len(peers):
        for peer in peers:
            for message in peer.drain():
                assert "error" not in message and "ERR" not in message
                answer_like_edax(peer, message)
                if message.startswith("/os: - match"):
                    endings[peer] = message
    return [endings[peer] for peer in peers]
