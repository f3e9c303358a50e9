import re
from pathlib import Path

import pytest

from plyhall._games.kropki.rules import TAGS, Rules, explain_rules
from plyhall._gateways import web
from plyhall._gateways.web.languages import catalogue, read_catalogue

_CALL = re.compile(r"""(?<!\w)(?:_|marked|n?gettext)\(\s*(["'])((?:(?!\1).)+)\1""")


def messages():
    for path in Path(web.__file__).parent.rglob("*"):
        if path.suffix in (".py", ".js", ".html"):
            yield from (found[2] for found in _CALL.finditer(path.read_text(encoding="utf-8")))
    for setting in (False, True):
        yield from (line.partition(": ")[2] for line in explain_rules(Rules._make([setting] * len(TAGS)))[:-1])


@pytest.mark.parametrize("language", ["pl", "ru"])
def test_every_message_is_translated_with_its_places(language):
    translated = catalogue(language).messages
    assert sorted(set(messages()) - translated.keys()) == []
    for message, forms in translated.items():
        for form in forms:
            assert set(re.findall(r"%\(\w+\)\w", form)) == set(re.findall(r"%\(\w+\)\w", message)), message


def test_plurals_follow_the_language():
    days = [catalogue("ru").ngettext("%(num)d day a move", "", n) % {"num": n} for n in (1, 3, 11, 21)]
    assert days == ["1 день на ход", "3 дня на ход", "11 дней на ход", "21 день на ход"]


def test_a_catalogue_may_wrap_its_lines_and_leave_messages_out():
    header = 'msgid ""\nmsgstr "Language: pl\\n"\n\n# a note\n'
    text = header + 'msgid ""\n"a \\"b\\" "\n"c"\nmsgstr "d"\n\nmsgid "e"\nmsgstr ""\n'
    assert list(read_catalogue(text)) == [('a "b" c', ["d"])]
