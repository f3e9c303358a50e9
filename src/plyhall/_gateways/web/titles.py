"""A game's name in a few plain words. Only the words are chosen here; an unknown game keeps its name."""

import re

from plyhall._games.kropki.rules import PRESETS
from plyhall._gateways.web.languages import Catalogue

_PRESET_OF = {str(rules): name for name, rules in PRESETS.items()}
_OTHELLO_TYPE = re.compile(r"(s?)([0-9]+)(k?)(?:r([0-9]+))?[bw]?(a?)")


def game_title(name: str, words: Catalogue) -> str:
    """Also takes a rating pool's name."""
    _ = words.gettext
    family, *options = name.split(":")
    if family == "othello" and (found := _OTHELLO_TYPE.fullmatch("".join(options))):
        synchro, board, komi, discs, anti = found.groups()
        parts = [
            f"{_('Othello')} {_('octagon') if board == '88' else f'{board}×{board}'}",
            synchro and _("synchro"),
            komi and _("komi"),
            discs and _("random %(discs)s") % {"discs": discs},
            anti and _("anti"),
        ]
    elif family == "kropki" and options:
        size = "" if "=" in options[0] else options.pop(0).replace("x", "×")
        rules = _PRESET_OF.get(options[0], "") if options else ""
        parts = [f"{_('Kropki')} {size}".strip(), _("Russian rules") if rules == "russian" else rules or _("own rules")]
        for key, _equals, value in (option.partition("=") for option in options[1:]):
            parts += [_("Handicap %(number)s") % {"number": value}] * (key == "handicap")
            parts += [f"{_('komi')} {value}"] * (key == "komi")
    elif family == "chess":
        parts = [_("Chess"), *(option for option in options if option != "chess")]
    elif family == "free" and options:
        parts = [f"{_('Free board')} {options[0].replace('x', '×')}"]
    else:
        parts = [name]
    return " · ".join(filter(None, parts))


def formats_of(name: str) -> list[str]:
    """The extensions of the files that can hold a game."""
    family, _, options = name.partition(":")
    if family == "othello":
        return ["ggf", *(["sgf", "pgn"] if options in ("8", "8b", "8w") else []), "txt"]
    return [*{"kropki": ["sgf"], "chess": ["pgn"]}.get(family, []), "txt"]


def typed_name(name: str) -> str:
    """The shortest way to type a game's name."""
    family, *options = name.split(":")
    if family == "kropki":
        return ":".join([family, *(_PRESET_OF.get(option, option) for option in options if option != "empty")])
    return name.removeprefix("othello:")
