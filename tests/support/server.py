"""A real server process on loopback, and bare socket clients for it."""

import itertools
import os
import socket
import subprocess
import urllib.error
import urllib.request

from support.command import PLYHALL
from support.forking import Forked, can_fork

_names = (f"player{number}" for number in itertools.count())


def fields(line):
    return dict(word.split("=", 1) for word in line.split() if "=" in word)


def open_othello(black, white, match):
    """A move each on 8x8, after which a result is rated."""
    black.ask(f"move {match}.0 0 f5", "moved")
    white.ask(f"move {match}.0 1 d6", f"moved {match}.0 1")


class Server:
    def __init__(self, folder, *arguments, **options):
        self.folder = folder
        # Tests make more accounts from one address than any club; those about limits name one.
        is_about_limits = any(str(argument).startswith("--limit") for argument in arguments)
        self.arguments = arguments if is_about_limits else (*arguments, "--no-rate-limits")
        self.options = options
        self.ports = {"http": 0, "line": 0, "ggs": 0}
        self.peers = []
        self.start()

    def start(self):
        """Start it, or start it again on the same ports."""
        self.folder.mkdir(exist_ok=True)
        ports = [f"--{name}-port={port}" for name, port in self.ports.items()]
        arguments = ["serve", "--data", self.folder, *ports, *self.arguments]
        reading, writing = os.pipe()
        with open(os.devnull) as input, open(writing, "w") as output, (self.folder / "stderr").open("ab") as errors:
            if can_fork(self.options):
                self.process = Forked(arguments, (input, output, errors), **self.options)
            else:
                self.process = subprocess.Popen([*PLYHALL, *arguments], stdout=output, stderr=errors, **self.options)
        self.process.stdout = open(reading)  # noqa: SIM115
        self.addresses = {}
        while "line" not in self.addresses:  # printed last
            line = self.process.stdout.readline()
            assert line, self.errors()
            name, address = line.split(None, 1)
            self.addresses[name] = address.strip()
        for name in self.ports:
            address = self.addresses["web" if name == "http" else name]
            self.ports[name] = int(address.rstrip("/").rpartition(":")[2])

    def errors(self):
        return (self.folder / "stderr").read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def stop(self):
        for peer in self.peers:
            peer.close()
        self.process.terminate()
        status = self.process.wait(30)
        self.process.stdout.close()
        assert "Traceback" not in self.errors(), self.errors()
        return status

    def connect(self):
        self.peers.append(Peer(self.ports["line"]))
        return self.peers[-1]

    def enter(self, command=None, options=""):
        """A logged-in client; by default of a new account whose password is `secret`."""
        peer = self.connect()
        if options:
            peer.send(f"option {options}")
        peer.send(command or f"register {next(_names)} secret")
        welcome = peer.expect("welcome")
        peer.name, peer.token = welcome.split()[1], fields(welcome)["token"]
        return peer

    def pair(self, ask, options=""):
        """Two new players in a new match: Black, White and the match's id."""
        asker, other = self.enter(options=options), self.enter(options=options)
        asker.send(f"ask {ask} to={other.name}")
        while fields(offer := asker.expect("offer"))["from"] != asker.name:
            pass
        other.send(f"accept {offer.split()[1]}")
        start = asker.expect("start")
        other.expect("start")
        black, white = (asker, other) if fields(start)["players"].split(",")[0] == asker.name else (other, asker)
        return black, white, start.split()[1].partition(".")[0]

    def get(self, path, **headers):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders = list(headers.items())
        try:
            with opener.open(self.addresses["web"] + path.lstrip("/"), timeout=30) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()


class Peer:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = self.socket.makefile("rb")
        self.heard = []
        assert self.read() == "hello plyhall 1"

    def send(self, line):
        self.socket.sendall((line if isinstance(line, bytes) else line.encode()) + b"\n")

    def read(self):
        line = self._file.readline()
        if not line:
            raise ConnectionError("closed by the server")
        self.heard.append(line.decode().removesuffix("\n"))
        return self.heard[-1]

    def expect(self, start):
        """Read up to a line that starts so. An error or refusal on the way fails the test."""
        while not (line := self.read()).startswith(start):
            assert not line.startswith(("error", "refused")), line
        return line

    def ask(self, line, answer):
        self.send(line)
        return self.expect(answer)

    def drain(self):
        """Everything that the server had to say up to now."""
        self.send("ping drain")
        return list(iter(self.read, "pong drain"))

    def close(self):
        self._file.close()
        self.socket.close()
