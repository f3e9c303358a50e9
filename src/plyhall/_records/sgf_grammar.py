"""SGF's syntax, with nothing of any game."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._records.model import RecordError

Node = list[tuple[str, str]]
"""(property, value) pairs in the order written; a property with several values repeats."""

RUN = ";"
"""Most nodes hold only a move, and perhaps the time left. Those in a row come as one node with this one property,
whose value `split_run` takes apart. A game's root is never one."""

ROOT = re.compile(
    r"\(\s*+;(?:\s*+[A-Za-z0-9]*+\s*+\[[^\[\]]*+\]){0,60}?\s*+(?i:GM|SZ|BO)\s*+\[[^\[\]\\]*+\]",
)
"""The beginning of a game, as against a variation. Cutting here keeps a broken game from swallowing the next."""

_MOVE = r"[BWR]\[[A-Za-z0-9][A-Za-z0-9]"
_MOVE_NODE = rf";\s*+{_MOVE}(?:\]|[-.][A-Za-z0-9.]++\])(?:[BW]L\[[0-9.]++\]|)\s*+(?=[;()])"
# Each turn of a repeat is costly, so bare moves are taken several at a time.
_RUN = "(?:" + rf";{_MOVE}\]" * 5 + f"(?=;)|{_MOVE_NODE})++"
# The last branch takes whatever is wrong in one bite, so that no text is scanned twice.
_TOKEN = re.compile(
    rf"\s*+(?:([()])|({_RUN})|(;?)\s*+([A-Za-z][A-Za-z0-9]*+|)\s*+\[([^\\\]]*+(?:\\.[^\\\]]*+)*+)\]"
    r"|(;|[A-Za-z0-9]++|\[.*|.))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:\n|(.))", re.DOTALL)


class Tree(NamedTuple):
    nodes: list[Node]
    children: list["Tree"]


@lru_cache(maxsize=256)
def _short_name(name: str) -> str:
    """Old files spell `RU` as `RUles`: only the capitals count."""
    return name.upper() if len(name) <= 2 or name.islower() else re.sub("[a-z]", "", name)


def split_run(run: str) -> list[str]:
    """Each node's text, such as `B[aa]` or `B[aa]BL[12.5]`."""
    return run.replace(";", " ").split()


def read_trees(text: str) -> Iterator[Tree | RecordError]:
    """The games in a text. Whatever stands around them is skipped."""
    path: list[Tree] = []
    done: Tree | None = None
    node: Node | None = None
    opened, name = False, ""
    for bracket, run, begins, word, value, sign in _TOKEN.findall(text.rstrip()):
        if not path:
            is_node = run or begins or sign == ";"
            if not (opened and is_node):
                opened = bracket == "("
                if done and is_node and (run or word in ("B", "W")):
                    yield RecordError("moves go on after the ) that closes the game")
                    return
                continue
            if done:
                yield done
            path, done = [Tree([[]] if run else [], [])], None
        if bracket == "(":
            node = None
            path[-1].children.append(tree := tuple.__new__(Tree, ([], [])))
            path.append(tree)
            continue
        if bracket:
            node, tree = None, path.pop()
            if not path:
                done, opened = tree, False
            continue
        if run or begins or sign == ";":
            nodes, children = path[-1]
            if children:
                yield RecordError("a node follows the end of a variation, where only ( or ) can")
                return
            node, name = [(RUN, run)] if run else [], ""
            nodes.append(node)
            if run or sign:
                continue
        elif sign:
            after = f" after {node[-1][0]}[{quoted(node[-1][1], 20)[1:-1]}]" if node else ""
            yield RecordError("expected a property, ; or ){after} but found {sign}", after=after, sign=quoted(sign, 30))
            return
        if word:
            name = word if word.isupper() else _short_name(word)
        if node is None or not name:
            yield RecordError("the value {value} belongs to no property of a node", value=quoted(value))
            return
        node.append((name, _ESCAPE.sub(r"\1", value) if "\\" in value else value))
    if path:
        yield RecordError("the game is cut short: its closing ) is missing")
    elif done:
        yield done


def write_node(node: Iterable[tuple[str, str]]) -> str:
    text, previous = ";", ""
    for name, value in node:
        escaped = value.replace("\\", "\\\\").replace("]", "\\]")
        if "(" in escaped:
            escaped = re.sub(r"(\(\s*);", r"\1\\;", escaped)  # or it could pass for the start of a game
        text += f"{name if name != previous else ''}[{escaped}]"
        previous = name
    return text
