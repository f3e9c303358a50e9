"""The language and the theme, and the scripts' share of the translations."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response

from plyhall._web.cookies import set_cookie
from plyhall._web.languages import LANGUAGE_COOKIE, LANGUAGES, catalogue
from plyhall._web.rendering import THEME_COOKIE, Form, form_of, redirect

router = APIRouter(include_in_schema=False)


@router.post("/preferences")
async def choose(request: Request, form: Annotated[Form, form_of("next", "language", "theme")]) -> Response:
    response = redirect(form.get("next", "/"))
    if form.get("language") in LANGUAGES:
        set_cookie(request, response, LANGUAGE_COOKIE, form["language"])
    if form.get("theme") in ("light", "dark", "auto"):
        set_cookie(request, response, THEME_COOKIE, form["theme"])
    return response


@router.get("/strings/{language}.json")
async def strings(language: str) -> dict[str, str]:
    if language not in LANGUAGES:
        raise HTTPException(404, f"the languages are {', '.join(LANGUAGES)}")
    return {each.id: str(each.string) for each in catalogue(language) if each.id and isinstance(each.id, str)}
