import ast
import re
from pathlib import Path

import pytest

import plyhall
from plyhall._web import languages
from plyhall._web.languages import catalogue, translations

SOURCE = Path(plyhall.__file__).parent
_CALL = re.compile(r"""(?<!\w)(?:_|n?gettext)\(\s*(["'])((?:(?!\1).)+)\1""")
# Where each call has its text. The hall's refusals are those that a browser can meet.
_TEXT_AT = {"_": 0, "marked": 0, "HallError": 1, "Refusal": 0, "StillInPlay": 0}


def calls(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    return (node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name))


def messages():
    for path in SOURCE.rglob("*"):
        if path.suffix in (".js", ".html"):
            yield from (found[2] for found in _CALL.finditer(path.read_text(encoding="utf-8")))
        elif path.suffix == ".py" and "ggs" not in path.parts:
            for call in calls(path):
                if call.func.id in _TEXT_AT and isinstance(text := call.args[_TEXT_AT[call.func.id]], ast.Constant):
                    yield text.value


@pytest.mark.parametrize("language", ["pl", "ru"])
def test_every_message_is_translated_with_its_places(language):
    translated = {each.id[0] if each.pluralizable else each.id: each.string for each in catalogue(language) if each.id}
    assert sorted(set(messages()) - translated.keys()) == []
    places = re.compile(r"%\(\w+\)\w|\{\w+").findall
    for message, forms in translated.items():
        for form in [forms] if isinstance(forms, str) else forms:
            assert set(places(form)) == set(places(message)), message


def test_no_error_has_its_values_built_into_its_text():
    errors = re.compile("[A-Za-z]*Error|IllegalMove|Refusal|Unsupported|NoGames|StillInPlay|KernelMissing")
    built = [
        f"{path.name}:{call.lineno}"
        for path in SOURCE.rglob("*.py")
        for call in calls(path)
        if errors.fullmatch(call.func.id) and call.func.id not in ("ValueError", "AttributeError", "NotationError")
        if call.args and isinstance(call.args[-1], ast.JoinedStr)
    ]
    assert built == []


def test_plurals_follow_the_language():
    days = [translations("ru").ngettext("%(num)d day a move", "", n) % {"num": n} for n in (1, 3, 11, 21)]
    assert days == ["1 день на ход", "3 дня на ход", "11 дней на ход", "21 день на ход"]


def test_fuzzy_and_untranslated_entries_are_not_served(tmp_path, monkeypatch):
    (tmp_path / "pl").mkdir()
    text = 'msgid ""\n"a \\"b\\" "\n"c"\nmsgstr "d"\n\nmsgid "e"\nmsgstr ""\n\n#, fuzzy\nmsgid "f"\nmsgstr "g"\n'
    (tmp_path / "pl" / "site.po").write_text(text)
    monkeypatch.setattr(languages, "LOCALES", tmp_path)
    monkeypatch.setattr(languages, "families", tuple)
    assert {each.id: each.string for each in catalogue.__wrapped__("pl") if each.id} == {'a "b" c': "d"}
