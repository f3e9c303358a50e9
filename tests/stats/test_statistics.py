import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall._errors import PlyhallError
from plyhall._stats.elo import SCALE, estimate, moments
from plyhall._stats.sprt import Sprt


@pytest.mark.parametrize(
    ("counts", "figures"),
    [
        ((34, 54, 63, 64, 75), "55.58 27.65 57.94 28.28 100.00"),
        ((332, 433, 498, 333, 334), "-8.64 10.33 -9.17 10.96 5.05"),
    ],
)
def test_elo_agrees_with_fastchess(counts, figures):
    *found, los = estimate(counts)[2:]
    assert " ".join(f"{each:.2f}" for each in (*found, 100 * los)) == figures


@pytest.mark.parametrize(
    ("model", "bounds", "counts", "llr"),
    [
        ("normalized", (0, 2), (365, 16618, 36229, 16974, 390), 2.2504),
        ("normalized", (-1.75, 0.25), (127, 4883, 10712, 5150, 104), 3.0102),
        ("normalized", (0, 5), (0, 0, 0, 0, 5550), 111.7976),
        ("logistic", (0.5, 2.5), (223, 9863, 21279, 10037, 246), -3.0741),
        ("logistic", (0, 2), (871, 26175, 55983, 26678, 821), -4.9787),
    ],
)
def test_llr_agrees_with_fastchess(model, bounds, counts, llr):
    assert Sprt(*bounds, model=model).llr(counts) == pytest.approx(llr, abs=1e-4)


def test_limits():
    assert Sprt(0, 5).limits == pytest.approx((-2.9444, 2.9444), abs=1e-4)
    assert Sprt(0, 5, 0.05, 0.1).limits == pytest.approx((math.log(0.1 / 0.95), math.log(0.9 / 0.05)))


@pytest.mark.parametrize("bounds", [(-1500, -500), (0, 250), (5, 5), (5, 0), (math.nan, 1), (0, math.inf)])
def test_bounds_without_a_solution_are_refused(bounds):
    with pytest.raises(PlyhallError, match="ELO0 < ELO1"):
        Sprt(*bounds)


def test_what_is_undefined_is_said_in_words():
    assert estimate((0, 0, 0, 0, 0)).elo_in_words() == "unknown (no pair counts yet)"
    assert estimate((0, 0, 0, 0, 7)).elo_in_words() == "unbounded (every pair was won)"
    assert estimate((0, 0, 7, 0, 0)).elo_in_words() == "+0.0 (no interval: every pair scored the same)"
    assert estimate((0, 0, 1, 0, 1)).elo_in_words() == "+190.8 (no interval: too few pairs)"


@given(
    st.lists(st.sampled_from([0, 0, 1, 3, 144, 10**4, 10**8]), min_size=5, max_size=5),
    st.sampled_from([(-200, -199), (-200, 200), (0, 0.01), (0, 5), (150, 200)]),
)
def test_no_figure_is_ever_nan(counts, bounds):
    assert all(math.isfinite(each) for each in estimate(counts) if each is not None)
    assert math.isfinite(Sprt(*bounds).llr(counts))
    assert math.isfinite(Sprt(5 * bounds[0], 5 * bounds[1], model="logistic").llr(counts))


def pairs_with(normalized_elo):
    """The chances of the five cells for an engine that is exactly so much stronger."""
    low, high = -2.0, 2.0
    for _ in range(60):
        lean = (low + high) / 2
        weights = [weight * math.exp(lean * cell) for cell, weight in enumerate((2, 1, 4, 1, 2))]
        mean, variance = moments(weights)
        low, high = (lean, high) if SCALE * (mean - 0.5) / math.sqrt(2 * variance) < normalized_elo else (low, lean)
    return weights


@pytest.mark.parametrize(("truth", "wrong", "rate"), [(0, "H1", 0.1), (50, "H0", 0.2)])
def test_error_rates_are_near_alpha_and_beta(truth, wrong, rate):
    sprt, rng, weights, runs = Sprt(0, 50, alpha=0.1, beta=0.2), Random(1), pairs_with(truth), 400
    errors = 0
    for _ in range(runs):
        counts, verdict = [0] * 5, None
        while not verdict:
            counts[rng.choices(range(5), weights)[0]] += 1
            verdict = sprt.verdict(sprt.llr(counts))
        errors += verdict == wrong
    assert abs(errors / runs - rate) < 3 * math.sqrt(rate * (1 - rate) / runs)
