"""Engines that speak other programs' protocols with their quirks, and refuse what those would misread.

Usage: fake_dialects.py edax|ntest|kropla|katago
"""

import re
import sys

from plyhall import parse_game
from plyhall._games.kropki import Choice, read_choice
from plyhall._games.kropki.text import point_letters
from plyhall._records.formats import read_records


def say(text):
    print(text, flush=True)


def replay(text):
    (record,) = read_records(text.encode())
    position = record.start
    for each in record.moves:
        assert position.game.family == "kropki" or each.seat == position.to_move, "a pass is missing"
        position = position.replay(each.move, each.seat)
    return position


def nboard(name):
    thinking = False
    for line in sys.stdin:
        if line.startswith("set depth"):
            say(f"A banner\n\nset myname {name}{line.split()[2]}")
        elif line.startswith("set game"):
            position = replay(line[9:])
        elif line == "go\n" and name == "Ntest":
            say(f"status Thinking\nsearch E6       -0.25 0   4\n=== {position.legal_moves()[0]}/-2.50/0.00")
        elif line == "go\n":
            thinking = True  # until a ping
        elif line.startswith("ping"):
            if thinking:
                say(f"=== {str(position.legal_moves()[-1]).lower()} 6.00 0.0")
            thinking = False
            say(f"pong {line.split()[1]}")
        elif line == "quit\n":
            return


def kropla():
    """It sees only the enclosures that are written out, so a missing one makes it play on a dead point."""
    for line in iter(sys.stdin.readline, "END\n"):
        text = line[: line.index(")")]
        position = replay(text + ")")
        field, paper = position.field, position.game.paper
        seat = int(text.rfind(";B[") > text.rfind(";W["))
        point = next(point for point in paper.spaces if field.free >> point & 1)
        chains = field.put(seat, point).enclose_all(seat)[1]
        words = [point_letters(paper, point)]
        words += ("".join(point_letters(paper, each) for each in (*chain, chain[0])) for chain in chains)
        say(f"Debug version - assertions ON\n{text};{'BW'[seat]}[{'.'.join(words)}])")


def katago():
    def point_of(word):
        x, y = map(int, word.split("-"))
        return game.paper.index[x, game.paper.height + 1 - y]

    for command, *words in map(str.split, sys.stdin):
        answer = ""
        if command == "name":
            answer = "KataGoDots"
        elif command == "known_command":
            answer = str(words == ["set_position"]).lower()
        elif command == "boardsize":
            game = parse_game(f"kropki:{re.fullmatch('[0-9]+:[0-9]+', words[0])[0].replace(':', 'x')}:russian")
        elif command == "set_position":
            dots = [(point_of(word), int(player[1]) - 1) for player, word in zip(words[::2], words[1::2], strict=True)]
            position, count = game.set_up(dots, 0), 0
        elif command == "play":
            position = position.carry_out(Choice(point_of(words[1])), int(words[0][1]) - 1)
        elif command == "genmove" and (count := count + 1) > 12:
            answer = "ground"
        elif command == "genmove":
            point = read_choice(game.paper, position.legal_moves()[0]).point
            position = position.carry_out(Choice(point), int(words[0][1]) - 1)
            x, y = game.paper.spaces[point]
            answer = f"{x}-{game.paper.height + 1 - y}"
        say(f"= {answer}\n")
        if command == "quit":
            return


{"edax": lambda: nboard("Edax"), "ntest": lambda: nboard("Ntest"), "kropla": kropla, "katago": katago}[sys.argv[1]]()
