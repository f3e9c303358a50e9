import csv
import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from plyhall._arena.openings import Openings
from plyhall._arena.settings import read_settings
from plyhall._errors import PlyhallError
from support.arena import FAKE, NO_OPENING, arguments, check, fake, journal, match, refusal, wait_for
from support.command import PLYHALL, plyhall

RANDOM = ["builtin:random", "builtin:random"]
FAKES = [fake("good", "name=first"), fake("last", "name=last")]


def games_in(folder):
    return sorted((each["pair"], each["half"], each["digest"], each["points"]) for each in journal(folder))


@pytest.mark.parametrize("game", ["6", "s6r10", "6k", "s6ka", "kropki:8:russian:random-crosses"])
def test_every_game_is_kept_as_a_record_that_checks(tmp_path, game):
    results = match(game, RANDOM, "--games", 4, "--out", tmp_path, "--seed", 1, *NO_OPENING)
    reports = check(*tmp_path.glob("games.*"))
    assert [each["status"] for each in reports] == ["ok"] * 4
    assert (results["games"], results["moves"]) == (4, sum(each["moves"] for each in reports))
    first, second = results["engines"]
    assert (first["name"], second["name"]) == ("builtin:random", "builtin:random#2")
    assert (first["wins"], first["draws"], first["losses"]) == (second["losses"], second["draws"], second["wins"])
    assert first["wins"] + first["draws"] + first["losses"] == 4 and first["forfeits"] == second["forfeits"] == 0


def test_results_agree_with_the_records(tmp_path):
    results = match("6", FAKES, "--games", 21, "--random-plies", 4, "--out", tmp_path, "--seed", 2)
    lines = (tmp_path / "games.ggf").read_text().splitlines()
    margins = [float(re.search(r"RE\[(.*?)\]", line)[1]) * (1 if "PB[first]" in line else -1) for line in lines]
    first = results["engines"][0]
    assert (first["wins"], first["losses"]) == (sum(m > 0 for m in margins), sum(m < 0 for m in margins))
    assert first["mean_margin"] == round(sum(margins) / 21, 2)
    points = [(m > 0) + (m >= 0) for m in margins]
    plays = [line.partition("BO[")[2].replace("/", "]").split("[") for line in lines]
    plays = [tuple(move[:2] for move in play) for play in plays]
    pairs = list({(plays[n], plays[n + 1]): points[n] + points[n + 1] for n in range(0, 20, 2)}.values())
    assert results["repeats"] == 2 * (10 - len(pairs))
    assert first["pentanomial"] == [pairs.count(cell) for cell in range(5)]
    openings = [re.findall(r"[^A-Z][BW]\[(\w+)", line.replace("]", "] "))[:4] for line in lines]
    assert openings[0:20:2] == openings[1::2] and len(set(map(tuple, openings))) > 5
    assert ["PB[first]" in line for line in lines] == [True, False] * 10 + [True]
    with (tmp_path / "standings.csv").open(newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert int(rows["first"]["wins"]) == first["wins"] == int(rows["last"]["losses"])


def test_a_seed_reproduces_a_run_whatever_the_concurrency(tmp_path):
    for name, seed, concurrency in (("a", 5, 1), ("b", 5, 2), ("c", 6, 1)):
        match(
            "s6r10",
            [RANDOM[0], FAKES[0]],
            "--games",
            8,
            "--seed",
            seed,
            "--concurrency",
            concurrency,
            "--out",
            tmp_path / name,
        )
    assert games_in(tmp_path / "a") == games_in(tmp_path / "b") != games_in(tmp_path / "c")


def test_repeated_games_are_counted_and_give_no_nan():
    done = plyhall(*arguments("4", [fake("good")] * 2, "--games", 6, "--sprt", "0,5", *NO_OPENING))
    assert "4 of 6 games repeat" in done.stdout
    assert "every pair scored the same" in done.stdout and not re.search(r"\b(nan|inf)\b", done.stdout, re.IGNORECASE)


def test_an_sprt_stops_the_run_and_is_drawn(tmp_path):
    command = ("6", FAKES, "--sprt", "100,200", "--random-plies", 6, "--seed", 1, "--out", tmp_path)
    results = match(*command)
    assert results["sprt"]["accepted"] == "H0" and results["sprt"]["llr"] <= -2.944 and results["games"] < 200
    report = (tmp_path / "report.html").read_text()
    assert report.count("<polyline") == 2 and "H0 accepted" in report and "nan" not in report.lower()
    assert match(*command, "--resume")["games"] == results["games"]


def test_a_gauntlet_from_a_toml_file(tmp_path):
    shutil.copy(FAKE, tmp_path / "bot.py")
    (tmp_path / "book.txt").write_text("f5d6c3\nf5f6e6\n")
    tables = "".join(f'[[engine]]\nname = "{n}"\ncommand = "line:python3 -S bot.py good"\n' for n in "abc")
    text = f'game = 8\ngames = 100\ngauntlet = true\nclock = "9m"\nopenings = "book.txt"\nout = "run"\n{tables}'
    (tmp_path / "test.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    results = json.loads(plyhall("match", tmp_path / "test.toml", "--games", 4, "--json").stdout)
    assert [(each["name"], each["games"]) for each in results["engines"]] == [("a", 8), ("b", 4), ("c", 4)]
    records = (tmp_path / "run" / "games.ggf").read_text()
    assert records.count("B[f5]W[d6]B[c3]") == records.count("B[f5]W[f6]B[e6]") == 4


def test_openings_from_positions_and_from_whole_games(tmp_path):
    cells = "-" * 19 + "X-------XX------XO" + "-" * 27
    (tmp_path / "book.obf").write_text(f"{cells} O;\n")
    match("8k", FAKES, "--games", 2, "--openings", tmp_path / "book.obf", "--out", tmp_path / "a")
    assert (tmp_path / "a" / "games.ggf").read_text().replace(" ", "").count(cells.replace("X", "*") + "O]") == 2
    games = tmp_path / "a" / "games.ggf"
    assert "--opening-plies" in refusal("8", FAKES, "--openings", games)
    assert "does not fit" in refusal("10", FAKES, "--openings", games, "--opening-plies", 6)
    assert match("8", FAKES, "--games", 2, "--openings", games, "--opening-plies", 50)["moves"] < 30


def test_chess_openings_from_an_epd_file(tmp_path):
    (tmp_path / "book.epd").write_text('k7/8/1K6/8/8/8/8/7R w - - 98 70\r\n\r\nk7/8/PK6/8/8/8/7r/8 w - - id "x";\r\n')
    openings = Openings(read_settings({"game": "chess", "engine": RANDOM, "openings": tmp_path / "book.epd"}))
    assert {openings.of_round(1, number).start for number in range(2)} == {
        "k7/8/1K6/8/8/8/8/7R_w_-_-_98_70",
        "k7/8/PK6/8/8/8/7r/8_w_-_-_0_1",
    }


def test_a_designers_variant_is_kept_with_the_run(tmp_path):
    rules = "[tiny:chess]\nmaxRank = 5\nmaxFile = 5\nstartFen = rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1\n"
    (tmp_path / "mine.ini").write_text(rules + "promotionRegionWhite = *5\ndoubleStep = false\ncastling = false\n")
    more = ("--variants", tmp_path / "mine.ini", "--position", "4k/P4/5/4p/K4 w - - 90 1", "--out", tmp_path / "out")
    results = match("chess:tiny", RANDOM, "--games", 2, "--seed", 1, *more)
    assert [engine["forfeits"] for engine in results["engines"]] == [0, 0]
    assert "maxRank" in (tmp_path / "out" / "variants.ini").read_text()
    assert [each["status"] for each in check(tmp_path / "out" / "games.pgn")] == ["ok", "ok"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_with_each_game_once(tmp_path, ending):
    engines = [fake("good", pause=0.01), fake("last")]
    command = ("--games", 40, "--random-plies", 3, "--clock", "9m", "--concurrency", 2, "--out")
    out = tmp_path / "out"
    run = subprocess.Popen([*PLYHALL, *arguments("4", engines, *command, out)], stdout=subprocess.DEVNULL)
    wait_for(lambda: len(journal(out)) >= 3)
    run.send_signal(ending)
    assert run.wait(30) in (130, -9) and len(journal(out)) < 40
    with (out / "journal.jsonl").open("a") as file:
        file.write('{"pair":19,"ha')
    results = match("4", engines, *command, out, "--resume")
    assert results["games"] == len(check(out / "games.ggf")) == 40
    match("4", [fake("good"), fake("last")], *command, tmp_path / "whole", "--seed", results["seed"])
    assert games_in(out) == games_in(tmp_path / "whole")


def test_a_changed_program_or_setting_is_named(tmp_path):
    script = shutil.copy(FAKE, tmp_path / "bot.py")
    engines, out = [fake("good", script=script), fake("last")], ("--out", tmp_path / "out")
    match("4", engines, "--games", 2, "--seed", 1, *out)
    before = journal(tmp_path / "out")
    same = ("--clock", "10m", "--games", 2, "--resume", *out)
    assert 'clock was "10m" and is now "9m"' in refusal("4", engines, *same, "--clock", "9m")
    assert "seed was 1" in refusal("4", engines, *same, "--seed", 2)
    assert "2 games already" in refusal("4", engines, *same, "--games", 1)
    script.write_text(script.read_text() + "\n")
    assert re.search("program of bot has changed.*bot.py", refusal("4", engines, *same))
    assert journal(tmp_path / "out") == before
    assert match("4", engines, "--games", 4, "--resume-anyway", *out)["games"] == 4


def test_a_folder_of_format_1_resumes(tmp_path):
    """Never make this fixture afresh: it stands for the folders that users have."""
    shutil.copytree(Path(__file__).with_name("run-1"), tmp_path, dirs_exist_ok=True)
    before = journal(tmp_path / "out")
    done = plyhall("match", tmp_path / "match.toml", "--resume", "--json")
    assert "Resuming after 3 games" in done.stderr and json.loads(done.stdout)["games"] == 6
    assert journal(tmp_path / "out")[:3] == before
    # The fourth game must come from the third one's opening.
    starts = [each["record"].partition("BO[")[2].split("]")[:4] for each in journal(tmp_path / "out")]
    assert starts[2] == starts[3] != starts[0]


def test_other_files_are_not_overwritten(tmp_path):
    (tmp_path / "games.ggf").write_text("mine")
    assert "games.ggf" in refusal("4", FAKES, "--out", tmp_path)
    assert (tmp_path / "games.ggf").read_text() == "mine"


@pytest.mark.parametrize(
    ("game", "engines", "more", "said"),
    [
        ("8", RANDOM[:1], {}, "two engines"),
        ("8", ["builtin:best", "builtin:random"], {}, "builtin:basic"),
        ("8", ["usi:lesserkai", "builtin:random"], {}, "gtp:"),
        ("8", ["colour=red line:x", "builtin:random"], {}, "no setting 'colour'"),
        ("8", ["line:bot 'unclosed", "builtin:random"], {}, "quotation"),
        ("8", ["name=a line:x", "name=A line:y"], {}, "named a"),
        ("free:8x8", RANDOM, {}, "with rules"),
        ("8", RANDOM, {"sprt": "5"}, "two numbers"),
        ("8", [*RANDOM, "builtin:basic"], {"sprt": "0,5"}, "exactly two"),
        ("8", RANDOM, {"games": 0}, "games must be"),
        ("8", RANDOM, {"hang_timeout": float("nan")}, "hang_timeout must be"),
        ("4", RANDOM, {"random_plies": 40}, "fewer"),
    ],
)
def test_a_wrong_call_is_explained(game, engines, more, said):
    with pytest.raises(PlyhallError, match=said):
        Openings(read_settings({"game": game, "engine": engines, **more})).of_round(1, 0)
