import json
import sys
from decimal import Decimal

import pytest

from plyhall import parse_game
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._engines.process import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Request, Terms
from plyhall._engines.spec import EngineSpec
from plyhall._records.checking import check_record
from plyhall._records.formats import read_records
from plyhall._referee import parse_clock
from support import needs
from support.command import plyhall

# Answers `protover` with its first argument, and each `go` with the next one.
SCRIPTED = """
import sys
features, *answers = sys.argv[1:]
for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word == "quit":
        break
    reply = {"protover": features, "ping": "pong " + rest, "h2h3": "Illegal move:h2h3", "?": "move P@d3"}.get(word, "")
    print(answers.pop(0) if word == "go" else reply, flush=True)
"""
MODERN = 'feature ping=1 setboard=1 usermove=1 variants="chess,xiangqi,shogi,amazons,fischerandom" done=1'
FAIRYMAX = 'tellics say hello\nfeature setboard=0 ping=1 done=0\nfeature variants="normal,capablanca"\nfeature done=1'
EDAX = 'feature setboard=1 ping=1 myname="Edax 4.6" variants="reversi" smp=1 done=1'
CASTLES = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"


@pytest.fixture
def talk():
    """Plays `moves` from the start and asks for each answer. Gives the last thought, and the lines sent."""
    engines = []

    def talk(features, game, *answers, start=None, moves="", clock="1m+0.5s", left=50_000, options=None):
        transcript = Transcript(100_000)
        spec = EngineSpec("xboard", (sys.executable, "-c", SCRIPTED, features, *answers), options=options or {})
        engines.append(engine := ProcessSession(spec, Patience(60, 60), transcript))
        rules = parse_game(game)
        befores, played = [rules.position(start) if start else rules.start()], []
        engine.begin(Terms(befores[0], clock and parse_clock(clock), None if clock else 4, Decimal(0)))
        for text in moves.split():
            played.append(befores[-1].typed(text))
            befores.append(befores[-1].play(played[-1]))
        for _ in answers or [None]:
            thought = engine.think(Request(befores[-1], played, befores, left, 40_000))
            played.append(thought.move)
            befores.append(befores[-1].play(thought.move))
        return thought, [line[2:] for line in transcript.take().decode().splitlines() if line.startswith("> ")]

    yield talk
    for engine in engines:
        engine.close(politely=False)


def test_a_move_with_its_clock_and_score(talk):
    thought, sent = talk(MODERN, "chess", "# noise\n 3  -25  0  400 e5\nmove e7e5", moves="e4")
    assert (str(thought.move), thought.score) == ("E7:E5", -0.25)
    assert {"level 0 1:00 0.5", "usermove e2e4", "force", "easy"} <= set(sent)
    assert sent[-3:] == ["time 5000", "otim 4000", "go"]
    assert not any(line.startswith("variant") for line in sent)


def test_the_depth_is_set_after_new(talk):
    _, sent = talk(MODERN, "chess", "move e2e4", clock=None)
    assert sent.index("new") < sent.index("sd 4")


@pytest.mark.parametrize(
    ("game", "start", "moves", "told", "answer", "move"),
    [
        ("chess", CASTLES, "O-O-O", "e1c1", "move O-O", "E8:G8&H8:F8"),
        ("chess", CASTLES, "", None, "move b7b8", "B7:B8(Q)"),
        ("chess", CASTLES, "", None, "1/2-1/2 {early}\nmove bxa8=N", "B7:A8(N)"),
        ("chess:fischerandom", "rk6/8/8/8/8/8/8/6KR w Ha - 0 1", "O-O", "O-O", "move b8a8", "B8:C8&A8:D8"),
        ("chess:xiangqi", None, "h3e3", "h2e2", "move h9g7", "H10:G8"),
        ("chess:shogi", None, "c3c4 g7g6 b2h8+", "b2h8+", "move g9h8=", "G9:H8"),
        ("chess:amazons", None, "d1d7,d7g7", "d0d6,d6g6", "move a6a5,\nmove a5a4", "A7:A6&A5"),
    ],
)
def test_moves_are_translated(talk, game, start, moves, told, answer, move):
    thought, sent = talk(MODERN, game, answer, start=start, moves=moves)
    assert str(thought.move) == move
    assert told is None or f"usermove {told}" in sent


def test_without_setboard_the_position_is_edited(talk):
    _, sent = talk(FAIRYMAX, "chess", "move e8d8", start="4k3/8/8/8/8/8/8/4K2R b K - 0 1")
    at = sent.index("edit")
    assert sent[at : at + 7] == ["edit", "#", "Ke1", "Rh1", "c", "Ke8", "."]


@pytest.mark.parametrize(
    ("features", "game", "terms", "why"),
    [
        (FAIRYMAX, "chess:shogi", {}, "does not list the variant shogi"),
        (FAIRYMAX, "chess", {"start": "4k3/8/8/8/8/8/8/4K2R w - - 0 1"}, "castling rights"),
        (FAIRYMAX, "chess", {"options": {"Hash": "1"}}, "no option 'Hash'"),
        (FAIRYMAX, "8", {}, "variant reversi"),
        (EDAX, "8a", {}, "ordinary Othello"),
        (EDAX, "10", {}, "ordinary Othello"),
        (EDAX, "kropki:9:russian", {}, "for Othello and Chess"),
    ],
)
def test_what_an_engine_cannot_play_is_refused(talk, features, game, terms, why):
    with pytest.raises(Unsupported, match=why):
        talk(features, game, **terms)


@pytest.mark.parametrize(
    ("answer", "moves", "kind", "why"),
    [
        ("move e2e5", "", "illegal", "e2e5"),
        ("1-0 {I win}", "", "illegal", "claimed"),
        ("move e7e5", "h3", "protocol", "refused a legal move"),
    ],
)
def test_faults(talk, answer, moves, kind, why):
    with pytest.raises(Fault, match=why) as fault:
        talk(FAIRYMAX, "chess", answer, moves=moves)
    assert fault.value.kind == kind


@pytest.mark.parametrize(
    "answers", [["resign"], ["computer resigns"], ["0-1 {White resigns}"], ["move e2e4\nresign", "move e7e5"]]
)
def test_resigning(talk, answers):
    with pytest.raises(Resigned):
        talk(FAIRYMAX, "chess", *answers)


def test_edax_has_the_first_mover_as_white_and_is_never_sent_level(talk):
    thought, sent = talk(
        EDAX, "8", " 4  250  0  471 F3 c5\nmove P@f3", moves="d3 e3", left=10**7, options={"cores": "1"}
    )
    assert (str(thought.move), thought.score) == ("F3", 2.5)
    assert {"cores 1", "variant reversi", "setboard 8/8/8/3Pp3/3pP3/8/8/8 w - - 0 1", "P@d3", "P@e3"} <= set(sent)
    assert not any(line.startswith(("level", "time")) for line in sent)


def test_edax_is_hurried(talk):
    thought, sent = talk(EDAX, "8", "wait", clock="0.1s/move", left=100)
    assert (str(thought.move), sent[-2:]) == ("D3", ["go", "?"])


def test_edax_is_told_every_pass(talk):
    moves = "d3 c3 b3 b2 f5 a3 a1 c1"
    thought, sent = talk(EDAX, "8", "move P@e3", moves=moves + " pass", clock=None)
    assert str(thought.move) == "E3"
    assert "@@@@" in sent
    thought, sent = talk(EDAX, "8", moves=moves)
    assert str(thought.move) == "()"
    assert "go" not in sent


@pytest.mark.parametrize(
    ("game", "start"),
    [
        ("chess", None),
        ("chess:capablanca", None),
        # Whichever engine has White wins a rook by castling, and then has a pawn to promote.
        ("chess", "3k4/8/8/7P/8/8/1r6/R3K3 w Q - 0 1"),
        ("chess:capablanca", "3k6/10/10/9P/10/10/1r8/R4K4 w Q - 0 1"),
    ],
)
def test_fairymax_plays_sjaakii(tmp_path, game, start):
    engines = [f"--engine=xboard:{needs.program(name)}" for name in ("fairymax", "sjaakii")]
    flags = ["--position", start] if start else []
    done = plyhall("match", game, *engines, "--games=2", "--depth=3", "--json", "--out", tmp_path / "out", *flags)
    assert [engine["forfeits"] for engine in json.loads(done.stdout)["engines"]] == [0, 0], done.stderr
    (file,) = (tmp_path / "out").glob("games.*")
    records = list(read_records(file.read_bytes()))
    assert [check_record(record).status for record in records] == ["ok", "ok"]
    for record in records if start else ():
        assert str(record.moves[0].move).endswith("1:C1&A1:D1")
        assert any(each.move.parts[0].steps[-1].pieces for each in record.moves)
