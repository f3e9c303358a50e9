import pickle
import subprocess
import sys
from random import Random

import pytest

from plyhall import GameError, IllegalMove, parse_game, parse_move
from plyhall._games.chess import judges
from plyhall._referee import Match, Setup, parse_clock
from support.playing import think

CASTLES = "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1"
GATES = "4k3/6P1/8/8/8/8/8/1N2K2R[HE] w KB - 0 1"
SHUFFLE = ["Nf3", "Nf6", "Ng1", "Ng8"]


def at(variant, fen=None):
    game = parse_game(f"chess:{variant}")
    return game.position(fen) if fen else game.start()


def after(position, moves):
    for move in moves.split() if isinstance(moves, str) else moves:
        position = position.play(position.typed(move))
    return position


@pytest.mark.parametrize(
    ("typed", "name", "size", "moves"),
    [
        ("chess", "chess", (8, 8), 20),
        ("Chess:Chess", "chess", (8, 8), 20),
        ("chess:crazyhouse", "chess:crazyhouse", (8, 8), 20),
        ("chess:capablanca", "chess:capablanca", (10, 8), 28),
        ("chess:shogi", "chess:shogi", (9, 9), 30),
        ("chess:xiangqi", "chess:xiangqi", (9, 10), 44),
        ("chess:amazons", "chess:amazons", (10, 10), 2176),
        ("chess:chess960", "chess:fischerandom", (8, 8), 20),
    ],
)
def test_names_and_starts(typed, name, size, moves):
    game = parse_game(typed)
    assert game.name == name == parse_game(name).name
    assert tuple(map(len, game.start().diagram().axes)) == size
    assert len(game.start().legal_moves()) == moves
    assert game.start().fen in game.explain()[1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("chess:crazyhose", "did you mean crazyhouse"), ("chess:\0", "unknown chess"), ("chess:bughouse", "two boards")],
)
def test_refused_names(name, cause):
    with pytest.raises(GameError, match=cause):
        parse_game(name)


def test_without_pyffish_the_extra_is_named():
    code = "import sys; sys.modules['pyffish'] = None; from plyhall._cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "explain", "chess"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "plyhall: chess needs the chess extra: in Plyhall's folder, pip install '.[chess]'\n",
    )


@pytest.mark.parametrize(
    ("variant", "fen", "canonical", "also"),
    [
        ("chess", None, "E2:E4", "e4 e2e4 E2E4 e2-e4"),
        ("chess", None, "G1:F3", "Nf3 nf3 Ng1-f3"),
        ("chess", CASTLES, "E1:G1&H1:F1", "E1:G1 E1:H1 H1:F1&E1:G1 O-O 0-0 e1g1"),
        ("chess", CASTLES, "E1:C1&A1:D1", "E1:C1 O-O-O"),
        ("chess", CASTLES, "B7:A8(N)", "b7a8n bxa8=N bxa8N B7:(n)A8"),
        ("chess", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "E5:D6", "exd6 e5d6"),
        ("chess", "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1", "D2:C3", "Bxc3"),
        ("chess", "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1", "B2:C3", "bxc3"),
        ("capablanca", "r4k3r/10/10/10/10/10/10/R4K3R b KQkq - 0 1", "F8:I8&J8:H8", "F8:I8 O-O"),
        ("capablanca", "r4k3r/10/10/10/10/10/10/R4K3R w KQkq - 0 1", "F1:C1&A1:D1", "f1c1 O-O-O"),
        ("fischerandom", "4k3/8/8/8/8/8/8/RK6 w A - 0 1", "B1:C1&A1:D1", "B1:A1 O-O-O b1a1"),
        ("fischerandom", "4k3/8/8/8/8/8/8/RK6 w A - 0 1", "B1:C1", "Kc1"),
        ("fischerandom", "4k3/8/8/8/8/8/8/6KR w H - 0 1", "G1:G1&H1:F1", "G1:H1 O-O"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[PN] w - - 0 1", "H3(P)", "(P)H3 P@h3 @h3"),
        ("shogi", "4k4/9/9/9/9/9/9/1B7/4K4[] w - - 0 1", "B2:H8(+B)", "b2h8+ Bh8=H"),
        ("shogi", "4k4/9/9/9/9/9/9/1B7/4K4[] w - - 0 1", "B2:H8", "b2h8 Bh8"),
        ("shogi", "4k4/P8/9/9/9/9/9/9/4K4[] w - - 0 1", "A8:A9(+P)", "A8:A9"),
        ("xiangqi", None, "B3:B10", "b3b10 Cxb10"),
        ("xiangqi", None, "B1:C3", "Hc3 Nc3"),
        ("amazons", None, "D1:D7&G7", "d1d7,d7g7 G7&D1:D7"),
        ("duck", None, "E2:E4&E5", "e2e4,e4e5 e4,e5"),
        ("seirawan", GATES, "B1:C3&B1(H)", "b1c3h Nc3/H"),
        ("seirawan", GATES, "G7:G8(H)", "g7g8h"),
        ("seirawan", GATES, "E1:G1&H1:F1&E1(E)", "e1g1e E1:G1&E1(E) O-O/E"),
        ("seirawan", GATES, "E1:G1&H1:F1&H1(E)", "h1e1e O-O/Eh1"),
        ("janggi", None, "()", "pass e2e2 --"),
        ("flipello", None, "E3(P)", "E3'x'"),
    ],
)
def test_spellings(variant, fen, canonical, also):
    position = at(variant, fen)
    assert parse_move(canonical) in position.legal_moves()
    for text in also.split():
        assert str(position.canonical(position.typed(text))).removesuffix("'x'") == canonical, text


def test_castling_moves_both_pieces_and_keeps_its_messages():
    position = at("chess", CASTLES)
    assert position.play("E1:G1").fen == "r3k2r/1P6/8/8/8/8/8/R4RK1 b kq - 1 1"
    assert str(position.canonical(parse_move("E1:G1'Eval+1'"))) == "E1:G1&H1:F1'Eval+1'"


@pytest.mark.parametrize(
    ("move", "name", "why"),
    [
        ("E1:E3", "Move", "cannot make that move"),
        ("A8:A7", "Move", "White has no piece"),
        ("E1:E9", "OffBoard", "E9"),
        ("E1.5:E2", "OffBoard", "E1.5"),
        ("E1:E2:E3", "Move", "cannot make"),
        ("()", "Pass", "cannot pass"),
        ("A1(Q)", "Occupied", "A1"),
        ("B7:B8", "Move", "not complete"),
        ("B7:B8(K)", "Move", "cannot make"),
        ("E1:G1&H1:H2", "Move", "cannot make"),
        ("E1:E2&E1:E2", "Move", "cannot make"),
        ("'e4'", "Move", "not a legal move"),
    ],
)
def test_refusals(move, name, why):
    with pytest.raises(IllegalMove, match=why) as refusal:
        at("chess", CASTLES).play(move)
    assert refusal.value.name == f"Illegal-{name}"


def test_a_bishops_move_is_never_taken_for_a_pawns():
    with pytest.raises(IllegalMove):
        at("chess", "4k3/8/8/8/8/2n5/1P6/4K3 w - - 0 1").typed("Bxc3")


@pytest.mark.parametrize(
    ("variant", "fen", "moves", "winner", "ending"),
    [
        ("chess", None, "f3 e5 g4 Qh4", 1, "checkmate"),
        ("chess", "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", None, "stalemate"),
        ("chess", None, SHUFFLE * 2, None, "repetition"),
        ("crazyhouse", None, SHUFFLE * 2, None, "repetition"),
        ("chess", "7k/8/8/8/8/8/8/KR6 w - - 98 80", "Rb2 Kg8", None, "the move count"),
        ("chess", "7k/8/6K1/8/8/8/8/1R6 w - - 99 80", "Rb8", 0, "checkmate"),
        ("chess", "7k/8/8/8/8/8/1r6/KN6 w - - 0 1", "Kxb2", None, "insufficient material"),
        ("kingofthehill", "7k/8/8/8/8/8/1r6/K7 w - - 0 1", "Kxb2 Kh7 Kc3 Kh8 Kd4", 0, "the variant's own rule"),
        ("shogi", None, ["h2g2", "b8c8", "g2h2", "c8b8"] * 3, None, "repetition"),
        # Whoever keeps checking loses.
        ("xiangqi", "3k5/R8/9/9/9/9/9/9/9/5K3 w - - 0 1", ["a9a10", "d10d9", "a10a9", "d9d10"] * 2, 1, "repetition"),
    ],
)
def test_games_end_by_themselves(variant, fen, moves, winner, ending):
    end = after(at(variant, fen), moves)
    assert (end.outcome.winner, end.ending, end.legal_moves()) == (winner, ending, [])


def test_shogi_forbids_mate_by_dropping_a_pawn():
    position = at("shogi", "7lk/7p1/8G/9/9/9/9/9/K8[PG] w - - 0 1")
    assert position.play("I8(G)").outcome.winner == 0
    with pytest.raises(IllegalMove):
        position.play("I8(P)")
    assert not at("shogi", "8k/9/8G/9/9/9/9/9/K8[P] w - - 0 1").play("I8(P)").outcome


def test_history_survives_pickling_and_long_games():
    start = at("chess")
    early = after(start, SHUFFLE + SHUFFLE[:3])
    assert after(pickle.loads(pickle.dumps(early)), "Ng8").ending == "repetition"
    after(early, "e5 a3 a6 b3 b6 c3 c6 d3 d6 h3 h6 g3 g6")
    assert len(start.legal_moves()) == 20  # forgotten by now, and asked for again


def test_a_match_and_its_replay_ignore_what_came_before_the_start():
    game, clocks = parse_game("chess"), [parse_clock("1h")] * 2
    match = Match(Setup.draw(game, ["a", "b"], clocks, Random(0), after(game.start(), SHUFFLE)))
    for ply, text in enumerate(SHUFFLE * 2):
        (board, player), *_ = match.due()
        match.move(player, 0, ply, board.position.typed(text), 0)
    again = Match.replay(Setup.from_json(match.setup.to_json()), match.log)
    assert match.result == again.result is not None


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "not a FEN"),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "number of kings"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "do not fit the board"),
        ("4k3/8/8/8/8/8/8/4K2Z w - - 0 1", "piece or sign"),
        ("4k3/8/8/8/8/8/8/4K3 w KQ - 0 1", "castling"),
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "not to move is in check"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "not a FEN"),
        ("4k3/8/8/8/8/8/8/4K3\0 w", "not a FEN"),
    ],
)
def test_refused_positions(fen, cause):
    with pytest.raises(GameError, match=cause):
        parse_game("chess").position(fen)


def test_the_diagram_has_kinds_hands_and_walls():
    diagram = at("shogi", "4k4/9/+P8/9/9/9/9/9/4K4[GPPb] w - - 0 1").diagram()
    assert [piece[:3] for piece in diagram.pieces] == [((1, 7), 0, "+P"), ((5, 1), 0, "K"), ((5, 9), 1, "K")]
    assert diagram.hands == (("G", "P", "P"), ("B",))
    assert at("amazons").play("D1:D7&G7").diagram().missing == {(7, 7)}


def test_chess960_draws_its_start():
    game = parse_game("chess:fischerandom")
    ranks = {game.start(Random(seed)).fen[:8] for seed in range(10)}
    assert len(ranks) > 5
    for rank in ranks:
        assert rank.index("r") < rank.index("k") < rank.rindex("r")
        assert (rank.index("b") + rank.rindex("b")) % 2


@pytest.mark.parametrize(
    ("variant", "fen", "best"),
    [
        ("chess", "6k1/5ppp/8/8/8/8/PPP2PPP/1NBRK1N1 w - - 0 1", "D1:D8"),
        ("chess", "rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 1", "F3:G5"),
        ("shogi", "4k4/9/4P4/9/9/9/9/9/4K4[GS] w - - 0 1", "E8(G)"),
    ],
)
def test_the_basic_player_sees_mates_and_loose_pieces(variant, fen, best):
    assert str(think("basic", at(variant, fen), 0, Random(0)).move) == best


def test_a_judge_that_was_killed_is_replaced():
    at("chess").play("E2:E4")
    for judge in judges._idle[False]:
        judge.process.kill()
    assert len(at("chess").play("D2:D4").legal_moves()) == 20
    assert "pyffish" not in sys.modules
