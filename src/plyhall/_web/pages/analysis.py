"""The analysis of a finished match, which the replay page polls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import APIRouter, HTTPException, Request

from plyhall._engines.analysis import NotAnalysable
from plyhall._hall.analysis import Analysis, StillInPlay
from plyhall._hall.limits import address_key
from plyhall._native import KernelMissing
from plyhall._web.rendering import TheHall, ViewerName

router = APIRouter()


def _nothing(state: str) -> dict[str, Any]:
    return {"state": state, "players": [], "total": 0, "start": None, "moves": []}


def _described(analysis: Analysis | None) -> dict[str, Any]:
    if analysis is None:
        return _nothing("none")
    moves = [
        {"seat": seat, "move": move, "score": each.after, "loss": each.loss, "better": each.better and str(each.better)}
        for (seat, move), each in zip(analysis.moves, analysis.judged, strict=False)
    ]
    start = analysis.judged[0].before if analysis.judged else None
    return {
        "state": analysis.state,
        "players": analysis.players,
        "total": len(analysis.moves),
        "start": start,
        "moves": moves,
    }


@contextmanager
def _with_fitting_status() -> Iterator[None]:
    try:
        yield
    except StillInPlay as error:
        raise HTTPException(409, str(error)) from None
    except KernelMissing as error:
        raise HTTPException(501, str(error)) from None


@router.get("/api/matches/{id}/analysis")
async def analysis(hall: TheHall, viewer: ViewerName, id: int, board: int = 0) -> dict[str, Any]:
    """The moves that have been judged so far. Scores are the first seat's."""
    with _with_fitting_status():
        try:
            return _described(await hall.study.analyses.find(id, board, viewer))
        except NotAnalysable:
            return _nothing("unsupported")
        except KernelMissing:
            return _nothing("uninstalled")


@router.post("/api/matches/{id}/analysis", status_code=202)
async def analyse(request: Request, hall: TheHall, viewer: ViewerName, id: int, board: int = 0) -> dict[str, Any]:
    """Put a finished match in the queue for analysis."""
    with _with_fitting_status():
        await hall.study.analyses.ask(id, board, viewer, address_key(request.client.host) if request.client else "")
    return await analysis(hall, viewer, id, board)
