"""The ten tags of SGF's `RU` field, read and written strictly."""

import re
from typing import NamedTuple

from plyhall._errors import quoted
from plyhall._rules.interface import GameError
from plyhall._rules.phrases import Phrase, phrase
from plyhall._texts import marked

TAGS = (
    "Punish",
    "Holes",
    "AddTurn",
    "MustSurr",
    "MinArea",
    "Pass",
    "Stop",
    "LastSafe",
    "ScoreTerr",
    "InstantWin",
)


class Rules(NamedTuple):
    punish: bool = False
    holes: bool = False
    add_turn: bool = False
    must_surround: bool = False
    min_area: bool = False
    can_pass: bool = False
    can_stop: bool = False
    last_safe: bool = False
    score_territory: bool = False
    instant_win: int = 0

    def __str__(self) -> str:
        return ",".join(f"{tag}={int(value)}" for tag, value in zip(TAGS, self, strict=True))


PRESETS = {
    "russian": Rules(holes=True, must_surround=True, min_area=True, can_stop=True),
    "szkrab": Rules(last_safe=True, instant_win=15),
    "kropki.dl.pl": Rules(holes=True, must_surround=True, min_area=True),
    "zagram": Rules(holes=True),
}


_NAMED = PRESETS | {"playdots": PRESETS["russian"]}


def named_rules(text: str) -> Rules | None:
    """A preset, with any tags that change it: `russian,AddTurn=1`. None unless the text begins with a preset."""
    name, comma, changes = text.partition(",")
    preset = _NAMED.get(name.lower())
    return parse_rules(changes, preset) if preset and comma else preset


def typed_rules(text: str) -> Rules:
    """A preset or the ten tags, bare or as they stand in a record: `RU[…]`."""
    if text[:3].upper() == "RU[" and text.endswith("]"):
        text = text[3:-1]
    return named_rules(text) or parse_rules(text)


def parse_rules(text: str, preset: Rules | None = None) -> Rules:
    """Read an `RU` value: tags in any order, in exact case, with no spaces. Without a preset all ten are needed."""
    values: dict[str, int] = {}
    for item in text.split(","):
        tag, _, value = item.partition("=")
        meant = next((known for known in TAGS if known.lower() == tag.strip().lower()), None)
        if meant is None:
            raise GameError(
                "unknown rule tag {tag}: give all ten tags, or one of {choices}",
                tag=quoted(tag),
                choices=", ".join(_NAMED),
            )
        if any(character.isspace() for character in item):
            raise GameError("the rule tag {meant} has a space in or beside it", meant=meant)
        if tag != meant:
            raise GameError("the rule tag {tag} must be written {meant}", tag=tag, meant=meant)
        if tag in values:
            raise GameError("the rule tag {tag} is given twice", tag=tag)
        pattern, allowed = (
            ("[0-9]{1,9}", marked("a whole number")) if tag == "InstantWin" else ("[01]", marked("0 or 1"))
        )
        if not re.fullmatch(pattern, value):
            raise GameError(
                "the rule tag {tag} must be {allowed}, not {value}",
                tag=tag,
                allowed=GameError(allowed),
                value=quoted(value),
            )
        values[tag] = int(value)
    if preset:
        values = dict(zip(TAGS, preset, strict=True)) | values
    if missing := [tag for tag in TAGS if tag not in values]:
        raise GameError(
            "the rules lack {choices}: give all ten tags, or a preset and its changes, such as russian,AddTurn=1",
            choices=", ".join(missing),
        )
    return Rules._make([*(bool(values[tag]) for tag in TAGS[:-1]), values["InstantWin"]])


# What each on/off tag means when it is 0, and when it is 1.
MEANINGS = (
    (
        marked("Your own dots inside your base cost nothing."),
        marked("Every dead dot scores for the other colour, even in its own base."),
    ),
    (
        marked("A pocket left between your bases dies and is yours."),
        marked("A pocket left between your bases stays in play."),
    ),
    (marked("Capturing earns no extra move."), marked("A move that captures is followed by another.")),
    (
        marked("Nothing is captured until you draw the chain, on any turn of yours."),
        marked("Whatever can be enclosed is enclosed at once, and so is a dot put in an enemy house."),
    ),
    (
        marked("You may draw any closed chain of your live dots."),
        marked("A chain must be the smallest one round an enemy dot."),
    ),
    (marked("Passing is not allowed."), marked("You may pass; two passes in a row end the game.")),
    (
        marked("Stopping is not allowed."),
        marked("You may stop: the game ends, and you lose every group not tied to the edge."),
    ),
    (marked("The last dot on the board can be captured."), marked("The last dot on the board cannot be captured.")),
    (
        marked("Territory is not scored."),
        marked("After two passes or an agreed count, pools count as bases and each free point in them is worth 0.5."),
    ),
)


def explain_rules(rules: Rules) -> list[str]:
    meanings = [pair[value] for pair, value in zip(MEANINGS, rules, strict=False)]
    meanings.append(
        phrase("A lead of {count} captured dots wins at once.", count=rules.instant_win)
        if rules.instant_win
        else marked("No lead ends the game early.")
    )
    phrases = (each if isinstance(each, Phrase) else phrase(each) for each in meanings)
    return [
        phrase("{tag}: {rule}", tag=tag, rule=rule) for tag, rule in zip(str(rules).split(","), phrases, strict=True)
    ]
