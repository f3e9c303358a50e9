"""One line: a verb, fixed arguments, then `key=value` fields."""

import re
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted

HELLO = "hello plyhall 1"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class ProtocolError(PlyhallError):
    """An `error CODE text` line, at either end."""

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(template, **values)
        self.code = code


class Line(NamedTuple):
    verb: str
    """In lower case."""
    text: str
    """All that follows the verb."""

    def arguments(self, usage: str) -> list[str]:
        """The fixed arguments that `usage` names, as in `"BOARD PLY"`. A last `NAME…` takes the rest of the line."""
        count = usage.count(" ") + 1
        words = self.text.split(None, count - 1) if usage[-1] == "…" else self.text.split()[:count]
        if len(words) < count:
            raise ProtocolError("syntax", "expected: {verb} {usage}", verb=self.verb, usage=usage.rstrip("…"))
        return words

    def fields(self, after: int = 1) -> dict[str, str]:
        """The fields that follow `after` fixed arguments."""
        fields: dict[str, str] = {}
        for word in self.text.split()[after:]:
            key, equals, value = word.partition("=")
            if not equals:
                raise ProtocolError("syntax", "expected key=value, found {word}", word=quoted(word))
            if key.lower() in fields:
                raise ProtocolError("syntax", "the field {key} is given twice", key=quoted(key))
            fields[key.lower()] = value
        return fields

    def check(self, usage: str) -> None:
        """Refuse all that a usage such as `ID [NAME] [key=]` has no place for. `arguments` finds what is lacking."""
        if usage.endswith("…"):
            return
        keys = [word.strip("[=]") for word in usage.split() if "=" in word]
        for word in self.text.split()[len(usage.split()) - len(keys) :]:
            key, equals, _ = word.partition("=")
            if not equals or key.lower() not in keys:
                what = f"no field {quoted(key)}" if equals else f"no place for {quoted(word)}"
                raise ProtocolError("syntax", f"{self.verb} has {what}; expected: {self.verb} {usage}".rstrip())

    def __str__(self) -> str:
        return f"{self.verb} {self.text}".rstrip()


def parse_line(text: str) -> Line:
    words = text.split(None, 1)
    if len(words) == 2:
        return Line(words[0].lower(), words[1].rstrip())
    return Line(text.strip().lower(), "")


def as_text(text: str) -> str:
    """Free text made safe for the end of a line."""
    return _UNPRINTABLE.sub(" ", text)


def format_line(*words: object, **fields: object) -> str:
    """A line without its ending. A field that is None is left out, and a trailing `_` is cut from a key."""
    items = [*map(str, words), *(f"{key.rstrip('_')}={value}" for key, value in fields.items() if value is not None)]
    for item in items:
        if item.split() != [item] or _UNPRINTABLE.search(item):
            raise ProtocolError("syntax", "{item} must be one word", item=quoted(item))
    return " ".join(items)


def error_line(code: str, text: str) -> str:
    return f"error {code} {as_text(text)}"
