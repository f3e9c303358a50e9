"""The translations: every `.po` file of the site's and each game's `locales/LANGUAGE/`, with nothing to compile."""

import re
from functools import cache
from gettext import NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from starlette.requests import HTTPConnection

from plyhall._rules import families
from plyhall._texts import Translate

LANGUAGE_COOKIE = "plyhall-language"
LANGUAGES = {"en": "English", "pl": "Polski", "ru": "Русский"}
LOCALES = Path(__file__).with_name("locales")


@cache
def catalogue(language: str) -> Catalog:
    """Without what is untranslated or marked fuzzy. Where a game has one of the site's messages, the site's holds."""
    whole = Catalog(language, fuzzy=False)
    for folder in (LOCALES, *(family.locales for family in families())):
        for path in sorted((folder / language).glob("*.po")):
            with path.open("rb") as file:
                for message in read_po(file, language):
                    forms = message.string if message.pluralizable else [message.string]
                    if message.id and forms and all(forms) and not message.fuzzy and message.id not in whole:
                        whole[message.id] = message
    return whole


@cache
def translations(language: str) -> NullTranslations:
    compiled = BytesIO()
    write_mo(compiled, catalogue(language))
    return Translations(BytesIO(compiled.getvalue()))


def language_of(request: HTTPConnection) -> str:
    """The one chosen here, or else the browser's first that we have."""
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    return next(each for each in (request.cookies.get(LANGUAGE_COOKIE, ""), *accepted, "en") if each in LANGUAGES)


def translator(request: HTTPConnection) -> Translate:
    return translator_for(language_of(request))


def translator_for(language: str) -> Translate:
    gettext = translations(language).gettext
    return lambda message: message and gettext(message)  # the empty message is the catalogue's header
