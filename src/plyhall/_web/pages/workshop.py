"""The workshop: designing a variant, trying it out, and its page to share."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response

from plyhall._errors import PlyhallError
from plyhall._hall.variants import MAX_SOURCE, MAX_TITLE, designed_game
from plyhall._protocol.pictures import outcome_json, picture_of
from plyhall._rules import Family, families, family_of
from plyhall._rules.commentary import Designer
from plyhall._texts import Translate, marked
from plyhall._web.languages import translator
from plyhall._web.rendering import Form, Member, Nav, TheHall, ViewerName, form_of, page, redirect, status_of
from plyhall._web.titles import rules_in_words

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Workshop"), "/workshop")

_FORM_BYTES = 250_000
_LONGEST_MOVE = 1000


def _designers() -> dict[Family, Designer]:
    return {family: designer for family in families() if (designer := family.part(Designer)).example}


def _family(name: str) -> Family:
    if (family := family_of(name)) not in _designers():
        raise HTTPException(404, "there is no such page")
    return family


def _source(form: Form) -> str:
    return form.get("source", "").replace("\r\n", "\n")


@router.get("/workshop")
async def workshop(request: Request, hall: TheHall, viewer: ViewerName) -> Response:
    return await page(request, "workshop.html", own=hall.variants.owned_by(viewer or ""), families=list(_designers()))


async def _editor(request: Request, form: Form, error: PlyhallError | None = None) -> Response:
    family, status = _family(form.get("family", "")), status_of(error) if error else 200
    context = {"help": family.part(Designer).help, "limits": (MAX_TITLE, MAX_SOURCE)}
    return await page(request, "variant-editor.html", status, form=form, family=family, error=error, **context)


@router.get("/workshop/new")
async def new(request: Request, family: str = "free") -> Response:
    return await _editor(request, {"family": family, "source": _family(family).part(Designer).example})


@router.post("/workshop/new")
async def save(
    request: Request,
    hall: TheHall,
    member: Member,
    form: Annotated[Form, form_of("family", "title", "source", "key", limit=_FORM_BYTES)],
) -> Response:
    family = _family(form.get("family", "")).name
    try:
        saved = await hall.variants.save(member.name, family, form.get("title", ""), _source(form), form.get("key", ""))
    except PlyhallError as error:
        return await _editor(request, form, error)
    return redirect(f"/workshop/{saved.key}")


def _try_out(family: str, form: Form, _: Translate) -> dict[str, Any]:
    game, move = designed_game(family, _source(form)), form.get("move", "")
    position = game.position(form["position"]) if "position" in form else game.start()
    if len(move) > _LONGEST_MOVE:
        raise PlyhallError("a previewed move has at most {limit} characters", limit=_LONGEST_MOVE)
    if move:
        position = position.play(made := position.canonical(position.typed(move)))
        move = str(made)
    return {
        "seats": game.seats,
        "entry": game.entry,
        "rules": rules_in_words(game, _),
        "move": move,
        "position": str(position),
        "picture": picture_of(position),
        "legal": list(map(str, position.legal_moves())),
        "outcome": outcome_json(position.outcome),
    }


@router.post("/workshop/try")
async def try_out(
    request: Request,
    hall: TheHall,
    form: Annotated[Form, form_of("family", "source", "position", "move", limit=_FORM_BYTES)],
) -> dict[str, Any]:
    """The editor asks as the designer types, so a definition that is not yet right is an answer like any other."""
    family, _ = _family(form.get("family", "")).name, translator(request)
    try:
        return await hall.variants.in_workshop(_try_out, family, form, _)
    except PlyhallError as error:
        return {"error": error.translated(_)}


@router.get("/workshop/{reference}")
async def variant(request: Request, hall: TheHall, viewer: ViewerName, reference: str) -> Response:
    version = hall.variants.find(reference, viewer)
    source = (await hall.variants.texts(version))[1]
    game = await hall.variants.game_named(f"variant:{version.reference}", viewer)
    return await page(
        request,
        "variant.html",
        variant=version,
        versions=hall.variants.versions(version.key),
        game=game,
        source=source,
        rules=rules_in_words(game, translator(request)),
    )


@router.get("/workshop/{reference}/edit")
async def edit(request: Request, hall: TheHall, viewer: ViewerName, reference: str) -> Response:
    """Its designer makes a new version, and anyone else a copy."""
    version = hall.variants.find(reference, viewer)
    form = {"family": family_of(version.game).name, "title": version.title}
    form |= {"source": (await hall.variants.texts(version))[1], "key": version.key * (version.owner == viewer)}
    return await _editor(request, form)


@router.post("/workshop/{key}/delete")
async def remove(hall: TheHall, member: Member, key: str) -> Response:
    hall.variants.remove(key, member.name)
    return redirect("/workshop")
