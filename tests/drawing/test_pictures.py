import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageStat

import plyhall
from support.records import GGF, KROPKI_SGF, one


def shapes(subject, tag, **options):
    return ElementTree.fromstring(plyhall.draw(subject, **options)).findall("{http://www.w3.org/2000/svg}" + tag)


def centre(circle):
    return float(circle.get("cx")), float(circle.get("cy"))


def test_kropki_has_dots_on_crossings_and_a_shaded_base_within_its_chain():
    record = one(KROPKI_SGF)
    assert not shapes(record, "polygon", move=0)
    (base,) = shapes(record, "polygon")
    blue = [centre(dot) for dot in shapes(record, "circle") if dot.get("fill") == base.get("fill")][:4]
    assert {tuple(map(float, point.split(","))) for point in base.get("points").split()} == set(blue)
    (grid,) = shapes(record, "path")
    assert all(f"M{x:g} " in grid.get("d") and f" {y:g}H" in grid.get("d") for x, y in blue)
    x, y = (sum(each) / 4 for each in zip(*blue, strict=True))
    image = Image.open(io.BytesIO(plyhall.draw(record, "png"))).convert("RGB")
    prisoner, shade = image.getpixel((2 * x, 2 * y)), image.getpixel((2 * x + 20, 2 * y + 20))
    assert prisoner[0] > prisoner[2] + 50
    assert shade[2] > shade[0] + 20


def test_a_name_stays_text():
    name = '<b>"]\\&amp;</svg>'
    record = replace(one(GGF), players=(name, "\x1b[2J\0"))
    assert f"Black ({name}): 13" in [text.text for text in shapes(record, "text")]
    assert plyhall.draw(record, "png").startswith(b"\x89PNG")
    assert (
        f"Black ({name}): 13\nWhite ([2J): 0\nMove 9 of 9: a win for Black by 64"
        in plyhall.draw(record, "txt").decode()
    )


def test_each_frame_of_a_gif_is_that_moves_picture():
    record = one(GGF)
    gif = Image.open(io.BytesIO(plyhall.draw(record, "gif", move=4, delay=0.2)))
    assert (gif.n_frames, gif.info["duration"]) == (5, 200)
    stills = [Image.open(io.BytesIO(plyhall.draw(record, "png", move=n))).convert("RGB").reduce(2) for n in range(5)]
    for number in range(5):
        gif.seek(number)
        distances = [sum(ImageStat.Stat(ImageChops.difference(gif.convert("RGB"), still)).mean) for still in stills]
        assert distances.index(min(distances)) == number


def test_the_octagon_chess_and_boards_that_are_not_flat():
    assert len(shapes(plyhall.parse_game("88").start(), "rect")) == 1 + 88
    texts = {text.text: float(text.get("y")) for text in shapes(plyhall.parse_game("chess").start(), "text")}
    assert texts["1"] > texts["8"]
    assert "♚" in texts
    with pytest.raises(plyhall.PlyhallError, match="at most 64 a side"):
        plyhall.draw(plyhall.parse_game("free:65x2x2").start())
    with pytest.raises(plyhall.PlyhallError, match="no move 10"):
        plyhall.draw(one(GGF), move=10)
