from collections import Counter
from random import Random

import pytest

from plyhall._hall.hall import open_hall
from plyhall._hall.tournaments import rounds
from plyhall._hall.tournaments.model import Entrant, Pairing, Plan, Tournament
from plyhall._hall.tournaments.standings import standings
from plyhall._referee import Clock
from plyhall._rules import parse_game
from plyhall._stats import pairing_swiss
from plyhall._stats.pairing import berger_round, ladder, round_robin
from plyhall._stats.pairing_swiss import Turnout, _Bracket, swiss


def tournament(format, names, games=()):
    made = Tournament(1, "boss", Plan(format, parse_game("8"), Clock()))
    made.entrants = {name: Entrant(name, "in", seed) for seed, name in enumerate(names, 1)}
    for number, game in enumerate(games, 1):
        first, second, result = game.split()
        made.pairings[number] = Pairing(number, 1, first, None if result == "bye" else second, result=result)
    return made


def table(*arguments):
    return standings(tournament(*arguments), lambda name: (0, 0))


def test_the_berger_table_for_six():
    text = [" ".join(map("".join, berger_round("123456", number))) for number in range(6)]
    assert text == ["16 25 34", "64 53 12", "26 31 45", "65 14 23", "36 42 51", "61 52 43"]


@pytest.mark.parametrize("size", range(2, 12))
@pytest.mark.parametrize("cycles", [1, 2])
@pytest.mark.parametrize("late", [0, 2])
def test_in_a_round_robin_each_pair_meets_as_planned(size, cycles, late):
    names, met, number = [str(n) for n in range(size + late)], [], 0
    while pairs := round_robin(names[:size], names if number else names[:size], met, number, cycles):
        assert len({name for pair in pairs for name in pair}) == 2 * len(pairs)
        met += pairs
        number += 1
    counts = Counter(map(frozenset, met))
    assert set(counts.values()) == {cycles} and len(counts) == len(names) * (len(names) - 1) // 2
    if not late:
        assert number == cycles * (size - 1 + size % 2)
        assert all(abs(sum((a == name) - (b == name) for a, b in met)) <= cycles % 2 for name in names)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 10])
def test_a_swiss_always_finds_a_round_and_repeats_only_when_it_must(size):
    rng, history, met = Random(size), {str(n): [] for n in range(size)}, []
    for number in range(12):
        pairs = swiss(history, set(history), 12)
        assert sorted(name for pair in pairs for name in pair if name) == sorted(history)
        met += map(frozenset, pairs)
        assert number >= size // 2 or len(met) == len(set(met))
        for a, b in pairs:
            points = rng.choice([0, 0.5, 1]) if b else 1
            history[a].append(Turnout(b, True, points, bool(b)))
            if b:
                history[b].append(Turnout(a, False, 1 - points, True))


@pytest.mark.parametrize("size", [9, 12, 17, 20])
def test_a_flawless_first_order_is_what_the_matching_finds(size, monkeypatch):
    rng, history = Random(size), {str(n): [] for n in range(size)}
    for _ in range(5):
        pairs = swiss(history, set(history), 5)
        with monkeypatch.context() as patch:
            patch.setattr(_Bracket, "_first_flawless", lambda _: None)
            assert swiss(history, set(history), 5) == pairs
        for a, b in pairs:
            points = rng.choice([0, 0.5, 0.5, 1]) if b else 1
            history[a].append(Turnout(b, True, points, bool(b)))
            if b:
                history[b].append(Turnout(a, False, 1 - points, True))


def test_a_large_bracket_is_paired_in_parts(monkeypatch):
    sizes, matching = [], pairing_swiss._matching
    monkeypatch.setattr(
        pairing_swiss, "_matching", lambda some, weigh: sizes.append(len(some)) or matching(some, weigh)
    )
    monkeypatch.setattr(_Bracket, "_first_flawless", lambda _: None)
    history = {str(n): [] for n in range(71)}
    pairs = swiss(history, set(history), 5)
    assert max(sizes) <= 32
    assert [sorted(map(int, pair)) for pair in pairs[:-1]] == [[n, n + 35] for n in range(35)]
    assert pairs[-1] == ("70", None)


async def test_a_large_swiss_starts_with_the_top_half_against_the_bottom(tmp_path):
    async with open_hall(tmp_path) as hall:
        pairs = await rounds.next_round(hall.tournaments.context, tournament("swiss", [str(n) for n in range(34)]))
    assert [sorted(map(int, pair)) for pair in pairs] == [[n, n + 17] for n in range(17)]


def test_a_ladder_shares_out_games_and_seats_and_prefers_neighbours():
    rng, ratings, met = Random(1), {str(n): 1000 + 150 * n for n in range(7)}, []
    for _ in range(140):
        met += ladder(ratings, met, rng)
    games, counts = Counter(name for pair in met for name in pair), Counter(met)
    assert max(games.values()) - min(games.values()) <= 6
    assert all(abs(counts[a, b] - counts[b, a]) <= 1 for a, b in met)
    assert counts["0", "1"] > 3 * counts["0", "6"]


def test_swiss_tie_breaks():
    games = ["a b 1-0", "c d 1-0", "e - bye", "a c draw", "e d 0-1", "b - bye"]
    assert [(row.name, row.rank, row.points, row.buchholz, row.berger) for row in table("swiss", "abcde", games)] == [
        ("a", 1, 1.5, 2.5, 1.75),
        ("c", 1, 1.5, 2.5, 1.75),
        ("d", 3, 1, 2.5, 1),
        ("b", 4, 1, 2.5, 1),
        ("e", 5, 1, 2, 1),
    ]


def test_in_a_round_robin_the_direct_encounter_comes_first():
    games = ["a b 0-1", "a c 1-0", "a d 1-0", "b c 1-0", "b d 0-1", "c d 1-0"]
    assert [row.name for row in table("round-robin", "adcb", games)] == list("bacd")
