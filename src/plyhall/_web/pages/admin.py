"""The administrators' pages."""

from base64 import b64encode
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import PlainTextResponse

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.class_list import read_class_list
from plyhall._hall.club.administrator import DOORS, MARKINGS, Administrator
from plyhall._hall.club.sheets import MAX_LIST_BYTES, as_csv, text_of_list
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.names import as_login, check_name
from plyhall._hall.passwords import new_password
from plyhall._hall.scheduler import REPLAYS
from plyhall._web.pages.members import data_of
from plyhall._web.rendering import (
    Form,
    TheHall,
    Viewer,
    form_of,
    is_ticked,
    number_in,
    page,
    read_body,
    redirect,
    status_of,
    to_login,
)

_PAGE = 50


async def _administrator(request: Request, hall: TheHall, viewer: Viewer) -> Administrator:
    if viewer is None or viewer.is_guest:
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            raise to_login("/admin")
        raise HTTPException(401, "log in first")
    if not hall.accounts.is_admin(viewer.name):
        raise HTTPException(403, "only an administrator can do that")
    return Administrator(hall.club, viewer.name)


Admin = Annotated[Administrator, Depends(_administrator)]
# For the whole router, so that no route can forget it.
router = APIRouter(prefix="/admin", include_in_schema=False, dependencies=[Depends(_administrator)])


async def _page(request: Request, hall: Hall, name: str, error: PlyhallError | None = None, **context: Any) -> Response:
    context |= {"open_reports": await hall.club.reports.count(), "error": error}
    return await page(request, f"admin/{name}.html", status_of(error) if error else 200, **context)


async def _slips(request: Request, hall: Hall, rows: list[tuple[str, str]]) -> Response:
    sheet = b64encode(as_csv([("login", "password"), *rows])).decode()
    return await _page(request, hall, "slips", rows=rows, sheet=sheet)


# Accounts


@router.get("")
async def accounts(
    request: Request, hall: TheHall, admin: Admin, q: str = "", start: Annotated[int, Query(ge=0, lt=2**31)] = 0
) -> Response:
    total, rows = await admin.search(q, start, _PAGE)
    return await _page(request, hall, "accounts", q=q, start=start, size=_PAGE, total=total, rows=rows)


async def _account_page(
    request: Request, hall: Hall, admin: Administrator, name: str, error: PlyhallError | None = None
) -> Response:
    account = await admin.find(name)
    context = {
        "account": account,
        "marks": hall.accounts.marks_of(account.name),
        "class_name": hall.accounts.class_of(account.name),
        "attached": await admin.attached(account.name),
        "acts": await hall.admin_log.read(20, account.name),
    }
    return await _page(request, hall, "account", error, **context)


@router.get("/account")
async def account(request: Request, hall: TheHall, admin: Admin, name: str = "") -> Response:
    return await _account_page(request, hall, admin, name)


@router.post("/account")
async def change_account(
    request: Request, hall: TheHall, admin: Admin, form: Annotated[Form, form_of("name", "action", "text")]
) -> Response:
    name, action, text = (form.get(field, "") for field in ("name", "action", "text"))
    try:
        if action in MARKINGS:
            await admin.mark(action, name)
        elif action == "password":
            password = new_password()
            name = await admin.set_password(name, await hall.accounts.hashed(password))
            return await _slips(request, hall, [(name, password)])
        elif action == "rename":
            name = await admin.rename(name, text)
        elif action in ("attach", "detach"):
            await admin.attach(text, name if action == "attach" else None)
        elif action == "export":
            return await data_of(hall, await admin.export(name))
        elif action == "annul":
            await admin.annul_all(name)
            hall.club.carry_on()
            return redirect("/admin/games")
        elif action == "delete":
            await admin.delete(name)
            return redirect("/admin")
        else:
            raise HallError("syntax", "an administrator has no command {action}", action=quoted(action))
    except PlyhallError as error:
        return await _account_page(request, hall, admin, name, error)
    return redirect(f"/admin/account?{urlencode({'name': name})}")


# New accounts


async def _new_page(
    request: Request, hall: Hall, form: Form, error: PlyhallError | None = None, names: list[str] | None = None
) -> Response:
    return await _page(request, hall, "new", error, form=form, names=names, classes=hall.accounts.classes())


@router.get("/new")
async def blank_forms(request: Request, hall: TheHall) -> Response:
    return await _new_page(request, hall, {})


@router.post("/list-text")
async def list_text(request: Request, hall: TheHall) -> Response:
    """A chosen file's text, for the form."""
    return PlainTextResponse(await hall.scheduler.run(REPLAYS, text_of_list, await read_body(request, MAX_LIST_BYTES)))


@router.post("/new")
async def add(
    request: Request,
    hall: TheHall,
    admin: Admin,
    form: Annotated[Form, form_of("name", "class", "list", "check", limit=3 * MAX_LIST_BYTES)],
) -> Response:
    try:
        if "list" in form:
            pupils = await hall.scheduler.run(REPLAYS, read_class_list, form["list"])
            if is_ticked(form, "check"):
                return await _new_page(request, hall, form, names=[each.name for each in pupils])
            rows = [(each.name, each.password or new_password()) for each in pupils]
        else:
            rows = [(check_name(as_login(form.get("name", ""))), new_password())]
        hashes = [(name, await hall.accounts.hashed(password)) for name, password in rows]
        await admin.add(hashes, " ".join(form.get("class", "").split()) if "list" in form else None)
    except PlyhallError as error:
        return await _new_page(request, hall, form, error)
    return await _slips(request, hall, rows)


@router.post("/slips")
async def new_slips(request: Request, hall: TheHall, admin: Admin, form: Annotated[Form, form_of("class")]) -> Response:
    """Only hashes are stored, so new slips mean new passwords."""
    rows = [(name, new_password()) for name in hall.accounts.classes().get(form.get("class", ""), ())]
    for name, hash in [(name, await hall.accounts.hashed(password)) for name, password in rows]:
        await admin.set_password(name, hash)
    return await _slips(request, hall, rows)


# The way in


async def _entry_page(request: Request, hall: Hall, error: PlyhallError | None = None) -> Response:
    doors = {door: hall.accounts.is_open(door) for door in DOORS}
    return await _page(request, hall, "entry", error, doors=doors, links=hall.club.invitations.good_ones())


@router.get("/entry")
async def entry(request: Request, hall: TheHall) -> Response:
    return await _entry_page(request, hall)


@router.post("/entry")
async def change_entry(
    request: Request,
    hall: TheHall,
    admin: Admin,
    form: Annotated[Form, form_of("open", "close", "withdraw", "days", "uses")],
) -> Response:
    try:
        if door := form.get("open") or form.get("close"):
            admin.set_open(door, "open" in form)
        elif "withdraw" in form:
            admin.uninvite(form["withdraw"])
        else:
            admin.invite(number_in(form, "days") or 0, number_in(form, "uses") or 0)
    except PlyhallError as error:
        return await _entry_page(request, hall, error)
    return redirect("/admin/entry")


# Games, reports and the log


async def _games_page(request: Request, hall: Hall, match: str = "", error: PlyhallError | None = None) -> Response:
    acts = [act for act in await hall.admin_log.read(200) if act.action.startswith("annul")]
    is_busy = await hall.club.annulments.is_under_way()
    return await _page(request, hall, "games", error, match=match, is_busy=is_busy, acts=acts)


@router.get("/games")
async def games(request: Request, hall: TheHall, match: str = "") -> Response:
    return await _games_page(request, hall, match)


@router.post("/games")
async def annul(request: Request, hall: TheHall, admin: Admin, form: Annotated[Form, form_of("match")]) -> Response:
    try:
        await admin.annul(number_in(form, "match") or 0)
    except PlyhallError as error:
        return await _games_page(request, hall, form.get("match", ""), error)
    hall.club.carry_on()
    return redirect("/admin/games")


@router.get("/reports")
async def reports(request: Request, hall: TheHall) -> Response:
    return await _page(request, hall, "reports", reports=await hall.club.reports.open_ones())


@router.post("/reports")
async def close_report(admin: Admin, form: Annotated[Form, form_of("close")]) -> Response:
    await admin.close_report(number_in(form, "close") or 0)
    return redirect("/admin/reports")


@router.get("/log")
async def log(request: Request, hall: TheHall, before: Annotated[int | None, Query(ge=0, lt=2**63)] = None) -> Response:
    acts = await hall.admin_log.read(2 * _PAGE, before=before)
    return await _page(request, hall, "log", acts=acts, more=len(acts) == 2 * _PAGE)
