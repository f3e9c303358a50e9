import re

import pytest

from plyhall import draw, parse_game
from plyhall._games.chess.commentary import ChessDesigner
from plyhall._games.free.design import FreeDesigner
from plyhall._hall.variants import designed_game
from plyhall._protocol.pictures import picture_of
from plyhall._rules import GameError
from plyhall._web.languages import translator_for
from plyhall._web.titles import rules_in_words
from support.server import fields
from support.site import open_site


@pytest.mark.parametrize(
    ("family", "source", "message"),
    [
        ("free", "size = 3x3\n\nstart = D4=T1", "line 3 .* D4 is not on the board"),
        ("free", "# mine\nsize = 3x0", "line 2 .* each side"),
        ("free", "size = 3x3\nplayers = 1", "line 2 .* players=2 to 16"),
        ("free", "size = 3x3\nhand 3 = T", "line 2 .* no player 3"),
        ("free", "size = 3x3\nhand 1 = T/S", "line 2 .* not a queue"),
        ("free", "size = 3x3\nfirst = blue", "line 2 .* no player"),
        ("free", "size = 3x3\nstart = A1=T1\nstart = A1=T2", "line 3 .* twice"),
        ("free", "size = 3x3\nWhoever is first wins.", "line 2 .* expected one of"),
        ("free", "size = 3x3\nrule = a\x00", "line 2 has a control character"),
        ("free", "", "needs a line such as size"),
        ("free", "size = 3x3\nrule = " + "a" * 20_000, "at most 16000"),
        ("chess", "castling = false", "line 1 .* heading"),
        ("chess", "\n[mine:ches]", "line 2 .* 'ches' is not defined"),
        ("chess", "[mine:chess]\ncastling = no", "line 2 .* true or false"),
        ("chess", "[mine:chess]\ncastling = false\nstartFen = 8/8 w - - 0 1", "line 3 .* cannot be played"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_definition_is_told_its_line(family, source, message):
    with pytest.raises(GameError, match=message):
        designed_game(family, source)


def test_a_free_board_is_the_same_however_it_is_typed():
    typed = "\ufeffSize=5 × 5\r\n\r\n# a note\r\nSTART = a1 = t1s2; b2=s1\r\nhand 2=s s\r\nfirst=2\r\nrule=👩\u200d👦"
    game = designed_game("free", typed)
    assert str(game.start()) == "A1=T1S2;B2=S1:/SS:2"
    assert parse_game(game.name, game.definition) == game


def test_a_chess_variants_rules_are_in_words():
    source = "[a:chess]\nqueen = -\ncustomPiece1 = x:mRcpRfF2\nstalemateValue = loss\npromotionRegionWhite = *7 a6\n"
    game = designed_game("chess", source + "startFen = 4k2x/8/8/8/8/8/8/X3K3 w - - 0 1")
    assert game.explain()[1:5] == [
        "There are no queens.",
        "The piece X slides like a rook (never to capture), slides like a rook (only to capture, over exactly one "
        "piece), steps one square diagonally (up to 2 times in a line, only forwards).",
        "For the side that has no move, it is a loss.",
        "White: Promotion is on: rank 7, A6.",
    ]


@pytest.mark.parametrize(
    "name", ["s8kr18a", "88xotw", "kropki:9:szkrab:handicap=2:komi=1", "chess:xiangqi", "free:3x3", ""]
)
def test_no_rule_is_left_in_english(name):
    game = parse_game(name) if name else designed_game("chess", ChessDesigner.example)
    for paragraph in rules_in_words(game, translator_for("ru")):
        assert re.search("[а-я]", paragraph) and not re.search(r"\b(the|is|a|and|of) ", paragraph), paragraph


async def test_a_variant_is_tried_shared_and_changed_only_by_its_designer(tmp_path):
    async with open_site(tmp_path, limits=["variants=2"]) as site:
        ann, bob, stranger = await site.enter("Ann"), await site.enter("Bob"), site.browser()
        form = {"family": "chess", "source": ChessDesigner.example}
        tried = (await stranger.post("/workshop/try", data=form | {"move": "b1c4"})).json()
        assert tried["picture"]["pieces"]["C4"] == [[0, "C", 0]] and "B8:C5" in tried["legal"]
        form["title"] = "<b>Camels"
        assert (await stranger.post("/workshop/new", data=form)).status_code == 401
        address = (await ann.web.post("/workshop/new", data=form)).url.path
        page, key = (await stranger.get(address)).text, address.rpartition("/")[2]
        assert "&lt;b&gt;Camels" in page and "leaps 3 squares one way and 1 the other" in page
        assert (await bob.web.post("/workshop/new", data=form | {"key": key})).status_code == 403
        assert (await bob.web.post(f"{address}/delete")).status_code == 403
        for title, status in (("<b>Camels", 200), ("Camels", 200), ("Dromedaries", 429)):
            assert (await ann.web.post("/workshop/new", data=form | {"key": key, "title": title})).status_code == status
        assert fields(await bob.get("offer", f"ask variant:{key}"))["variant"] == f"{key}.2"
        assert f'value="variant:{key}.1"' in (await bob.web.get(f"/tournaments/new?game=variant:{key}.1")).text
        assert fields(await bob.get("tournament", f"tournament new swiss variant:{key}.1"))["game"] == "chess:camels"
        id = await site.start(f"variant:{key}.1", bob, ann)
        await ann.web.post(f"{address}/delete")
        assert (await stranger.get(address)).status_code == 404
        await bob.get("moved", f"move {id}.0 0 B1:C4")


def test_stacks_slices_and_the_river_are_drawn():
    towers = draw(designed_game("free", FreeDesigner.example).start()).decode()
    assert towers.count(" rx=") == 2  # a slab under the top of each stack
    cube = parse_game("free:2x2x2").start().play("B1B(T)")
    assert draw(cube, "txt").decode().split("…B")[1].split("\n")[3] == "1 . T 1"
    assert ">…A<" in draw(cube).decode() and ">…B<" in draw(cube).decode()
    xiangqi = parse_game("chess:xiangqi").start()
    rows = draw(xiangqi, "txt").decode().splitlines()
    assert rows[6].split() == ["~"] * 9 and rows[2].split()[5] == "*"
    assert len(picture_of(xiangqi)["lines"]) == 4


def test_check_and_its_count_are_in_the_picture():
    for name, checks in (("chess", ()), ("chess:3check", (2, 3))):
        position = parse_game(name).start()
        for move in ("e4", "f6", "Qh5"):
            assert picture_of(position)["checked"] == []
            position = position.play(move)
        assert (picture_of(position)["checked"], picture_of(position)["checks"]) == (["E8"], checks)
