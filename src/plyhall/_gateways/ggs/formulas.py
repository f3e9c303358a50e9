"""`aform` and `dform`: typed expressions about a request. They are compiled to postfix, so nothing recurses."""

import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from plyhall._errors import PlyhallError, quoted

MAX_LENGTH = 1024

_KINDS = {bool: "BOOL", int: "INT", float: "REAL", str: "COLOR"}
_CONSTANTS = {"T": True, "F": False, "B": "B", "W": "W", "?": "?"}
NAMES: dict[str, type] = {
    **dict.fromkeys(("saved", "rated", "rand", "synchro", "komi", "anti"), bool),
    **dict.fromkeys(("size", "discs", "stored"), int),
    **dict.fromkeys((side + field for side in "mo" for field in ("t1", "t2", "t3", "m1", "m2", "m3")), int),
    **dict.fromkeys((side + field for side in "mo" for field in ("l1", "a2", "a3")), bool),
    "mr": float,
    "or": float,
    "mc": str,
    "oc": str,
}
FUNCTIONS: dict[str, tuple[type, type]] = {
    "playing": (bool, int),
    "rnd": (int, int),
    "md": (float, float),
    "od": (float, float),
}


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float):
        return left / right
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)  # towards zero, as in C


class _Operator(NamedTuple):
    symbol: str
    level: int
    operands: int
    takes: tuple[type, ...]
    gives: type | None  # None: what it takes
    apply: Callable[..., Any] | None  # None: the facts have a function of this name


_NUMBERS = (int, float)
_PREFIX = {
    "!": _Operator("!", 5, 1, (bool,), None, operator.not_),
    "-": _Operator("-", 5, 1, _NUMBERS, None, operator.neg),
    "+": _Operator("+", 5, 1, _NUMBERS, None, operator.pos),
    **{name: _Operator(name, 5, 1, (takes,), gives, None) for name, (takes, gives) in FUNCTIONS.items()},
}
_INFIX = {
    each.symbol: each
    for each in (
        _Operator("|", 1, 2, (bool,), None, operator.or_),
        _Operator("&", 1, 2, (bool,), None, operator.and_),
        _Operator("==", 2, 2, tuple(_KINDS), bool, operator.eq),
        _Operator("!=", 2, 2, tuple(_KINDS), bool, operator.ne),
        _Operator("<", 2, 2, _NUMBERS, bool, operator.lt),
        _Operator("<=", 2, 2, _NUMBERS, bool, operator.le),
        _Operator(">", 2, 2, _NUMBERS, bool, operator.gt),
        _Operator(">=", 2, 2, _NUMBERS, bool, operator.ge),
        _Operator("+", 3, 2, _NUMBERS, None, operator.add),
        _Operator("-", 3, 2, _NUMBERS, None, operator.sub),
        _Operator("*", 4, 2, _NUMBERS, None, operator.mul),
        _Operator("/", 4, 2, _NUMBERS, None, _divide),
    )
}
_BRACKET = _Operator("(", 0, 0, (), None, None)
# A function's argument may follow it without a space, as in `rnd10`.
_TOKEN = re.compile(rf"[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+|{'|'.join(FUNCTIONS)}|[a-z]+[0-9]*|[<>=!]=|\S")
_NUMBER = re.compile(r"\.?[0-9]")


class FormulaError(PlyhallError):
    pass


class _Name(NamedTuple):
    name: str


class Formula:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError("a formula has at most {limit} characters", limit=MAX_LENGTH)
        self._steps: list[object] = []
        self._kinds: list[type] = []
        if tokens := _TOKEN.findall(text):
            self._compile(tokens)

    def _compile(self, tokens: list[str]) -> None:
        waiting: list[_Operator] = []
        wants_value = True
        for token in tokens:
            if wants_value and (token == "(" or token in _PREFIX):
                waiting.append(_PREFIX.get(token, _BRACKET))
            elif wants_value:
                self._add_value(token)
                wants_value = False
            elif token == ")":
                self._unwind(waiting, 1)
                if not waiting:
                    raise FormulaError("a ) has no (")
                waiting.pop()
            elif infix := _INFIX.get(token):
                # On GGS `a & b | c` is `a & (b | c)`, and saved formulas must keep their meaning.
                self._unwind(waiting, max(infix.level, 2))
                waiting.append(infix)
                wants_value = True
            else:
                raise FormulaError("expected an operator but found {token}", token=quoted(token))
        if wants_value:
            raise FormulaError("a value is missing at the end")
        self._unwind(waiting, 1)
        if waiting:
            raise FormulaError("a ( is not closed")
        if self._kinds != [bool]:
            raise FormulaError("a formula must be BOOL, not {kind}", kind=_KINDS[self._kinds[0]])

    def _add_value(self, token: str) -> None:
        value: object
        if token in NAMES:
            value = _Name(token)
        elif token in _CONSTANTS:
            value = _CONSTANTS[token]
        elif _NUMBER.match(token):
            value = float(token) if "." in token else int(token)
        else:
            raise FormulaError("expected a value but found {token}", token=quoted(token))
        self._steps.append(value)
        self._kinds.append(NAMES.get(token, type(value)))

    def _unwind(self, waiting: list[_Operator], level: int) -> None:
        while waiting and waiting[-1].level >= level:
            step = waiting.pop()
            kinds = self._kinds[-step.operands :]
            if kinds[0] not in step.takes or kinds[0] is not kinds[-1]:
                raise FormulaError(
                    "{symbol} cannot take {choices}",
                    symbol=step.symbol,
                    choices=" and ".join(_KINDS[kind] for kind in kinds),
                )
            self._kinds[-step.operands :] = [step.gives or kinds[0]]
            self._steps.append(step)

    def holds(self, facts: Mapping[str, Any]) -> bool:
        """`facts` has a value for each of `NAMES` and `FUNCTIONS`. An empty formula is false, and so is 1/0 > 0."""
        stack: list[Any] = []
        for step in self._steps:
            if isinstance(step, _Operator):
                try:
                    stack[-step.operands :] = [(step.apply or facts[step.symbol])(*stack[-step.operands :])]
                except ZeroDivisionError:
                    return False
            else:
                stack.append(facts[step.name] if isinstance(step, _Name) else step)
        return stack == [True]


parse_formula = lru_cache(maxsize=256)(Formula)
