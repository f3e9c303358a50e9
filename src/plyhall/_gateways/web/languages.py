"""The translations: every `.po` file in `locales/LANGUAGE/`, read as it is, so that there is nothing to compile."""

import gettext
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from starlette.requests import HTTPConnection

LANGUAGE_COOKIE = "plyhall-language"
LANGUAGES = {"en": "English", "pl": "Polski", "ru": "Русский"}
LOCALES = Path(__file__).with_name("locales")

_PLURAL_FORMS = {
    "en": "n != 1",
    "pl": "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2",
    "ru": "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2",
}
_FIELD = re.compile(r'^(msgid|msgstr)(?:\[[0-9]\])? +((?:".*"\s*)+)', re.MULTILINE)


def read_catalogue(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each translated message of a PO file, with its plural forms."""
    entries: list[list[str]] = []
    for keyword, strings in _FIELD.findall(text):
        if keyword == "msgid":
            entries.append([])
        entries[-1].append("".join(json.loads(line) for line in strings.split("\n") if line.strip()))
    return ((message, forms) for message, *forms in entries if message and all(forms))


class Catalogue:
    def __init__(self, language: str) -> None:
        self._plural = gettext.c2py(_PLURAL_FORMS[language])
        self.messages: dict[str, list[str]] = {}
        for path in sorted((LOCALES / language).glob("*.po")):
            self.messages.update(read_catalogue(path.read_text(encoding="utf-8")))

    def gettext(self, message: str) -> str:
        return self.messages.get(message, [message])[0]

    def ngettext(self, singular: str, plural: str, n: int) -> str:
        forms = self.messages.get(singular)
        return forms[min(self._plural(n), len(forms) - 1)] if forms else singular if n == 1 else plural


@cache
def catalogue(language: str) -> Catalogue:
    return Catalogue(language)


def language_of(request: HTTPConnection) -> str:
    """The one chosen here, or else the browser's first that we have."""
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    return next(each for each in (request.cookies.get(LANGUAGE_COOKIE, ""), *accepted, "en") if each in LANGUAGES)


def marked(message: str) -> str:
    """Marks a message that is translated later, when it is shown."""
    return message
