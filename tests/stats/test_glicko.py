import re

import pytest

from plyhall._stats.glicko import Rating, after_match, after_period, graded
from support import needs


def test_glickmans_worked_example():
    games = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    assert after_period(Rating(1500, 200), games) == pytest.approx((1464.1065, 151.3989), abs=1e-4)


@pytest.mark.parametrize(
    ("own", "other", "margin", "new"),
    [
        (Rating(), Rating(), 2, (1914.65, 290.23)),
        (Rating(1693.64, 81.47), Rating(1608.60, 86.85), 7, (1715.02, 79.57)),
    ],
)
def test_ggs_examples(own, other, margin, new):
    assert after_match(own, other, graded(margin)) == pytest.approx(new, abs=0.01)


def test_a_settled_rating_still_moves():
    own, other = Rating(2207.33, 20), Rating(2191.33, 20)
    assert after_match(own, other, graded(2)).value == pytest.approx(2216.2, abs=0.05)
    assert after_match(other, own, graded(-2)).value == pytest.approx(2182.46, abs=0.05)


def test_the_deviation_is_a_newcomers_again_after_five_years():
    year = 365 * 86_400
    assert Rating(2000, 50).aged(year) == pytest.approx((2000, 164.32), abs=0.01)
    assert Rating(2000, 50).aged(5 * year) == (2000, 350)
    assert Rating(2000, 50).aged(-year) == (2000, 50)  # the system's clock was set back


def test_every_update_of_the_original_server_is_reproduced():
    rows = needs.table("othello/reference/ratings.tsv")
    matches = needs.data("othello/reference/refereed.ggf").read_text().splitlines()
    assert len(rows) == len(matches) == 252
    for row, match in zip(rows, matches, strict=True):
        # The table rounds the result, and gives it from the asker's side. Black changes between synchro boards.
        boards = [float(result) for result in re.findall(r"RE\[([-+0-9.]+)", match)]
        exact = abs(boards[0] - boards[1]) / 2 if len(boards) == 2 else abs(boards[0])
        margin = -exact if row["result"].startswith("-") else exact
        assert margin == pytest.approx(float(row["result"]), abs=0.0051)
        first, second = (Rating(float(row[f"r{n}"]), float(row[f"rd{n}"])) for n in (1, 2))
        new = (*after_match(first, second, graded(margin)), *after_match(second, first, graded(-margin)))
        expected = [float(row[key]) for key in ("new_r1", "new_rd1", "new_r2", "new_rd2")]
        assert new == pytest.approx(expected, abs=0.05), row
