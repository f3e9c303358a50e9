"""Kropki, as Plyhall is handed it."""

from collections.abc import Mapping

from plyhall._engines.part import Engines
from plyhall._games.kropki.commentary import KropkiCommentary
from plyhall._games.kropki.engine import KropkiSearch
from plyhall._games.kropki.formats import KropkiFormats
from plyhall._games.kropki.game import Kropki
from plyhall._games.kropki.learning import KropkiLearning
from plyhall._games.kropki.protocols.gtp import KataGoDotsDialect
from plyhall._games.kropki.protocols.kropla import KroplaDriver
from plyhall._games.kropki.rules import MEANINGS, PRESETS, TAGS
from plyhall._games.kropki.study import KropkiPuzzles, KropkiStudying
from plyhall._rules import Family, Field, Game, Preset
from plyhall._texts import Translate, marked

_PRESET_OF = {str(rules): name for name, rules in PRESETS.items()}
_SIZES = ("15x15", "20x20", "25x25", "30x30", "39x32")


class KropkiEngines(Engines):
    search = KropkiSearch
    drivers = {"kropla": KroplaDriver}  # noqa: RUF012
    gtp = KataGoDotsDialect


def _tag_values(preset: str) -> dict[str, str]:
    *switches, instant_win = PRESETS[preset]
    return {tag: "1" * is_on for tag, is_on in zip(TAGS, switches, strict=False)} | {TAGS[-1]: str(instant_win)}


def _spelled_rules(values: Mapping[str, str]) -> str:
    return ",".join(f"{tag}={values[tag] or 0}" for tag in TAGS)


def _rules_title(preset: str, _: Translate) -> str:
    return _("Russian rules") if preset == "russian" else preset or _("own rules")


class KropkiFamily(Family):
    title = marked("Kropki")
    order = 2
    presets = (
        Preset(
            "kropki:20:russian:cross",
            "10m+10s",
            marked("Surround the dots"),
            "E4 G5 G6 G7 F7 H6 D6 C4 E7 F4 H4 G8 D4 H7",
            pictured="kropki:10:russian:cross",
        ),
        Preset(
            "kropki:39x32:russian:four-crosses",
            "20m+20s",
            marked("The tournament field"),
            pictured="kropki:14:russian:four-crosses",
        ),
    )
    tournament_games = ("kropki:39x32:russian:cross", "kropki:20:zagram")
    typing_help = (
        "Type a point, such as c3. c3! also encloses all that it can, c3&c3:b2:c1:d2:c3 draws a chain, and stop stops."
    )
    refusals = {  # noqa: RUF012
        "Illegal-Captured": marked("That point is inside a base."),
        "Illegal-Enclosure": marked("A chain must be a closed loop of your live dots round a live enemy dot."),
        "Illegal-NotMinimal": marked("These rules allow only the smallest chain round a dot."),
        "Illegal-Stop": marked("These rules have no stop."),
    }
    parts = (KropkiCommentary(), KropkiFormats(), KropkiEngines(), KropkiLearning(), KropkiStudying(), KropkiPuzzles())

    def game(self, options: str) -> Kropki:
        return Kropki(options)

    def describe(self, options: str, _: Translate) -> list[str]:
        words = options.split(":")
        size = "" if "=" in words[0] else words.pop(0).replace("x", "×")  # a pool has none
        phrases = [f"{_(self.title)} {size}".strip(), _rules_title(_PRESET_OF.get("".join(words[:1]), ""), _)]
        for key, _equals, value in (word.partition("=") for word in words[1:]):
            phrases += [_("Handicap %(number)s") % {"number": value}] * (key == "handicap")
            phrases += [f"{_('komi')} {value}"] * (key == "komi")
        return phrases

    def short_name(self, game: Game) -> str:
        return ":".join(_PRESET_OF.get(word, word) for word in game.name.split(":") if word != "empty")

    def fields(self, _: Translate) -> list[Field]:
        starts = [
            ("cross", _("A cross")),
            ("empty", _("Empty")),
            ("single", _("One dot")),
            ("double-cross", _("Two crosses")),
            ("four-crosses", _("Four crosses")),
            ("random-crosses", _("Random crosses")),
            *((f"handicap={dots}", _("Handicap %(number)s for Blue") % {"number": dots}) for dots in range(1, 10)),
        ]
        usual, folded = _tag_values("russian"), _("The ten rule tags")
        instant_win = _("A lead of this many captured dots wins at once; 0 is never.")
        return [
            Field(
                "preset", _("Rules"), "choice", "russian", [(name, _rules_title(name, _)) for name in (*PRESETS, "")]
            ),
            Field("size", _("Board"), default="20x20", choices=[(size, size) for size in _SIZES]),
            Field("start", _("Start"), "choice", "cross", starts),
            Field("kropki-komi", _("Komi for Orange"), "number", "0"),
            *(
                Field(tag, tag, "switch", usual[tag], help=_(if_on), folded=folded)
                for tag, (_if_off, if_on) in zip(TAGS, MEANINGS, strict=False)
            ),
            Field(TAGS[-1], TAGS[-1], "number", "0", help=instant_win, folded=folded),
        ]

    def settle(self, values: dict[str, str], changed: str) -> dict[str, str]:
        if changed in TAGS:
            return {"preset": _PRESET_OF.get(_spelled_rules(values), "")}
        return _tag_values(values["preset"]) if changed == "preset" and values["preset"] in PRESETS else {}

    def spell(self, values: Mapping[str, str]) -> str:
        start, komi = values["start"].replace("empty", ""), values["kropki-komi"]
        words = [
            values["size"],
            values["preset"] or _spelled_rules(values),
            start,
            komi.strip("-0.") and f"komi={komi}",
        ]
        return ":".join(["kropki", *filter(None, words)])
