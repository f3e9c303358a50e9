"""A designer's variants.ini, which on a server comes from the network."""

from random import Random

import pytest

from plyhall import GameError, parse_game
from plyhall._games.chess import judges
from plyhall._referee import Setup, parse_clock
from plyhall._rules import definition_from_word, definition_to_word
from support.command import plyhall

INI = """\
# Two of mine
[small:chess]
maxRank = 6
maxFile = f
castling = false
doubleStep = false
promotionRegionWhite = *6
startFen = rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1

[other:chess]
notAnOption = 1

[camels:small]
; a camel leaps three and one
customPiece1 = c:C
startFen = rcqkcr/pppppp/6/6/PPPPPP/RCQKCR w - - 0 1
"""


def test_only_the_sections_needed_are_kept():
    game = parse_game("chess:camels", INI)
    assert [line for line in game.definition.splitlines() if line[0] in "[#;"] == ["[small:chess]", "[camels:small]"]
    assert "B1:C4" in map(str, game.start().legal_moves())
    assert parse_game(game.name, game.definition) == game
    assert parse_game("chess:shogi", INI) == parse_game("chess:shogi")


def test_a_file_from_windows_is_the_same_game():
    saved = "\ufeff" + INI.replace("\n", " \r\n").replace(" = ", "\t=").replace("=false", "=false  # why")
    assert parse_game("chess:Camels", saved) == parse_game("chess:camels", INI)


def test_the_definition_is_stored_with_the_match():
    game = parse_game("chess:camels", INI)
    setup = Setup.draw(game, ["a", "b"], [parse_clock("1h")] * 2, Random(0))
    assert Setup.from_json(setup.to_json()).game == game
    word = definition_to_word(game.definition)
    assert word.split() == [word]
    assert definition_from_word(word) == game.definition


def test_definitions_of_one_name_do_not_meet():
    slow, usual = (parse_game("chess:mine", f"[mine:chess]\ndoubleStep = {flag}") for flag in ("false", "true"))
    assert [len(game.start().play("G1:F3").legal_moves()) for game in (slow, usual, slow)] == [12, 20, 12]
    assert slow != usual
    assert slow.pool != usual.pool
    for definition in ("", "[heir:mine]"):
        with pytest.raises(GameError, match="mine"):
            parse_game("chess:heir" if definition else "chess:mine", definition)


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("[y:chess]", "'x' is not defined; the definition has y"),
        ("[x:nothing]", "'nothing' is not defined"),
        ("[x:y]\n[y:x]", "inherits from itself"),
        ("[x:chess]\n[x:shogi]", "defined twice"),
        ("[chess]\n[x:chess]", "built-in"),
        ("[x:chess]\ncastlng = false", "line 2 .* no option 'castlng'"),
        ("[x:chess]\ncastling = True", "castling is true or false"),
        ("[x:chess]\ncastling", "expected option = value"),
        ("[x:chess]\nmaxRank = 11", "from 1 to 10"),
        ("[x:chess]\nmaxRank = 6", "do not fit the board"),
        ("[x:chess]\nstartFen =", "has no value"),
        ("[x]", "cannot be played"),
        ("[x:bughouse]", "two boards"),
        ("[x:chess]\n" + "castling = false\n" * 500, "at most 8000"),
        ("[x:chess]\nflagRegion = " + "a1 " * 3000, "at most 8000"),
        ("#" * 1_000_001, "at most 1000000"),
    ],
    ids=lambda text: text[:30],
)
def test_refused_definitions(definition, cause):
    with pytest.raises(GameError, match=cause):
        parse_game("chess:x", definition)


def test_only_chess_has_definitions():
    with pytest.raises(GameError, match="Othello cannot have a definition"):
        parse_game("8", INI)


def test_a_position_that_overruns_pyffish_is_only_refused():
    rows = "/".join(["k11", "pp10", "12", "12", "12", "3A4A3", "12", "2A2A3A2", "12", "A2A3A3K"])
    with pytest.raises(GameError, match=r"pyffish fails|more than 8000"):
        parse_game("chess:x", f"[x:amazon]\nmaxRank = 10\nmaxFile = l\nwallingRule = duck\nstartFen = {rows} w - - 0 1")
    assert len(parse_game("chess:camels", INI).start().play("A2:A3").legal_moves()) > 5


def test_a_judge_is_replaced_before_definitions_pile_up(monkeypatch):
    monkeypatch.setattr(judges, "MAX_DEFINITIONS", 3)
    judges.dismiss()
    first = parse_game("chess:x", "[x:chess]\nnMoveRule = 70")
    (judge,) = judges._idle[True]
    for number in (71, 72, 73):
        parse_game("chess:x", f"[x:chess]\nnMoveRule = {number}")
    assert judge.process.poll() is not None
    assert len(first.start().play("E2:E4").legal_moves()) == 20


def test_explain_and_play_take_a_file(tmp_path):
    (tmp_path / "variants.ini").write_text(INI, "utf-16")
    flags = ("--variants", tmp_path / "variants.ini")
    assert plyhall("explain", "chess:camels", *flags).stdout.startswith("chess:camels\nA designer's variant of chess")
    assert "line 11" in plyhall("explain", "chess:other", *flags).stderr
    # Whichever side is drawn, one of these is a camel's leap.
    moves = "b1c4\nb6c3\nresign\n"
    played = plyhall("play", "chess:camels", *flags, "--opponent", "builtin:random", input=moves)
    assert "B1:C4" in played.stdout or "B6:C3" in played.stdout
    assert "by resignation" in played.stdout


def test_the_terminal_tells_of_check_and_how_the_game_ended(tmp_path):
    # The seed draws the colours. White's only move takes the last piece.
    position = "7k/8/8/8/8/8/1q6/K7 w - - 0 1"
    flags = ("--position", position, "--opponent", "builtin:random")
    for seed in range(20):
        played = plyhall("play", "chess", *flags, "--seed", seed, "--save", tmp_path / f"{seed}.pgn", input="Kxb2\n")
        if "White: you" in played.stdout:
            break
    assert "You are in check." in played.stdout
    assert "Game over, by insufficient material." in played.stdout
    assert "1. Kxb2" in (tmp_path / f"{seed}.pgn").read_text()
