"""All the pages for study, put together."""

from fastapi import APIRouter, Depends

from plyhall._web.guard import check_request
from plyhall._web.pages import analysis, archive, explorer, viewer

router = APIRouter()
for module in (analysis, archive, explorer, viewer):
    router.include_router(module.router, dependencies=[Depends(check_request)])

NAVS = (archive.NAV, viewer.NAV)
