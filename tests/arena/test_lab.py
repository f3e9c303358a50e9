"""Adjudication, runs that go on under other terms, books and logs."""

import shutil
from pathlib import Path

import pytest

import plyhall
from plyhall import PlyhallError, _native, run_match
from plyhall._arena.book import Book
from plyhall._arena.openings import Openings
from plyhall._arena.settings import read_settings
from plyhall._engines import process
from plyhall._engines.logs import LogFile, Transcript
from support.arena import check, fake, journal
from support.needs import missing


def first(position):
    return position.legal_moves()[0]


def last(position):
    return position.legal_moves()[-1]


def believing(margin):
    """A player who is sure of the first seat's margin."""
    return lambda p: first(p).with_messages(f"Eval{-margin if p.to_move else margin:+}")


def records(folder):
    (file,) = folder.glob("games.*")
    assert {each["status"] for each in check(file)} == {"ok"}
    return list(plyhall.read_records(file))


@pytest.mark.parametrize("game", ["6", "6a", "s6", "6k"])
def test_the_solver_gives_the_result_of_perfect_play(game, tmp_path):
    _native.find("othello") or missing("the native kernels")
    bidder = lambda p: last(p).with_messages("Bid+3")  # noqa: E731
    result = run_match(game, [first, bidder], games=4, seed=1, adjudicate_solve=10, out=tmp_path)
    assert result.adjudicated == 4
    for record in records(tmp_path):
        *_, position = record.positions()
        assert position.free_spaces == 10
        for move in plyhall.solve(position).moves:
            position = position.play(move)
        assert record.result.margin == position.outcome.margin - (record.komi or 0)


@pytest.mark.parametrize("game", ["8", "s8", "kropki:9:russian:cross", "chess"])
@pytest.mark.parametrize(
    ("margins", "winner", "plies"), [((30, 20), 0, 6), ((-20, -22), 1, 6), ((0, 1), None, 10), ((30, -30), 0, None)]
)
def test_only_scores_that_agree_end_a_game(game, margins, winner, plies, tmp_path):
    terms = {"adjudicate_win": "20,3", "adjudicate_draw": (1, 2, 10), "random_plies": 0, "out": tmp_path}
    result = run_match(game, map(believing, margins), games=2, **terms)
    assert result.adjudicated == (2 if plies else 0)
    if plies:
        assert {(each.result.winner, len(each.moves)) for each in records(tmp_path)} == {(winner, plies)}
        assert "2 of 2 games were adjudicated" in str(result)


def test_built_in_players_tell_their_scores_and_heed_nodes(tmp_path):
    _native.find("othello") or missing("the native kernels")
    engines = ["builtin:strong", "nodes=1 builtin:strong"]
    result = run_match("8", engines, games=4, seed=1, nodes=20_000, adjudicate_win="10,2", out=tmp_path)
    assert result.adjudicated == result.engines[0].wins == 4
    assert "nodes=20000" in (tmp_path / "logs" / "1-builtin_strong.log").read_text()


@pytest.mark.parametrize(
    ("game", "flags", "said"),
    [
        ("8", {"adjudicate_win": "20"}, "SCORE,MOVES"),
        ("8", {"adjudicate_win": "nan,2"}, "SCORE,MOVES"),
        ("8", {"adjudicate_draw": "1,2.5"}, "SCORE,MOVES"),
        ("8", {"adjudicate_win": "1,2", "adjudicate_draw": "1,2"}, "above that for a draw"),
        ("chess", {"adjudicate_solve": 10}, "only Othello"),
    ],
)
def test_wrong_terms_are_refused(game, flags, said):
    with pytest.raises(PlyhallError, match=said):
        run_match(game, [first, last], **flags)


def test_a_run_is_extended_and_judged_again(tmp_path):
    def run(out="a", **flags):
        return run_match("6", [first, last], seed=1, out=tmp_path / out, **flags)

    decided = run(sprt=(150, 200))
    assert decided.sprt.accepted == "H0"
    again = run(sprt=(0, 5), rejudge=True)
    assert (again.games, again.sprt.accepted, again.finished) == (decided.games, None, True)
    assert "SPRT [0, 5]" in (tmp_path / "a" / "report.html").read_text()
    with pytest.raises(PlyhallError, match="games already"):
        run(resume=True, games=2)
    with pytest.raises(PlyhallError, match="adjudication was null"):
        run(resume=True, games=100, adjudicate_win="5,5")
    for games in (decided.games + 3, decided.games + 10):
        longer = run(resume=True, games=games, sprt=(0, 5))
    whole = run("b", games=games, sprt=(0, 5))
    assert (longer.games, longer.meetings, longer.sprt) == (games, whole.meetings, whole.sprt)


def test_a_folder_of_format_2_resumes_with_its_book(tmp_path):
    """Never make this fixture afresh: it stands for the folders that users have."""
    shutil.copytree(Path(__file__).with_name("run-2"), tmp_path, dirs_exist_ok=True)
    before, file, book = journal(tmp_path / "out"), str(tmp_path / "match.toml"), tmp_path / "book.txt"
    text = book.read_text()
    book.write_text(text.replace("c5", "c4"))
    with pytest.raises(PlyhallError, match="openings changed"):
        run_match(file, [], resume=True)
    book.write_text(text)
    assert run_match(file, [], resume=True).games == 6 and journal(tmp_path / "out")[:3] == before
    starts = [each["record"].partition("BO[")[2].split("]")[:4] for each in journal(tmp_path / "out")]
    assert starts[2] == starts[3] != starts[0]
    assert run_match(file, [], resume=True, games=8).games == 8


def test_a_books_line_is_checked_when_it_is_drawn(tmp_path):
    book, warnings = tmp_path / "book.epd", []
    book.write_text("".join(f"k7/8/8/8/8/8/8/KR6 w - - 0 {n}\n" for n in range(1, 30)) + "k7/8/9 w - -\n")
    settings = read_settings({"game": "chess", "engine": ["builtin:random"] * 2, "openings": book})
    openings = Openings(settings, warnings.append)
    assert len(openings.starts(1, 30)) == 16 and not warnings
    assert len({openings.of_round(1, number) for number in range(30)}) == 29
    assert len(warnings) == 1 and "opening 30" in warnings[0]
    book.write_text("k7/8/9 w - -\n")
    with pytest.raises(PlyhallError, match="opening 1"):
        Openings(settings).starts(1, 1)


def test_a_position_can_be_pasted():
    cells = "-" * 27 + "OX------XXX" + "-" * 26
    settings = (
        read_settings({"game": "8", "engine": ["builtin:random"] * 2, "position": p}) for p in ("f5", f"{cells} O")
    )
    moves, position = (Openings(each).of_round(1, 0) for each in settings)
    assert (moves.moves, position.start) == (("F5",), str(plyhall.parse_game("8").start().play("f5")))


def test_a_full_log_keeps_its_end(tmp_path):
    transcript = Transcript(200)
    for number in range(300):
        transcript.add(b"< ", b"line %d" % number)
    text = transcript.take()
    assert text.startswith(b"# Earlier") and text.endswith(b"< line 299\n") and len(text) < 300
    for size in (1, 30, 2000):
        log = LogFile(tmp_path / "log", 1000)
        for number in range(300):
            log.write(b"x" * size + b" %d\n" % number)
        log.close()
        kept = (tmp_path / "log").read_bytes()
        assert kept.endswith(b"x 299\n") and kept.startswith(b"# Earlier") and 400 < len(kept) <= 1000
    engines = [first, fake("exit", "name=bad")]
    run_match("4", engines, games=6, out=tmp_path / "out", log_size=0.001, random_plies=0)
    assert (tmp_path / "out" / "logs" / "2-bad.log").read_text().endswith("! about to go wrong: exit\n")


def test_a_private_folder_is_copied_where_links_cannot_be_made(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(1314, "A required privilege is not held by the client")

    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "weights").write_text("1")
    (tmp_path / "book").write_text("2")
    monkeypatch.setattr(process.Path, "symlink_to", refuse)
    settings = f"dir={tmp_path} private_dir=true wrapper='sh -c \"cat data/weights book >&2 && exec $*\" sh'"
    with plyhall.open_engine(fake("good", settings)) as engine:
        assert str(engine.choose(plyhall.parse_game("8").start())) == "D3"


@pytest.mark.parametrize("plies", [None, 3, 9, 10])
@pytest.mark.parametrize("line", ["d3c3b3b2f5a3a1c1e3c2", "-" * 27 + "OX------XXX" + "-" * 26 + " O;"])
def test_a_plain_book_is_read_as_any_other(line, plies, tmp_path):
    """The first has a pass that is left out. A title makes the file one for the reader of records."""
    (tmp_path / "plain.txt").write_text(f"{line}\n" * 100)
    (tmp_path / "titled.txt").write_text("Openings\n" + f"{line}\n" * 100)
    plain, titled = (Book(tmp_path / name, plyhall.parse_game("8"), plies) for name in ("plain.txt", "titled.txt"))
    assert (len(plain), plain.line(7), plain.digest_of_played()) == (100, titled.line(7), titled.digest_of_played())
    assert (plies, len(plain.line(7).moves)) in ((None, 11), (plies, plies), (plies, 0))
