"""The page on which an administrator imports an archive."""

import asyncio
import re
import shutil
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.requests import ClientDisconnect

from plyhall._errors import PlyhallError
from plyhall._rules import families
from plyhall._study.part import studying
from plyhall._web.pages.admin import Admin
from plyhall._web.rendering import Member, TheHall, page

router = APIRouter(include_in_schema=False)

_FILES = TypeAdapter(list[tuple[str, int]])
_MOST_FILES = 500


def _listed(text: str) -> list[tuple[str, int]]:
    """Each file's name, made safe for any system, and its size."""
    try:
        files = [(re.sub(r"[^\w.-]", "_", name)[-60:].strip("."), size) for name, size in _FILES.validate_json(text)]
    except ValidationError:
        files = []
    names = {name.lower() for name, size in files if name and size >= 0}
    if not 0 < len(names) == len(files) <= _MOST_FILES:
        raise PlyhallError("choose from 1 to {limit} files with different names", limit=_MOST_FILES)
    return files


async def _save(chunks: AsyncIterator[bytes], files: list[tuple[str, int]], folder: Path) -> None:
    rest = b""
    for name, left in files:
        with await asyncio.to_thread((folder / name).open, "wb") as file:
            while left:
                if not (rest := rest or await anext(chunks, b"")):
                    raise PlyhallError("the upload broke off")
                piece, rest = rest[:left], rest[left:]
                left -= await asyncio.to_thread(file.write, piece)


@router.get("/archive/import")
async def importing(request: Request, hall: TheHall, admin: Admin) -> Response:
    advice = [text for family in families() if (text := studying(family.name).archives)]
    return await page(request, "import.html", advice=advice, limit=hall.limits["import-bytes"])


@router.get("/archive/import/progress")
async def progress(hall: TheHall, admin: Admin) -> dict[str, Any]:
    return asdict(hall.study.uploaded.progress)


@router.post("/archive/import")
async def upload(request: Request, hall: TheHall, admin: Admin, member: Member, files: str) -> dict[str, Any]:
    """The body is the files one after another, so that WTHOR's games come with their lists of names."""
    uploaded, listed = hall.study.uploaded, _listed(files)
    hall.limits.check("import-bytes", sum(size for _, size in listed))
    uploaded.check_free()
    folder = await asyncio.to_thread(uploaded.new_folder)
    try:
        await _save(request.stream(), listed, folder / "files")
        uploaded.begin(folder)
    except BaseException as error:
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        if isinstance(error, OSError | ClientDisconnect):
            raise PlyhallError("the upload could not be kept: {reason}", reason=repr(error)) from None
        raise
    hall.admin_log.note(member.name, "import", detail=", ".join(name for name, _ in listed)[:200])
    return asdict(uploaded.progress)
