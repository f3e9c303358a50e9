"""The Othello engine's matches, for `engine.py`. Each opening is played twice, with the colours swapped."""

import argparse
import os
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from othello_tables import NO_DATA, Row

from plyhall import Move, Position, parse_game, parse_move
from plyhall._engines.search import BasicSearch, Effort
from plyhall._games.othello.engine import OthelloSearch, search
from plyhall._notation import PASS

BOARDS = ["4", "6", "8", "10", "12", "14", "88", "4a", "6a", "8a", "10a", "12a", "14a", "88a"]
RANDOM_PLIES = 2  # before a game against builtin:basic

Chooser = Callable[[Position], Move]


class Match:
    def __init__(self) -> None:
        self.results: Counter[int] = Counter()
        self.cpu = [0.0, 0.0]  # ours and the opponent's, within this process

    def play(
        self, position: Position, seat: int, ours: Chooser, theirs: Chooser, tell: Callable[[int, Move], object]
    ) -> None:
        while not (outcome := position.outcome):
            move, their_turn = PASS, position.to_move != seat
            if position.legal_moves() != [PASS]:
                started = time.process_time()
                move = (theirs if their_turn else ours)(position)
                self.cpu[their_turn] += time.process_time() - started
                if not their_turn:
                    tell(seat, move)
            position = position.play(move)
        self.results[0 if outcome.winner is None else 1 if outcome.winner == seat else -1] += 1

    def __str__(self) -> str:
        wins, draws, losses, games = self.results[1], self.results[0], self.results[-1], self.results.total()
        return f"{(wins + draws / 2) / games:.1%} (+{wins} ={draws} -{losses}), {self.cpu[0] / games:.2f} s a game"


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def against_rhino(rhino: str, level: int, games: int, seconds: float, xot: Path) -> Row:
    openings, rng, match, before = xot.read_text().split(), Random(1), Match(), children_cpu()
    command = [rhino, "-l", str(level)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(command: str) -> str:
            print(command, file=engine.stdin, flush=True)
            answer = engine.stdout.readline() + engine.stdout.readline()
            if not answer.startswith("="):
                raise OSError(f"gtp-rhino answered {answer!r} to {command!r}")
            return answer[1:].strip()

        def ours(position: Position) -> Move:
            return search(position, seconds, seed=rng.getrandbits(32), cpu_clock=True).best.move

        def theirs(position: Position) -> Move:
            return parse_move(ask(f"genmove {'bw'[position.to_move]}"))

        def tell(seat: int, move: Move) -> None:
            ask(f"play {'bw'[seat]} {move}")

        chosen = rng.sample(openings, (games + 1) // 2)
        for game in range(games):
            ask("clear_board")
            position, opening = parse_game("8").start(), chosen[game // 2]
            for move in (parse_move(opening[i : i + 2]) for i in range(0, len(opening), 2)):
                tell(position.to_move, move)
                position = position.play(move)
            match.play(position, game % 2, ours, theirs, tell)
        ask("quit")
    peer = f"{(children_cpu() - before) / games:.2f} s a game"
    target = "75%, with no more CPU" if level == 3 else ""
    return f"8x8 against gtp-rhino level {level}, {games} games from XOT openings", str(match), peer, target


def against_basic(name: str, games: int, seconds: float) -> Row:
    rng, match = Random(1), Match()

    def ours(position: Position) -> Move:
        return OthelloSearch(position.game).think(position, Effort(seconds, rng)).move

    def theirs(position: Position) -> Move:
        return BasicSearch(position.game).think(position, Effort(seconds, rng)).move

    for game in range(games):
        position, opening = parse_game(name).start(), Random(game // 2)
        for _ in range(RANDOM_PLIES):
            position = position.play(opening.choice(position.legal_moves()))
        match.play(position, game % 2, ours, theirs, lambda seat, move: None)
    what = f"{name} against builtin:basic, {games} games, {seconds * 1000:g} ms a move"
    return what, str(match), f"{match.cpu[1] / games:.2f} s a game", "95%"


def rows(options: argparse.Namespace, xot: Path | None) -> Iterator[Row]:
    if options.rhino_games > 0 and options.rhino and xot:
        yield against_rhino(options.rhino, options.rhino_level, options.rhino_games, options.rhino_seconds, xot)
    elif options.rhino_games > 0:
        yield "8x8 against gtp-rhino", NO_DATA if options.rhino else "not run: gtp-rhino not found", "", "75%"
    for name in options.boards if options.basic_games > 0 else []:
        yield against_basic(name, options.basic_games, options.basic_seconds)
