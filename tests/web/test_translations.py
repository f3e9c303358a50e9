import ast
import json
import re
from functools import cache
from pathlib import Path

import pytest

import plyhall
from plyhall._web import languages
from plyhall._web.languages import catalogue, translations
from plyhall._web.uploads import read_upload

SOURCE = Path(plyhall.__file__).parent
_CALL = re.compile(r"""(?<!\w)(?:_|n?gettext)\(\s*(["'])((?:(?!\1).)+)\1""")
_MARKERS = ("_", "marked", "phrase", "expected")
# No page shows what these say: they speak to a terminal, a program or the operator.
_NOT_FOR_BROWSERS = re.compile(
    r"_cli/|_arena/|_server/|_client/|_library/|learn|testing|__init__|_native|_platform|_stats/|_drawing/|/ggs/"
    r"|_engines/(?!analysis)|/protocols/|xboard|/uci|weight|kernel|_hall/store/|smtp|_protocol/"
    r"|_hall/(admin_requests|club/orders|import_targets|running_server)|_records/(files|outputs)|_rules/playouts"
    r"|line/(vocabulary|session|verbs/(entrance|administration|tournaments|ratings))|_web/pages/(api|health)"
)


def errors():
    """Every kind of error that a user is shown, and where among its arguments it has its text."""
    classes = [
        node for path in SOURCE.rglob("*.py") for node in ast.walk(parsed(path)) if isinstance(node, ast.ClassDef)
    ]
    found = {"PlyhallError": 0, "HTTPException": 1}
    for _ in range(4):
        for each in classes:
            if bases := [found[base.id] for base in each.bases if getattr(base, "id", "") in found]:
                init = next((node for node in each.body if getattr(node, "name", "") == "__init__"), None)
                names = [argument.arg for argument in (*init.args.posonlyargs, *init.args.args)][1:] if init else []
                place = next((names.index(name) for name in ("template", "why") if name in names), None)
                found[each.name] = place if init else bases[0]
    return {name: place for name, place in found.items() if place is not None}


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def calls(path):
    nodes = ast.walk(parsed(path))
    named = (
        (getattr(node.func, "id", None) or "expected" * (getattr(node.func, "attr", "") == "expected"), node)
        for node in nodes
        if isinstance(node, ast.Call)
    )
    return list(named)


def texts_in(node):
    if isinstance(node, ast.IfExp):
        return [*texts_in(node.body), *texts_in(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


@cache
def messages():
    """Each that has a word of its own, with its file."""
    found, text_at = {}, errors()
    for path in SOURCE.rglob("*"):
        place, texts = path.relative_to(SOURCE).as_posix(), []
        if path.suffix in (".js", ".html"):
            texts = [each[2] for each in _CALL.finditer(path.read_text(encoding="utf-8"))]
        elif path.suffix == ".py" and "/ggs/" not in place:
            wanted = dict.fromkeys(_MARKERS, 0) | ({} if _NOT_FOR_BROWSERS.search(place) else text_at)
            for name, call in calls(path):
                if (at := wanted.get(name)) is not None and len(call.args) > at:
                    texts += texts_in(call.args[at])
        found |= {text: place for text in texts if re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", text))}
    return found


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
        for name, call in calls(path)
        if errors.fullmatch(name) and name not in ("ValueError", "AttributeError", "NotationError")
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


@pytest.mark.parametrize(
    "text",
    [
        "no game at all",
        "(;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- *]B[a1];)",
        "Game: free:4x4\n\nA1::B2",
        "(;GM[40]SZ[99])",
    ],
)
def test_the_viewer_says_what_is_wrong_in_the_readers_language(text):
    detail = json.loads(read_upload(text.encode(), 10_000, 0, True, "ru"))["detail"]
    assert re.search("[а-я]", detail) and not re.search(r"\b(the|is|a|of|expected|line|move) ", detail), detail
