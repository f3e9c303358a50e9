"""Tournaments over the board."""

import csv
import re
from collections import Counter
from html import unescape
from random import Random

import pytest

from support.club import visitor, words
from support.tournaments import create, order, pairings, refusal, standings

WIPE_OUT = "e6f4e3f6g5d6e7f5c5"  # 13–0


class Night:
    def __init__(self, web, names, **plan):
        self.web = web
        self.path = web.post("/tournaments/new", data={"otb": "on", "rated": "on", **plan}).headers["location"]
        self.does("enter", names=names)

    def tries(self, action, **form):
        return self.web.post(f"{self.path}/boards", data={"action": action, **form})

    def does(self, action, **form):
        reply = self.tries(action, **form)
        assert reply.status_code == 303, words(reply)

    def pair(self):
        assert self.web.post(self.path, data={"action": "start"}).status_code == 303
        return self.games()

    def games(self):
        """As the page shows them: each number with its one or two names."""
        found = re.findall(r'<li id="game-(\d+)"(.*?)(?:<div|</li>)', self.web.get(self.path).text, re.S)
        return {number: tuple(map(unescape, re.findall("<bdi>(.*?)</bdi>", text))) for number, text in found}

    def table(self):
        return list(csv.DictReader(self.web.get(f"{self.path}.csv").content.decode("utf-8-sig").splitlines()))


def expected(names, rounds, withdrawn, constant):
    """Each round maps a name to its opponent and discs. A bye has no opponent."""
    points = Counter()
    for round in rounds:
        for name, (opponent, discs) in round.items():
            points[name] += 1 if opponent is None or discs > 32 else 0.5 * (discs == 32)
    table = {}
    for name in names:
        quotient = 0
        for opponent, discs in (round.get(name, (None, 0)) for round in rounds):
            is_real = opponent not in (None, withdrawn)
            quotient += discs + constant * points[opponent] if is_real else 32 + constant * points[name]
        table[name] = points[name], quotient, sum(round[name][1] for round in rounds if name in round)
    return table


def test_a_club_night_of_21_with_a_latecomer_a_withdrawal_a_correction_and_a_restart(own_server):
    names, rng, rounds = [f"Gracz <{letter}> Żółć" for letter in "ABCDEFGHIJKLMNOPQRSTU"], Random(7), []
    late, leaver = names[-1], names[4]
    with visitor(own_server, "secretary") as web:
        listed = "\r\n".join(f"{n}.  {name} " for n, name in enumerate(names[:-1], 1))
        night = Night(web, listed + "\r\n\r\n", rounds=7, brightwell=6)
        for number in range(1, 8):
            if number == 2:
                night.does("enter", names=late)
            if number == 5:
                night.does("withdraw", name=leaver.lower())
            games, round = night.pair(), {}
            assert sorted(sum(games.values(), ())) == [
                name for name in names if (name != late or number > 1) and (name != leaver or number < 5)
            ]
            for pairing, (first, *second) in games.items():
                round[first] = None, 32
                if second:
                    discs = rng.choice((32, rng.randrange(65)))
                    night.does("result", pairing=pairing, **rng.choice(({"first": discs}, {"second": 64 - discs})))
                    round[first], round[second[0]] = (second[0], discs), (first, 64 - discs)
                    assert all(each.get(first, [None])[0] != second[0] for each in rounds)
                if number == 3 and pairing == next(iter(games)):
                    wrong = pairing, first, second[0]
                    own_server.kill()
                    own_server.start()
            rounds.append(round)
        assert "finished" in words(web.get(night.path))
        night.does("result", pairing=wrong[0], first=11, second=50)  # three empty cells
        rounds[2] |= {wrong[1]: (wrong[2], 11), wrong[2]: (wrong[1], 53)}
        table, right = night.table(), expected(names, rounds, leaver, 6)
        assert {r["name"]: (float(r["points"]), float(r["brightwell"]), float(r["discs"])) for r in table} == right
        for row in table:
            assert int(row["rank"]) == 1 + sum(each[:2] > right[row["name"]][:2] for each in right.values())
        for layout in ("", "print", "screen"):
            page = web.get(night.path, params={"layout": layout})
            assert f"1 {table[0]['name']}" in words(page) and "<A>" not in page.text and "otb:" not in page.text


@pytest.fixture(scope="module")
def organiser(server):
    with visitor(server, "secretary") as web:
        yield web


def test_a_count_that_cannot_be_is_refused_and_a_transcript_must_fit(server, organiser):
    night = Night(organiser, "Ann\n=Ben", title="Monday")
    night.pair()
    for first, second, why in ((40, 25, "65 discs"), (1, 0, "1 discs"), (70, "", "70 discs"), ("4x", "", "number")):
        assert why in words(night.tries("result", pairing=1, first=first, second=second))
    night.does("result", pairing=1, first=40)
    for text, why in ((WIPE_OUT, "ends 64–0, but the result is 40–24"), ("f5d6", "stops before"), ("f5a1", "Move 2")):
        reply = night.tries("transcript", pairing=1, transcript=text)
        assert reply.status_code == 400 and why in words(reply) and text in reply.text
    night.does("clear", pairing=1)
    night.does("transcript", pairing=1, transcript=WIPE_OUT.upper())
    assert [(row["name"], row["round 1"]) for row in night.table()] == [
        ("Ann", "won 64-0 as Black against 2"),
        ("'=Ben", "lost 0-64 as White against 1"),
    ]
    assert "take the transcript away" in words(night.tries("result", pairing=1, first=40))
    night.does("respell", name="=ben", other="Ben Old")
    record = organiser.get(f"{night.path}/games/1.txt").text
    assert all(each in record for each in ("Ben Old", "Monday", "C5"))
    with visitor(server, "Ann") as web:
        assert web.post(f"{night.path}/boards", data={"action": "clear", "pairing": 1}).status_code == 400
        assert "Leave" not in words(web.get(night.path))


def test_pairings_are_corrected_and_latecomers_seated(organiser):
    night = Night(organiser, "a\nb\nc\nd\ne", game="kropki:20:russian")
    assert "there already" in words(night.tries("enter", names="f\nA"))
    assert list(night.pair().values()) == [("a", "c"), ("d", "b"), ("e",)]
    night.does("enter", names="f\ng")
    for name, other, after in (
        ("c", "a", "ca db e"),
        ("c", "d", "cd ab e"),
        ("f", "e", "cd ab fe"),
        ("g", "a", "cd ga fe b"),
        ("c", "", "db ga fe c"),
    ):
        night.does("pair", name=name, other=other)
        assert sorted(map("".join, night.games().values())) == sorted(after.split())
    number = next(number for number, names in night.games().items() if names == ("f", "e"))
    night.does("result", pairing=number, result="0-1")
    assert "has a result" in words(night.tries("pair", name="f", other="c"))
    assert sorted(row["name"] for row in night.table() if row["points"] == "1") == ["c", "e"]


def test_a_round_robin_over_the_line_protocol(server):
    organiser = server.enter()
    id = create(organiser, "round-robin 8a otb=1")
    assert refusal(organiser, f"join {id}") == "not-allowed"
    for name in ("Anna Żuk", "Ben", organiser.name):
        order(organiser, f"enter {id} {name}")
    for number in (1, 2, 3):
        assert order(organiser, f"start {id}")["round"] == str(number)
        assert refusal(organiser, f"tournament start {id}") == "not-now"
        first = pairings(organiser, id)[number]["players"].split(",")[0]
        order(organiser, f"result {id} {number} {'20-40' if first == 'Anna.Żuk' else '40-24'}")
    rows = standings(organiser, id)
    assert [rows["Anna.Żuk"][key] for key in ("rank", "points", "discs", "brightwell")] == ["1", "2", "84", "84"]
    assert order(organiser, f"finish {id}")["state"] == "finished" and not any("start " in h for h in organiser.heard)
