"""A run: the trial of the engines, the schedule, and what is done with each result."""

import queue
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from plyhall._arena import report, summary
from plyhall._arena.folder import Folder, changes, without_secrets
from plyhall._arena.functions import Function
from plyhall._arena.openings import Openings
from plyhall._arena.progress import Progress
from plyhall._arena.runners import InlineRunner, LocalRunner, Runner
from plyhall._arena.settings import Settings
from plyhall._arena.slot import OwnSlot
from plyhall._arena.tally import Tally
from plyhall._arena.work import Answer, Forfeit, Job, Pair, Played, Trial, Verdict
from plyhall._errors import PlyhallError
from plyhall._records.formats import standard_format

# An engine is withdrawn after this many failed starts in a row; sooner if it has never started.
_STRIKES, _STRIKES_IF_NEVER_STARTED = 10, 2


class Run:
    def __init__(
        self,
        settings: Settings,
        progress: Progress,
        resume: bool = False,
        resume_anyway: bool = False,
        functions: Mapping[int, Function] = {},
    ) -> None:
        if functions and settings.scheduler is not None:
            raise PlyhallError("a function plays in this process, and so not on a cluster")
        if (resume or resume_anyway) and not settings.out:
            raise PlyhallError("a run is resumed from its folder: give that as --out")
        self.settings = settings
        self.seed = secrets.randbelow(10**9) if settings.seed is None else settings.seed
        self.tally = Tally(len(settings.names), settings.sprt)
        self._is_at_work = self._is_interrupted = False
        self._progress = progress
        self._resumes, self._resume_anyway = resume or resume_anyway, resume_anyway
        self._functions = functions
        self._openings = Openings(settings, progress.say)
        self._folder: Folder | None = None
        numbers = range(len(settings.names))
        self._meetings = [pair for pair in combinations(numbers, 2) if pair[0] == 0 or not settings.gauntlet]
        self._rounds = (settings.games + 1) // 2
        self.total = settings.games * len(self._meetings)
        self._owed: dict[int, Forfeit] = {}  # a failed trial costs the engine's next game
        self._withdrawn: dict[int, Forfeit] = {}
        self._strikes: Counter[int] = Counter()
        self._started: set[int] = set()
        self._last_faults: dict[int, Forfeit] = {}
        self._begin()

    def _begin(self) -> None:
        """The seed has been settled."""

    def _options(self, pair: int) -> tuple[dict[str, str], ...]:
        return ()

    def _learn(self, played: Played) -> None:
        """Of each result, in the journal's order."""

    def _standing(self) -> str:
        return summary.in_short(self.settings, self.tally)

    @property
    def is_finished(self) -> bool:
        return self.tally.games >= self.total or self.tally.verdict is not None or self.tally.has_run_out

    @property
    def absentees(self) -> str:
        """Names the engines that never played, if there are any."""
        lines = []
        for number, (name, score) in enumerate(zip(self.settings.names, self.tally.scores, strict=True)):
            if score.never_played:
                fault = self._last_faults.get(number)
                lines.append(f"{name} never made a move, and so has no Elo" + (f": it {fault.text}" if fault else ""))
                lines += (f"    {line}" for line in (fault.last_lines if fault else ()))
        return "\n".join(lines)

    def interrupt(self) -> None:
        """For a signal handler. Once there is something to spoil, the run stops between two results."""
        if not self._is_at_work:
            raise KeyboardInterrupt
        self._is_interrupted = True

    def play(self) -> None:
        self._play()
        if self.absentees and len(self.settings.names) == 2:
            raise PlyhallError(self.absentees)

    def _play(self) -> None:
        settings = self.settings
        with ExitStack() as stack:
            before = None
            if settings.out:
                self._folder = stack.enter_context(closing(Folder(settings.out, settings.names, settings.log_bytes)))
                before = self._resume(self._folder)
                if before and self.total < self.tally.games and settings.games != before["settings"]["games"]:
                    raise PlyhallError(
                        "the run in {path} has {games} games already: ask for more, or give --rejudge to play none",
                        path=settings.out,
                        games=self.tally.games,
                    )
            self._conditions = replace(settings.conditions, seed=self.seed)
            runner = stack.enter_context(closing(self._runner()))
            self._is_at_work = True
            if not runner.capacity():
                self._progress.say("Waiting for the cluster to have a worker.")
            trial = Trial(self._conditions, self._openings.starts(self.seed, self._rounds))
            verdicts = [each for each in self._work(runner, iter([trial])) if isinstance(each, Verdict)]
            if len(verdicts) < len(settings.names):
                return
            self._judge(verdicts, before)
            if self._folder:
                self._open(self._folder, verdicts)
                stack.callback(self._write_reports, self._folder)
            if self.is_finished:
                return
            with self._progress.live(self.tally, self.total, self._standing):
                for played in self._work(runner, self._pairs()):
                    assert isinstance(played, Played)
                    self._count(played)
                    if self.is_finished or (len(settings.names) == 2 and self.absentees and self.tally.games > 3):
                        break

    def rejudge(self) -> None:
        """Count the folder's games under this run's SPRT. No engine is started."""
        settings = self.settings
        if not settings.out or not (settings.out / "run.json").exists():
            raise PlyhallError("a run is judged again from its folder: give that as --out")
        self._resumes = True
        with closing(Folder(settings.out, settings.names, 0)) as folder:
            self._resume(folder)
            self.total = self.tally.games
            self._write_reports(folder)

    def _runner(self) -> Runner:
        if self._functions:
            new_slot, slots = partial(OwnSlot, self._conditions, self._functions), self.settings.concurrency or 1
            return InlineRunner(new_slot()) if slots == 1 else LocalRunner(slots, new_slot)
        if self.settings.scheduler is None:
            return LocalRunner(self.settings.concurrency or 1)
        from plyhall._arena.cluster import Cluster

        return Cluster(self.settings.scheduler, self.settings.concurrency)

    def _work(self, runner: Runner, jobs: Iterator[Job]) -> Iterator[Answer]:
        in_hand = 0
        while not self._is_interrupted:
            while in_hand < max(runner.capacity(), 1) and (job := next(jobs, None)):
                runner.submit(job)
                in_hand += 1
            if not in_hand:
                return
            with suppress(queue.Empty):
                news = runner.news.get(timeout=0.1)
                if self._is_interrupted:  # whatever stopped us may have hit the engines too
                    return
                if isinstance(news, Exception):
                    raise news
                if news is None:
                    in_hand -= 1
                else:
                    yield news
            self._progress.tick()
            if self._folder:
                self._folder.sync()

    # Before the first game

    def _resume(self, folder: Folder) -> dict[str, Any] | None:
        before = folder.read_run()
        if before is None:
            return None
        if not self._resumes:
            folder.start_afresh()
            return None
        if self.settings.random_plies is None and before["settings"]["random_plies"] == 0:
            self.settings = replace(self.settings, random_plies=0)  # the run began without random openings
            self._openings = Openings(self.settings, self._progress.say)
        digest = self._openings.digest if before["version"] > 2 else self._openings.digest_of_played()
        now = without_secrets(self.settings.stored(digest), before["seed"])
        # No game depends on these, but a tuning's gains depend on its length.
        free = () if self.settings.parameters else ("games", "sprt")
        found = changes(before["settings"] | {key: now[key] for key in free}, now)
        if self.settings.seed not in (None, before["seed"]):
            found.append(f"seed was {before['seed']} and is now {self.settings.seed}")
        if found:
            raise PlyhallError(
                "the settings have changed since the run in {path} began: {choices}. Restore them, or give "
                "another folder for --out",
                path=folder.path,
                choices="; ".join(found),
            )
        self.seed = before["seed"]
        self._begin()
        for played in folder.replay():
            if (played.pair, played.half) in self.tally.done:
                raise PlyhallError("the journal in {path} is damaged: it has a game twice", path=folder.path)
            self.tally.add(played, judge=False)
            self._learn(played)
        self.tally.judge()
        return before

    def _judge(self, verdicts: list[Verdict], before: dict[str, Any] | None) -> None:
        specs = self._conditions.engines
        # A run that has no game yet has nothing to spoil, and one that is finished plays no more.
        guards_files = before and self.tally.games and not self._resume_anyway
        for verdict, spec in zip(verdicts, specs, strict=True):
            if verdict.refusal:
                raise PlyhallError("{name} cannot play this game: {refusal}", name=spec.name, refusal=verdict.refusal)
            if verdict.is_missing and len(specs) == 2:
                raise PlyhallError(
                    "{name}: there is no program {command}, or it is not executable",
                    name=spec.name,
                    command=spec.command[0],
                )
            files = before["files"][verdict.engine] if before else {}
            if guards_files and (changed := [name for name in files if files[name] != verdict.files.get(name)]):
                raise PlyhallError(
                    "the program of {name} has changed since this run began ({choices}). Restore it, give another"
                    " folder for --out, or mix the results with --resume-anyway",
                    name=spec.name,
                    choices=", ".join(changed),
                )
            if guards_files:
                verdicts[verdict.engine] = verdict._replace(files=files)
            if verdict.failure:
                self._owed[verdict.engine] = verdict.failure
            else:
                self._started.add(verdict.engine)
        if self.tally.games:
            self._progress.say(f"Resuming after {self.tally.games} games.")

    def _open(self, folder: Folder, verdicts: list[Verdict]) -> None:
        folder.write_run(self.seed, self.settings.stored(self._openings.digest), [each.files for each in verdicts])
        folder.rewrite_records(standard_format(self._conditions.rules))
        if self._conditions.definition:
            folder.write("variants.ini", self._conditions.definition)
        for verdict in verdicts:
            folder.log(verdict.engine, "Start", verdict.log)

    # The games

    def _pairs(self) -> Iterator[Pair]:
        """Round by round, so that a run stopped early is still even-handed."""
        is_synchro = self._conditions.rules.synchro
        for round in range(self._rounds):
            opening = None
            for place, engines in enumerate(self._meetings):
                number = round * len(self._meetings) + place
                wanted = (0,) if is_synchro or 2 * round + 1 == self.settings.games else (0, 1)
                halves = tuple(half for half in wanted if (number, half) not in self.tally.done)
                if not halves:
                    continue
                opening = opening or self._openings.of_round(self.seed, round)
                absent = {(half, n): self._withdrawn[n] for half in halves for n in engines if n in self._withdrawn}
                if not absent and (debtor := next((n for n in engines if n in self._owed), None)) is not None:
                    absent[halves[0], debtor] = self._owed.pop(debtor)
                room = self.settings.log_bytes // 2 if self._folder else 0
                yield Pair(self._conditions, number, engines, opening, halves, room, absent, self._options(number))

    def _count(self, played: Played) -> None:
        names, forfeit = self.settings.names, played.forfeit
        title = f"Game {2 * played.pair + played.half + 1}"
        if self._folder:
            self._folder.add(played)
            for engine, text in zip(played.engines, played.logs, strict=True):
                self._folder.log(engine, title, text)
        self.tally.add(played)
        self._learn(played)
        if forfeit and not (forfeit.at_start and forfeit.engine in self._withdrawn):
            self._last_faults[forfeit.engine] = forfeit
            self._progress.forfeit(title, names[forfeit.engine], forfeit)
        if not forfeit or not forfeit.at_start:
            self._started.update(played.engines)
            for engine in played.engines:
                self._strikes[engine] = 0
        elif forfeit.engine not in self._withdrawn:
            self._strikes[forfeit.engine] += 1
            if self._strikes[forfeit.engine] >= (
                _STRIKES if forfeit.engine in self._started else _STRIKES_IF_NEVER_STARTED
            ):
                self._withdrawn[forfeit.engine] = forfeit._replace(last_lines=[])
                self._progress.say(f"{names[forfeit.engine]} does not start, and forfeits the rest of its games.")

    def _write_reports(self, folder: Folder) -> None:
        folder.write("standings.csv", summary.as_csv(self.settings, self.tally))
        folder.write("report.html", report.as_html(self.settings, self.seed, self.tally))
