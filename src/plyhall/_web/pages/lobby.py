"""The lobby, its new-game form, and the pages behind challenge links."""

import logging
from functools import cache
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response

from plyhall._engines.builtin import PLAYERS
from plyhall._engines.seated import PREFIX
from plyhall._errors import PlyhallError
from plyhall._hall import variants
from plyhall._hall.errors import HallError
from plyhall._protocol.pictures import picture_of
from plyhall._records.pasted import read_position
from plyhall._rules import Family, Field, Game, GameError, GameFault, Position, Preset, families, family_of, parse_game
from plyhall._rules.interface import blamed_on
from plyhall._texts import Translate, marked
from plyhall._web.languages import translator
from plyhall._web.rendering import Nav, TheHall, Viewer, ViewerName, page, redirect
from plyhall._web.titles import game_title

_log = logging.getLogger(__name__)

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Play"), "/")


class QuickGame(NamedTuple):
    preset: Preset
    game: Game
    picture: dict[str, Any]


def _picture(position: Position) -> dict[str, Any]:
    with blamed_on(position.game.family):
        return picture_of(position)


def _quick_games_of(family: Family) -> list[QuickGame]:
    found = []
    try:
        with blamed_on(family.name):
            for preset in family.offered():
                position = parse_game(preset.pictured or preset.game).start(Random(4))
                for move in preset.opening.split():
                    position = position.play(move)
                found.append(QuickGame(preset, parse_game(preset.game), picture_of(position)))
    except PlyhallError as error:
        _log.log(logging.WARNING if isinstance(error, GameFault) else logging.INFO, "not in the lobby: %s", error)
    return found


@cache
def quick_games() -> list[QuickGame]:
    """Every family's first, then every family's second, and so on."""
    rounds = zip_longest(*map(_quick_games_of, families()))
    return [each for round in rounds for each in round if each and each.game.has_rules]


def _forms(_: Translate) -> dict[Family, list[Field]]:
    forms = {}
    for family in families():
        try:
            forms[family] = family.fields(_)
        except GameError:
            continue
    return forms


@router.get("/")
async def lobby(
    request: Request, hall: TheHall, viewer: ViewerName, challenge: str = "", game: str = "", position: str = ""
) -> Response:
    """The page's script opens its form for the player named in `challenge`, or for a game and a position."""
    games, forms = await hall.slow_games.run(quick_games), await hall.slow_games.run(_forms, translator(request))
    opponents = [*PLAYERS, *sorted(name for name in hall.present(viewer) if name.startswith(PREFIX))]
    own = hall.variants.owned_by(viewer or "")
    return await page(request, "lobby.html", quick_games=games, forms=forms, opponents=opponents, variants=own)


def _spell(name: str, given: str, changed: str) -> dict[str, Any]:
    family = family_of(name)
    values = {field.name: field.default for field in family.fields(str)} | dict(
        parse_qsl(given, keep_blank_values=True)
    )
    settled = family.settle(values, changed)
    return {"name": family.spell(values | settled), "settled": settled}


@router.get("/games/spell")
async def spell(hall: TheHall, family: str, values: str = "", changed: str = "") -> dict[str, Any]:
    """The name that the form's fields describe, and the fields that must change along with the one `changed`."""
    return await hall.slow_games.run(_spell, family, values, changed)


def _describe(game: Game, position: str) -> dict[str, Any]:
    with blamed_on(game.family):
        start = read_position(position, game) if position else game.start()
        return {
            "name": game.name,
            "asker": game.preferred_seat,
            "seats": game.seats,
            "choosable": not game.bidding and game.preferred_seat is None,
            "picture": picture_of(start),
            "position": position and str(start),
        }


@router.get("/games/describe")
async def describe(
    request: Request, hall: TheHall, viewer: ViewerName, name: str = "", position: str = ""
) -> dict[str, Any]:
    """The form asks at every key, so a name that is not yet right is an answer like any other."""
    _ = translator(request)
    try:
        game = await hall.variants.game_named(name, viewer)
        is_saved = name.startswith(variants.PREFIX)
        title = hall.variants.find(name.partition(":")[2], viewer).title if is_saved else game_title(game.name, _)
        return {"title": title, **await hall.slow_games.run(_describe, game, position)}
    except PlyhallError as error:
        return {"name": name, "title": name, "error": error.translated(_)}


@router.get("/challenges/{key}")
async def challenge(request: Request, hall: TheHall, viewer: Viewer, key: str) -> Response:
    offer = hall.lobby.link(key, viewer.name if viewer else None)
    if offer is None:
        if key.isprintable() and (id := await hall.lasting_offers.match_of(key)):
            return redirect(f"/matches/{id}")
        raise HallError("no-such-offer", "This challenge has been withdrawn.")
    picture = _picture(offer.start or await hall.slow_games.run(offer.game.start))
    is_mine = viewer and viewer.name == offer.asker
    variant = hall.variants.of(offer.game, offer.people, viewer.name if viewer else None)
    return await page(request, "challenge.html", offer=offer, picture=picture, is_mine=is_mine, variant=variant)
