"""The trainer."""

from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from plyhall._engines.analysis import check_analysable
from plyhall._errors import PlyhallError
from plyhall._hall.study.lanes import BOARDS
from plyhall._notation import format_space
from plyhall._rules import Game, families, family_of, parse_game
from plyhall._study.puzzles import puzzles_of
from plyhall._texts import marked
from plyhall._web.languages import translator
from plyhall._web.pages.analysis import address_of
from plyhall._web.pages.board import Posted, body_of, while_wanted
from plyhall._web.rendering import Nav, TheHall, ViewerName, page
from plyhall._web.replays import frames_of_line
from plyhall._web.titles import game_title

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Puzzles"), "/puzzles")


class _Wanted(Posted):
    game: Annotated[str, Field(max_length=400)]
    own: bool = False
    level: Annotated[float, Field(ge=1, le=100)] = 2


class _Answer(Posted):
    token: str
    move: Annotated[str, Field(max_length=15_000)] | None = None


@cache
def _games() -> list[Game]:
    found = []
    for family in families():
        part = puzzles_of(family.name)
        for name in part.games or [family.offered()[0].game]:
            with suppress(PlyhallError):
                check_analysable(game := parse_game(name))
                found += [game] * part.offers(game)
    return found


@router.get("/puzzles")
async def puzzles(request: Request, hall: TheHall, game: str = "") -> Response:
    games = await hall.slow_games.run(_games)
    chosen = await hall.slow_games.run(parse_game, game) if game else None
    _, titles = translator(request), {}
    for each in (*games, *filter(None, [chosen])):
        takes_any_board = puzzles_of(each).takes_any_board
        titles[each] = _(family_of(each).title) if takes_any_board and each in games else game_title(each.name, _)
    return await page(request, "puzzles.html", games=titles, chosen=chosen)


@router.post("/puzzles/next")
async def next_puzzle(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Wanted, body_of(_Wanted)]
) -> dict[str, Any]:
    setting = hall.study.trainer.set(viewer, viewer or address_of(request), asked.game, asked.own, asked.level)
    token, sitting = await while_wanted(request, setting)
    puzzle, origin, ply = sitting.posed
    part = puzzles_of(puzzle.position.game)
    return {
        "token": token,
        "frames": await hall.scheduler.run(BOARDS, frames_of_line, puzzle.position, ()),
        "task": part.task(puzzle, translator(request)),
        "marked": list(map(format_space, puzzle.marked)),
        "level": sitting.level,
        "levels": part.levels,
        "origin": origin and [*origin, ply],
    }


@router.post("/puzzles/answer")
async def answer(
    request: Request, hall: TheHall, viewer: ViewerName, asked: Annotated[_Answer, body_of(_Answer)]
) -> dict[str, Any]:
    sitting, trial = await hall.study.trainer.answer(viewer, viewer or address_of(request), asked.token, asked.move)
    puzzle = sitting.posed.puzzle
    return {
        "right": trial.is_right,
        "frames": await hall.scheduler.run(BOARDS, frames_of_line, puzzle.position, trial.line),
        "why": puzzles_of(puzzle.position.game).explain(puzzle, trial, translator(request)),
        "level": sitting.level,
    }
