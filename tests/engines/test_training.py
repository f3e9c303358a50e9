import gzip
import json
import math
import shutil
from random import Random
from statistics import fmean, stdev

import pytest

from plyhall import PlyhallError, _native, parse_game
from plyhall._engines import weights
from plyhall._engines.part import engines_of
from plyhall._engines.search import Effort, Lesson
from plyhall._engines.training import Training
from plyhall._engines.workers import Workers
from plyhall._games.kropki.engine import KropkiSearch
from plyhall._games.othello.engine import search, solve
from support.command import plyhall
from support.needs import missing
from support.othello import ending
from support.playing import think

KROPKI = "kropki:10:russian:cross"


@pytest.fixture(autouse=True)
def kernels():
    for name in ("othello", "kropki"):
        _native.find(name) or missing(f"the native {name} kernel")


def trainer_of(name):
    game = parse_game(name)
    return engines_of(game).search.trainer(game)


def train(trainer, folder, rounds, lesson, workers=None, seed=1):
    training = Training(trainer, folder)
    with training.lock():
        training.resume() if training.has_begun else training.begin(seed, None)
        list(training.run(rounds, lesson, workers or Workers()))
    return training.weights_file.read_bytes()


def test_othello_is_learnt_from_nothing(tmp_path, monkeypatch):
    train(trainer_of("6"), tmp_path, 2, Lesson(1200, 1))
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path))
    assert trainer_of("6").installed().parent == tmp_path != trainer_of("8").installed().parent
    pairs = [
        (solve(each).score, search(each, 99, max_depth=1).best.score)
        for each in (ending("6", 10, n) for n in range(40))
    ]
    assert sum((truth - guess) ** 2 for truth, guess in pairs) < sum(truth**2 for truth, _ in pairs) / 2


def test_kropki_is_learnt_from_nothing(tmp_path, monkeypatch):
    game = "kropki:12:kropki.dl.pl:cross"  # no stop hides the margin
    for rounds in (0, 1):
        train(trainer_of(game), tmp_path / str(rounds), rounds, Lesson(10_000, 1))
    rng, margins = Random(1), []
    for learner in (0, 1) * 5:
        position = parse_game(game).start()
        while not position.outcome:
            monkeypatch.setenv(weights.VARIABLE, str(tmp_path / str(int(position.to_move == learner))))
            position = position.play(KropkiSearch(position.game).think(position, Effort(math.inf, rng, nodes=4)).move)
        margins.append(float(position.outcome.margin) * (-1 if learner else 1))
    assert fmean(margins) > 2 * stdev(margins) / math.sqrt(len(margins))


@pytest.mark.parametrize("name", ["4a", KROPKI])
def test_the_weights_depend_on_the_seed_and_not_on_stops_or_threads(tmp_path, monkeypatch, name):
    trainer, lesson = trainer_of(name), Lesson(50, 1)
    monkeypatch.setattr(type(trainer), "games_in_a_part", lambda self, depth: 20)
    whole = train(trainer, tmp_path / "whole", 2, lesson, Workers(threads=2))
    assert whole != train(trainer, tmp_path / "other", 2, lesson, seed=2)
    played, play = [], trainer.play

    def stop_once(*arguments):
        played.append(arguments)
        if len(played) == 5:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(trainer, "play", stop_once)
    with pytest.raises(KeyboardInterrupt):
        train(trainer, tmp_path / "stopped", 2, lesson)
    assert train(trainer, tmp_path / "stopped", 2, lesson) == whole
    assert len(played) == 7  # only the part that was cut short is played again


def test_a_cluster_trains_and_analyses_as_this_machine_does(tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        with Workers(cluster.scheduler_address) as workers:
            far = train(trainer_of("4"), tmp_path / "far", 1, Lesson(40, 1), workers)
        games = "f5d6c3\nf5f6e6f4\nf5f5\n"
        there = plyhall("analyze", "-", "--depth", 2, "--scheduler", cluster.scheduler_address, input=games)
    here = plyhall("analyze", "-", "--depth", 2, input=games)
    assert (there.returncode, there.stdout, there.stderr) == (1, here.stdout, here.stderr)
    assert there.stdout.count("Plyhall: score") == 7
    assert far == train(trainer_of("4"), tmp_path / "near", 1, Lesson(40, 1))


@pytest.mark.parametrize("name", ["4", KROPKI])
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda good: b"", "is damaged"),
        (lambda good: good[:-9], "is damaged"),
        (lambda good: good[:999] + bytes([good[999] ^ 1]) + good[1000:], "is damaged"),
        (lambda good: b"version https://git-lfs", "is damaged"),
        (lambda good: gzip.compress(b"plyhall weights 9\n"), "not for this version"),
        (lambda good: gzip.compress(gzip.decompress(good)[:-4]), "another game or board"),
    ],
)
def test_damaged_weights_are_named(tmp_path, monkeypatch, name, damage, words):
    good = trainer_of(name).installed()
    (tmp_path / good.name).write_bytes(damage(good.read_bytes()))
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path))
    with pytest.raises(PlyhallError, match=f"{good.name}.*{words}"):
        think("strong", parse_game(name).start(), 1, Random(1), depth=1)


def test_a_folder_of_weights_that_is_not_there_is_not_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path / "typo"))
    with pytest.raises(PlyhallError, match="must name a folder"):
        search(parse_game("4").start(), 1)


def test_a_folder_is_not_misused(tmp_path):
    lesson, folder = Lesson(10, 1), tmp_path / "run"
    train(trainer_of("4"), folder, 1, lesson)
    with pytest.raises(PlyhallError, match="another game"):
        train(trainer_of("4a"), folder, 2, lesson)
    with Training(trainer_of("4"), folder).lock(), pytest.raises(PlyhallError, match="another training"):
        train(trainer_of("4"), folder, 2, lesson)
    for name in ("training.json", "state-1.gz", "games/1-1-10x1.gz"):
        copy = shutil.copytree(folder, tmp_path / name)
        (copy / name).write_bytes(b"[]")
        with pytest.raises(PlyhallError, match=f"{name.split('/')[-1]} is damaged"):
            train(trainer_of("4"), copy, 2, lesson)
    (folder / "training.json").unlink()
    with pytest.raises(PlyhallError, match="holds weights"):
        train(trainer_of("4"), folder, 2, lesson)


def test_the_command_begins_with_the_engines_weights_and_goes_on(tmp_path):
    done = plyhall("train", "4", "--out", tmp_path, "--rounds", 0)
    assert done.stdout.strip() == str(tmp_path / "othello-4.gz")
    assert weights.load(tmp_path / "othello-4.gz") == weights.load(trainer_of("4").installed())
    assert "round 2: 30 games" in plyhall("train", "4", "--out", tmp_path, "--rounds", 2, "--games", 30).stderr
    assert len(json.loads((tmp_path / "training.json").read_text())["rounds"]) == 2
    refused = plyhall("train", "free:4x4", "--out", tmp_path)
    assert refused.returncode == 2 and "can be trained" in refused.stderr
