"""All the pages for study, put together."""

from fastapi import APIRouter, Depends

from plyhall._web.guard import check_request
from plyhall._web.pages import analysis, archive, board, explorer, importing, puzzles, viewer

router = APIRouter()
for module in (analysis, archive, board, explorer, importing, puzzles, viewer):
    router.include_router(module.router, dependencies=[Depends(check_request)])

NAVS = (board.NAV, puzzles.NAV, archive.NAV, viewer.NAV)
