import pytest

from plyhall._engines.faults import Unsupported
from plyhall._engines.process import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Request, Terms
from plyhall._engines.spec_reading import parse_spec
from plyhall._referee import parse_clock
from plyhall._rules import parse_game
from support import needs


@pytest.fixture(scope="module")
def engine():
    sessions = {}

    def engine(spec):
        needs.program(spec.rpartition(":")[2])
        if spec not in sessions:
            sessions[spec] = ProcessSession(parse_spec(spec), Patience(), Transcript(10**7))
        return sessions[spec]

    yield engine
    for session in sessions.values():
        session.close()


def said(session):
    return session._transcript.take().decode()


@pytest.mark.parametrize("variant", ["chess", "crazyhouse", "capablanca", "shogi", "xiangqi", "chess960"])
def test_fairy_stockfish_plays_its_variants(engine, variant):
    session, positions, moves = engine("uci:fairy-stockfish"), [parse_game(f"chess:{variant}").start()], []
    session.begin(Terms(positions[0], depth=2))
    for ply in range(6):
        request = Request(positions[-1], moves, positions)
        moves.append(positions[-1].legal_moves()[-1] if ply % 2 else session.think(request).move)
        positions.append(positions[-1].play(moves[-1]))
    assert len(set(positions)) == 7 and "> go depth 2\n" in said(session)


def test_stockfish_castles_to_mate_in_chess960(engine):
    session, start = (
        engine("uci:stockfish"),
        parse_game("chess:chess960").position("4rkr1/4p1p1/8/8/8/8/8/6KR w H - 0 1"),
    )
    session.begin(Terms(start, parse_clock("2s+0.1s")))
    thoughts = []
    thought = session.think(Request(start, left=2000, opponent_left=1500), thoughts.append)
    assert start.play(thought.move) and thoughts[-1].depth > 1
    text = said(session)
    assert "UCI_Chess960 value true" in text and "go wtime 2000 btime 1500 winc 100 binc 100\n" in text
    mate = parse_game("chess:chess960").position("4rkr1/4p1p1/8/8/8/8/8/4K2R w H - 0 1")
    session.begin(Terms(mate, nodes=5000))
    thought = session.think(Request(mate))
    assert "go nodes 5000\n" in said(session) and mate.play(thought.move).ending == "checkmate" and thought.score > 100


@pytest.mark.parametrize(
    ("spec", "game", "why"),
    [
        ("uci:stockfish", "chess:crazyhouse", "does not list the variant crazyhouse"),
        ("uci:stockfish", "8", "UCI is for chess"),
        ("option.Hush=1 uci:stockfish", "chess", "no option 'Hush'"),
        ("option.threads=0 uci:stockfish", "chess", "cannot be '0'"),
    ],
)
def test_what_it_cannot_do_is_refused(engine, spec, game, why):
    with pytest.raises(Unsupported, match=why):
        engine(spec).begin(Terms(parse_game(game).start()))
