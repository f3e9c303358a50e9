"""Sentences with values in them, which read as English text and can still be translated."""

from plyhall._errors import PlyhallError
from plyhall._texts import Translate


class Phrase(str):
    template: str
    values: dict[str, object]


def phrase(template: str, /, **values: object) -> Phrase:
    """A value that is a phrase or an error is translated too, and a list of them is joined by commas."""
    made = Phrase(_filled(template, values, str))
    made.template, made.values = template, values
    return made


def _filled(template: str, values: dict[str, object], _: Translate) -> str:
    def word(value: object) -> object:
        if isinstance(value, list):
            return ", ".join(str(word(each)) for each in value)
        if isinstance(value, PlyhallError):
            return value.translated(_)
        return in_words(value, _) if isinstance(value, Phrase) else value

    return _(template).format_map({name: word(value) for name, value in values.items()}) if values else _(template)


def in_words(text: str, _: Translate) -> str:
    return _filled(text.template, text.values, _) if isinstance(text, Phrase) else text and _(text)
