"""SGF's syntax, with nothing of any game."""

import re
from collections.abc import Iterable, Iterator

from plyhall._errors import quoted
from plyhall._records.model import RecordError

Node = list[tuple[str, str]]
"""(property, value) pairs in the order written; a property with several values repeats."""

_START = re.compile(r"\(\s*;")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z][A-Za-z0-9]*+)?\s*+\[((?:[^\\\]]++|\\.)*+)\])", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\r?\n|(.))", re.DOTALL)


def main_lines(text: str) -> Iterator[list[Node] | RecordError]:
    """The main line of each game in a file: the first variation at every fork."""
    at = 0
    while start := _START.search(text, at):
        at, depth, name, on_main_line = start.end(), 1, "", True
        nodes: list[Node] = [[]]
        while depth and (token := _TOKEN.match(text, at)):
            at = token.end()
            sign, name, value = token[1], token[2] or name, token[3]
            depth += (sign == "(") - (sign == ")")
            on_main_line &= sign != ")"
            if on_main_line and sign == ";":
                nodes.append([])
            elif on_main_line and not sign:
                nodes[-1].append((name, _ESCAPE.sub(r"\1", value)))
        if depth:
            found = quoted(rest) if (rest := text[at : at + 40].strip()) else "the end of the file"
            line = text.count("\n", 0, at) + 1
            yield RecordError(f"line {line}: expected a property, ; or ) but found {found}")
            return
        yield nodes


def write_nodes(nodes: Iterable[Node]) -> str:
    return "(" + "\n".join(map(_write_node, nodes)) + ")\n"


def _write_node(node: Node) -> str:
    text, previous = ";", ""
    for name, value in node:
        escaped = value.replace("\\", "\\\\").replace("]", "\\]")
        text += f"{name if name != previous else ''}[{escaped}]"
        previous = name
    return text
