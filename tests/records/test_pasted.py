import pytest

from plyhall import PlyhallError, Record
from plyhall._drawing.pictures import scene_at
from plyhall._records.pasted import read_pasted, read_position
from plyhall._rules import parse_game
from support.records import PGN, WITH_PASS, played, random_record

AFTER_F5 = "--------/--------/--------/---O*---/---***--/--------/--------/--------:O"
ROWS = AFTER_F5[:-2].split("/")
FLAT = "".join(ROWS).replace("*", "X")
EDAX = "  A B C D E F G H\n" + "".join(
    f"{n} {' '.join(row)} {n}{ {2: ' O to move', 4: ' O: discs = 1', 5: ' *: discs = 4'}.get(n, '') }\n"
    for n, row in enumerate(ROWS, 1)
)
FRAMED = "+--------+\n" + "".join(f"|{row}|\n" for row in ROWS) + "+--------+\nTurn: white"


@pytest.mark.parametrize(
    "text",
    [
        AFTER_F5,
        f"{FLAT} O",
        f"{FLAT}O",
        f" {FLAT.lower().replace('-', '.')} w\r\n",
        f"{FLAT} O; D6:+0; F4:-2;",
        f"{FLAT}\nWhite to move\n",
        "\r\n".join([*ROWS, "O"]),
        " ".join([*ROWS, "O"]),
        EDAX,
        "\n".join(reversed(EDAX.splitlines())),
        FRAMED,
        "f5",
        "1. F5",
    ],
)
def test_one_othello_position_however_it_is_written(text):
    game = parse_game("8")
    assert str(game.position(text)) == str(read_position(text, game)) == AFTER_F5


@pytest.mark.parametrize("name", ["4", "8", "10", "88", "14"])
def test_what_show_prints_is_a_position(name):
    record = random_record(name, 1, length=7)
    assert read_position(str(scene_at(record, None).text()), record.game) == list(record.positions())[-1]


@pytest.mark.parametrize(
    ("name", "text", "moves"),
    [
        ("8", WITH_PASS, "D3 C3 B3 B2 F5 A3 A1 C1 () E3"),
        ("8", f"{FLAT} O; d6c3", "D6 C3"),
        ("8", f"{EDAX}\nd6 c3", "D6 C3"),
        ("8", "Tiger: f5d6c3d3c4", "F5 D6 C3 D3 C4"),
        ("chess", "position startpos moves e2e4", "E2:E4"),
        ("8k", "1. f5 d6 2. c3", "F5 D6 C3"),
        ("10", "G6/E7#\nD4", "G6 E7 D4"),
        ("8", PGN, "D3 C3 B3 D2 E1 D6 D7 E3 F4"),
        ("chess", "1.f3 e5 2. g4 Qh4# 0-1", "F2:F3 E7:E5 G2:G4 D8:H4"),
        ("chess", "e2e4, g8f6", "E2:E4 G8:F6"),
        ("kropki:20:russian", "c3 d4 J10k11", "C3 D4 J10 K11"),
    ],
)
def test_a_list_of_moves(name, text, moves):
    game = parse_game(name)
    record = read_pasted(text, game)
    assert played(record) == moves
    end = read_position(text, game)
    assert end.game == game and str(end) == str(list(record.positions())[-1])


def test_a_text_may_tell_its_own_game():
    assert read_pasted("1. e4 Nf6").game.name == "chess"
    assert read_pasted(f"{FLAT} O") == Record(parse_game("8").position(AFTER_F5), players=("", ""))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("8", FLAT, "who is to move"),
        ("8", FLAT[1:] + " O", "who is to move|64 cells"),
        ("8", FLAT + "- O", "64 cells"),
        ("6", f"{FLAT} O", "36 cells"),
        ("8", EDAX.replace("A B C D E F G H", "H G F E D C B A"), "other side"),
        ("8", EDAX.replace("\n7", "\n6"), "64 cells"),
        ("8", "f5 d6 d6", "move 3, d6"),
        ("10", PGN, "a game of othello:8"),
        ("chess", "e4 e5 Ke3", "move 3, Ke3"),
        ("chess", "8/8 w", "not a position"),
        ("8", "-" * 300_000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_in_doubt_is_refused(name, text, cause):
    with pytest.raises(PlyhallError, match=cause):
        read_position(text, parse_game(name))
