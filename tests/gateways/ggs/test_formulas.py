from random import Random

import pytest

from plyhall._gateways.ggs.formulas import FUNCTIONS, NAMES, Formula, FormulaError

FACTS = {
    **{name: {bool: False, int: 0, float: 1720.0, str: "?"}[kind] for name, kind in NAMES.items()},
    "size": 8,
    "discs": 18,
    "rand": True,
    "synchro": True,
    "mt1": 300,
    "or": 1500.5,
    "mc": "B",
    "playing": lambda random: 2 if random else 5,
    "rnd": lambda n: n // 2,
    "md": lambda x: 2 * x,
    "od": abs,
}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", False),
        ("T", True),
        ("size == 8 & mt1 >= 60", True),
        ("size!=8", False),
        ("saved | ( rand & komi & discs >= 18 & discs <= 24 )", False),
        ("saved|rand&synchro&discs>=18", True),
        ("F & F | T", False),  # GGS groups these from the right
        ("T | F & F", True),
        ("10 - 3 - 2 == 5 & 1 + 2 * 3 == 7 & 24 / 4 / 2 == 3", True),
        ("-7 / 2 == -3 & 7. / 2.0 == 3.5", True),
        ("!anti & !!rand & - -1 == +1", True),
        ("mr - or > 219.25 & or < 1500.75", True),
        ("mc == B & oc == ? & mc != W", True),
        ("playing T + playing(F) == 7 & rnd10 == 5 & md(2.0) == od -4.0", True),
        ("1 / 0 == 0 | T", False),
        ("(" * 511 + "T" + ")" * 511, True),
        ("!" * 1023 + "F", True),
    ],
)
def test_values(text, value):
    assert Formula(text).holds(FACTS) is value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size == 8.0", "== cannot take INT and REAL"),
        ("mr > 1500", "> cannot take REAL and INT"),
        ("size", "must be BOOL, not INT"),
        ("B < W", "< cannot take COLOR and COLOR"),
        ("rated && rand", "expected a value but found '&'"),
        ("size = 8", "expected an operator but found '='"),
        ("(T", "not closed"),
        ("T)", "has no"),
        ("T &", "missing"),
        ("__import__('os')", "expected a value"),
        ("size == ٨", "expected a value"),
        ("T|" * 512 + "T", "at most 1024"),
    ],
)
def test_errors_name_their_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        Formula(text)


def _grown(rng, kind, depth):
    """A random well-typed expression, and its value."""
    if depth == 0:
        if rng.random() < 0.5:
            name = rng.choice([name for name in NAMES if NAMES[name] is kind])
            return name, FACTS[name]
        value = rng.random() < 0.5 if kind is bool else rng.randrange(9)
        return ("FT"[value] if kind is bool else str(value)), value
    symbol = rng.choice(["&", "|", "!", "==", "<", ">="] if kind is bool else ["+", "-", "*"])
    inner = int if kind is int or symbol in ("==", "<", ">=") else bool
    (left, a), (right, b) = (_grown(rng, inner, rng.randrange(depth)) for _ in range(2))
    if symbol == "!":
        return f"!({left})", not a
    values = {"&": a and b, "|": a or b, "==": a == b, "<": a < b, ">=": a >= b, "+": a + b, "-": a - b, "*": a * b}
    return f"({left}){symbol}({right})", values[symbol]


def test_random_formulas_have_the_value_of_their_tree():
    rng = Random(1)
    for _ in range(2000):
        text, value = _grown(rng, bool, 5)
        assert Formula(text).holds(FACTS) is value, text


def test_random_text_is_refused_or_gives_a_truth_value():
    rng = Random(2)
    values = [*NAMES, *"TFBW?", "0", "7", "1.5", ".", "9" * 400, "9" * 400 + ".0"]
    signs = [*FUNCTIONS, *"()!&|<>+-*/= \0é", "==", "!=", "<="]
    accepted = 0
    for _ in range(20_000):
        text = " ".join(rng.choice(signs if n % 2 ^ (rng.random() < 0.1) else values) for n in range(rng.randrange(8)))
        try:
            formula = Formula(text)
        except FormulaError:
            continue
        assert formula.holds(FACTS) in (True, False)
        accepted += bool(text)
    assert accepted > 500
