"""The review of a finished match, which its page polls."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from plyhall._engines.analysis import NotAnalysable
from plyhall._hall.limits import address_key
from plyhall._hall.study.analysis import Analysis
from plyhall._native import KernelMissing
from plyhall._web.rendering import TheHall, ViewerName

router = APIRouter()


def described(analysis: Analysis, players: list[str]) -> dict[str, Any]:
    state, total, start, moves = analysis.state, analysis.total, analysis.start, analysis.moves
    return {"state": state, "players": players, "total": total, "start": start, "moves": moves[:]}


def address_of(request: Request) -> str:
    return address_key(request.client.host) if request.client else ""


@router.get("/api/matches/{id}/analysis")
async def analysis(hall: TheHall, viewer: ViewerName, id: int, board: int = 0) -> dict[str, Any]:
    """The moves that have been judged so far. Scores are the first seat's."""
    try:
        return described(*await hall.study.analyses.of_match(id, board, viewer))
    except (NotAnalysable, KernelMissing) as error:
        return described(Analysis(), []) | {
            "state": "uninstalled" if isinstance(error, KernelMissing) else "unsupported"
        }


@router.post("/api/matches/{id}/analysis", status_code=202)
async def analyse(
    request: Request,
    hall: TheHall,
    viewer: ViewerName,
    id: int,
    board: int = 0,
    watched: Annotated[bool, Query(description="Give it up once nobody has asked after it for five seconds.")] = False,
) -> dict[str, Any]:
    """Put a finished match in the queue for analysis."""
    try:
        return described(*await hall.study.analyses.of_match(id, board, viewer, address_of(request), watched))
    except KernelMissing as error:
        raise HTTPException(501, str(error)) from None
