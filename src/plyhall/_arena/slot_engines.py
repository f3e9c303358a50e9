"""The engines of one slot, which plays one game at a time."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import cast

from plyhall._arena.functions import Function, FunctionSession
from plyhall._arena.game import Contest, terms_of
from plyhall._arena.settings import Conditions
from plyhall._arena.work import Answer, Forfeit, Job, Pair, Played, Trial, Verdict
from plyhall._engines.faults import Fault, Kind, Unsupported
from plyhall._engines.logs import Transcript
from plyhall._engines.process import command_of
from plyhall._engines.process_session import ProcessSession
from plyhall._engines.recording import written
from plyhall._engines.session import Terms
from plyhall._engines.spec import FUNCTION, EngineSpec
from plyhall._errors import PlyhallError
from plyhall._notation import parse_move
from plyhall._records.model import records_of
from plyhall._referee import UNTIMED, Clock, Match, Setup, parse_clock

# In a large round robin, the engines that played longest ago make room.
_KEPT_ALIVE = 6
_TRIAL_LOG = 1 << 16


def _clock_of(spec: EngineSpec) -> Clock:
    return parse_clock(spec.clock) if spec.clock else UNTIMED


def _files_of(spec: EngineSpec) -> dict[str, str]:
    if spec.protocol == FUNCTION:
        return {}
    if spec.protocol == "builtin":
        return {"plyhall": version("plyhall")}
    files = {}
    for word, full in zip(spec.command, command_of(spec, spec.command), strict=True):
        path = os.path.join(spec.dir or spec.home, full.rpartition("=")[2] if full.startswith("-") else full)
        if os.path.isfile(path) and os.access(path, os.R_OK) and not path.endswith(".log"):
            with open(path, "rb") as file:
                files[word] = hashlib.file_digest(file, "sha256").hexdigest()
    return files


class SlotEngines:
    def __init__(self, conditions: Conditions, functions: Mapping[int, Function] = {}) -> None:
        """`functions` are by the engine's number."""
        self._conditions = conditions
        self._transcripts = [Transcript() for _ in conditions.engines]
        self._engines: list[list[ProcessSession]] = []  # for each board
        for number, (spec, transcript) in enumerate(zip(conditions.engines, self._transcripts, strict=True)):
            if number in functions:
                self._engines.append([FunctionSession(spec, functions[number])] * (1 + conditions.rules.synchro))
                continue
            if spec.protocol == "builtin":
                scores = {"scores": "1"} if conditions.adjudication.needs_scores else {}
                spec = replace(spec, options={"seed": str(conditions.seed), **scores, **spec.options})
            if not os.path.isdir(spec.home):  # on another machine
                spec = replace(spec, home=os.getcwd())
            engines = [ProcessSession(spec, conditions.patience, transcript)]
            if conditions.rules.synchro:
                engines.append(
                    engines[0] if engines[0].follows_match else ProcessSession(spec, conditions.patience, transcript)
                )
            self._engines.append(engines)
        self._recent = dict.fromkeys(range(len(self._engines)))

    def work(self, job: Job) -> Iterator[Answer]:
        if isinstance(job, Trial):
            # Side by side, so that slow starters are waited for only once.
            with ThreadPoolExecutor(_KEPT_ALIVE) as pool:
                yield from pool.map(lambda number: self._try(number, job.starts), range(len(self._engines)))
        else:
            for number in job.engines:
                self._recent.pop(number, None)
                self._recent[number] = None
            for number in list(self._recent)[:-_KEPT_ALIVE]:
                del self._recent[number]
                for engine in self._engines[number]:
                    engine.close()
            for number, options in zip(job.engines, job.options, strict=False):
                for engine in self._engines[number]:
                    engine.change(replace(engine.spec, options=engine.spec.options | options))
            yield from (self._play(job, half) for half in job.halves)

    def _try(self, number: int, starts: list[str]) -> Verdict:
        engine, game, transcript = self._engines[number][0], self._conditions.rules, self._transcripts[number]
        spec, refusal, failure = engine.spec, None, None
        files = _files_of(spec)
        is_program = spec.protocol not in ("builtin", FUNCTION) and not spec.wrapper
        is_missing = is_program and not shutil.which(command_of(spec, spec.command)[0])
        transcript.room = _TRIAL_LOG
        try:
            engine.start()
            terms: list[Terms] = []
            for start in starts:
                terms.append(terms_of(engine, Setup(game.position(start), (), (_clock_of(spec),), ()), 0))
                engine.check(terms[-1])
            engine.begin(terms[0])
        except Fault as fault:
            failure = Forfeit(number, fault.kind, fault.text, fault.last_lines, True)
        except (Unsupported, PlyhallError) as reason:
            refusal = str(reason)
        if number >= _KEPT_ALIVE:
            engine.close()
        return Verdict(number, files, is_missing, refusal, failure, transcript.take())

    def _play(self, pair: Pair, half: int) -> Played:
        conditions, numbers = self._conditions, pair.engines
        specs = [conditions.engines[number] for number in numbers]
        setup = Setup(
            conditions.rules.position(pair.opening.start),
            tuple(spec.name for spec in specs),
            tuple(map(_clock_of, specs)),
            (half, 1 - half),
            half,
        )
        for number in numbers:
            self._transcripts[number].room = pair.log_room
        absent = {}
        for player, number in enumerate(numbers):
            if known := pair.absent.get((half, number)):
                absent[player] = Fault(cast(Kind, known.kind), known.text)
                absent[player].last_lines = known.last_lines
        date, engines = datetime.now(UTC), [self._engines[number] for number in numbers]
        contest = Contest(2 * pair.number + half + 1, setup, engines, conditions.margin, conditions.adjudication)
        contest.play([parse_move(text) for text in pair.opening.moves], absent)
        match, forfeit = contest.match, None
        if contest.fault:
            player, fault = contest.fault
            at_start = contest.at_start or bool(absent)
            forfeit = Forfeit(numbers[player], fault.kind, fault.text, fault.last_lines, at_start)
        cpu = [round(sum(engine.take_cpu_time() for engine in each), 3) for each in engines]
        thinking = [sum(p.spent for b in match.boards for p in b.plies if p.player == n) / 1000 for n in (0, 1)]
        winners = [board.outcome and board.outcome.winner for board in match.boards]
        records = records_of(match, date)
        for board, why in contest.adjudicated.items():
            records[board].comment = why
        return Played(
            pair.number,
            half,
            numbers,
            [1 if seat is None else 2 - 2 * b.seating[seat] for b, seat in zip(match.boards, winners, strict=True)],
            [None if (margin := board.margin_of(0)) is None else float(margin) for board in match.boards],
            sum(len(board.plies) - len(pair.opening.moves) for board in match.boards),
            _digest(match),
            (thinking[0], thinking[1]),
            (cpu[0], cpu[1]),
            written(records)[1],
            forfeit,
            (contest.has_moved[0], contest.has_moved[1]),
            len(contest.adjudicated),
            tuple(self._transcripts[number].take() for number in numbers),
        )

    def kill(self) -> None:
        for engines in self._engines:
            for engine in engines:
                engine.kill()

    def close(self) -> None:
        with ThreadPoolExecutor(2 * _KEPT_ALIVE) as pool:
            list(pool.map(ProcessSession.close, {engine for engines in self._engines for engine in engines}))


def _digest(match: Match) -> str:
    words = [str(match.setup.start)]
    for board in match.boards:
        words += (match.setup.players[player] for player in board.seating)
        words += (str(ply.move).partition("'")[0] for ply in board.plies)
    return hashlib.blake2b(" ".join(words).encode(), digest_size=8).hexdigest()
