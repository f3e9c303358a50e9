"""The lobby, its new-game form, and the pages behind challenge links."""

from functools import cache
from random import Random
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response

from plyhall._engines.builtin import PLAYERS
from plyhall._errors import PlyhallError
from plyhall._games import Game, Position, parse_game
from plyhall._games.kropki.rules import PRESETS, TAGS, Rules, explain_rules
from plyhall._gateways.web.frame import Nav, TheHall, Viewer, page, redirect
from plyhall._gateways.web.languages import catalogue, language_of, marked
from plyhall._gateways.web.titles import game_title
from plyhall._hall.errors import HallError
from plyhall._hall.services.lasting_offers import LastingOffers
from plyhall._hall.services.slow_games import SlowGames
from plyhall._protocol.pictures import picture_of

router = APIRouter(include_in_schema=False)
NAV = Nav(0, marked("Play"), "/")


class QuickGame(NamedTuple):
    game: str
    clock: str
    note: str
    opening: str = ""  # moves that make its picture tell what the game is like
    pictured: str = ""  # a smaller board for the picture


_QUICK_GAMES = (
    QuickGame("8", "10m+5s", marked("The classic"), "F5 D6 C3 D3 C4 F4 F6 F3 E6 E7 D7 G6 F8"),
    QuickGame(
        "kropki:20:russian:cross",
        "10m+10s",
        marked("Surround the dots"),
        "E4 G5 G6 G7 F7 H6 D6 C4 E7 F4 H4 G8 D4 H7",
        "kropki:10:russian:cross",
    ),
    QuickGame("chess", "10m+5s", marked("And a hundred variants"), "E2:E4 E7:E5 G1:F3 B8:C6 F1:B5"),
    QuickGame("88", "15m+5s", marked("Eight corners to fight for"), "G6 E7 D4 E4 D5 G5 G7 G4"),
    QuickGame("s8r18", "10m+5s", marked("Two boards at once")),
    QuickGame(
        "kropki:39x32:russian:four-crosses",
        "20m+20s",
        marked("The tournament field"),
        "",
        "kropki:14:russian:four-crosses",
    ),
)


def _sample(position: Position) -> dict[str, Any]:
    return {"seats": position.game.seats, "picture": picture_of(position)}


@cache
def _quick_games() -> list[tuple[QuickGame, Game, dict[str, Any]]]:
    games = []
    for quick in _QUICK_GAMES:
        try:
            game = parse_game(quick.game)
        except PlyhallError:  # chess is an extra
            continue
        position = parse_game(quick.pictured or quick.game).start(Random(4))
        for move in quick.opening.split():
            position = position.play(move)
        games.append((quick, game, _sample(position)))
    return games


@cache
def _variants() -> list[str]:
    from plyhall._games.chess.game import built_in_variants

    try:
        return sorted(built_in_variants())
    except PlyhallError:
        return []


@router.get("/")
async def lobby(request: Request, hall: TheHall, challenge: str = "") -> Response:
    """The page's script opens its form for the player named in `challenge`."""
    all_on = explain_rules(Rules._make([True] * len(TAGS)))
    return await page(
        request,
        "lobby.html",
        quick_games=await hall[SlowGames].run(_quick_games),
        variants=await hall[SlowGames].run(_variants),
        opponents=list(PLAYERS),
        presets={name: str(rules) for name, rules in PRESETS.items()},
        switches={tag: meaning.partition(": ")[2] for tag, meaning in zip(TAGS[:-1], all_on, strict=False)},
    )


def _describe(name: str) -> dict[str, Any]:
    try:
        game = parse_game(name)
        return {"name": game.name, "asker": game.preferred_seat, **_sample(game.start())}
    except PlyhallError as error:
        return {"name": name, "error": str(error)}


@router.get("/games/describe")
async def describe(request: Request, hall: TheHall, name: str = "") -> dict[str, Any]:
    """The form asks at every key, so a name that is not yet right is an answer like any other."""
    description = await hall[SlowGames].run(_describe, name)
    return description | {"title": game_title(description["name"], catalogue(language_of(request)))}


@router.get("/challenges/{key}")
async def challenge(request: Request, hall: TheHall, viewer: Viewer, key: str) -> Response:
    offer = hall.lobby.link(key, viewer.name if viewer else None)
    await hall.store.settled()
    if offer is None:
        if key.isprintable() and (id := await hall[LastingOffers].match_of(key)):
            return redirect(f"/matches/{id}")
        raise HallError("no-such-offer", catalogue(language_of(request)).gettext("This challenge has been withdrawn."))
    sample = _sample(offer.start or await hall[SlowGames].run(offer.game.start))
    return await page(
        request, "challenge.html", offer=offer, sample=sample, is_mine=viewer and viewer.name == offer.asker
    )
