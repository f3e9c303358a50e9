"""Coming in as a guest or by password, going out, and tokens for bots."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.verbs.entrance import came_in_with
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.moderation import Expelled
from plyhall._hall.names import as_login
from plyhall._web.cookies import SESSION, set_cookie
from plyhall._web.rendering import (
    Form,
    Member,
    TheHall,
    Viewer,
    current_account,
    form_of,
    is_ticked,
    new_guest,
    page,
    redirect,
    spend,
    status_of,
)

router = APIRouter(include_in_schema=False)


def _hang_up(hall: Hall, name: str, text: str, label: str | None = None) -> None:
    """Close the connections that came in with a bot's token, or else with a cookie: those still good come back."""
    for visitor in hall.presence.visitors(name):
        if isinstance(visitor, LineSession) and came_in_with(visitor, label):
            hall.presence.notify_visitors([visitor], Expelled("logged-out", text))


@router.get("/session")
async def session(viewer: Viewer) -> dict[str, str | None]:
    return {"name": viewer.name if viewer else None}


@router.post("/session/guest")
async def guest(request: Request, viewer: Viewer) -> Response:
    response = Response(status_code=204)
    if not viewer:
        await new_guest(request, response)
    return response


async def _login_page(request: Request, hall: Hall, form: dict[str, str], error: HallError | None = None) -> Response:
    viewer = await current_account(request)
    return await page(
        request,
        "login.html",
        status_of(error) if error else 200,
        is_new=request.url.path != "/login",
        is_founder=hall.club.invitations.is_founders(request.path_params.get("key", "")),
        can_register=hall.accounts.is_open("registration"),
        name=form.get("name", ""),
        next=form.get("next", "/"),
        error=error,
        has_guests=hall.accounts.is_open("guests"),
        is_playing=viewer and hall.tables.of(viewer.name),
    )


@router.get("/login")
@router.get("/register")
async def login(request: Request, hall: TheHall, next: str = "/") -> Response:
    return await _login_page(request, hall, {"next": "/" if next.startswith(("/login", "/register")) else next})


@router.get("/invitation/{key}")
async def invitation(request: Request, hall: TheHall, key: str) -> Response:
    hall.club.invitations.check(key)
    return await _login_page(request, hall, {"next": "/admin" if hall.club.invitations.is_founders(key) else "/"})


@router.post("/login")
@router.post("/register")
@router.post("/invitation/{key}")
async def enter(
    request: Request, hall: TheHall, viewer: Viewer, form: Annotated[Form, form_of("name", "password", "next", "stay")]
) -> Response:
    is_new, stays = request.url.path != "/login", is_ticked(form, "stay")
    invitations, key = hall.club.invitations, request.path_params.get("key", "")
    if invitations.is_founders(key) and viewer and not viewer.is_guest:
        invitations.found(key, viewer.name)
        return redirect("/admin")
    register = partial(invitations.register, key) if key else hall.accounts.register
    try:
        spend(request, "registrations" if is_new else "logins")
        # The line protocol cannot carry blanks at the ends of a password, and it must work there too.
        name, password = as_login(form.get("name", "")), form.get("password", "").strip()
        account = await (register if is_new else hall.accounts.log_in)(name, password)
    except HallError as error:
        return await _login_page(request, hall, form, error)
    if is_new and (guest := await hall.accounts.guest_of(request.cookies.get(SESSION, ""))):
        hall.adopt_guest(guest, account)
    response = redirect(form.get("next", "/"))
    set_cookie(request, response, SESSION, hall.accounts.issue_token(account), stays)
    return response


@router.post("/logout")
async def log_out(request: Request, hall: TheHall, viewer: Viewer) -> Response:
    if viewer:
        hall.accounts.tokens.revoke(request.cookies[SESSION])
        _hang_up(hall, viewer.name, "you have logged out")
    response = redirect("/login")
    set_cookie(request, response, SESSION, "")
    return response


async def _account_page(
    request: Request, hall: Hall, name: str, error: HallError | None = None, **news: Any
) -> Response:
    host = request.url.hostname or ""
    context = {
        "tokens": await hall.accounts.tokens.labels(name),
        "token": None,
        "changed": False,
        "is_bot": hall.accounts.is_bot(name),
        "blocked": hall.blocks.of(name),
        "line_address": request.app.state.line_address.format(host=f"[{host}]" if ":" in host else host),
        **news,
    }
    return await page(request, "account.html", status_of(error) if error else 200, error=error, **context)


@router.get("/account")
async def account(request: Request, hall: TheHall, member: Member) -> Response:
    return await _account_page(request, hall, member.name)


@router.post("/account/tokens")
async def new_token(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of("label")]
) -> Response:
    try:
        token = await hall.accounts.tokens.issue_for_bot(member.name, form.get("label", "").strip())
    except HallError as error:
        return await _account_page(request, hall, member.name, error)
    return await _account_page(request, hall, member.name, token=token)


@router.post("/account/tokens/revoke")
async def revoke_token(hall: TheHall, member: Member, form: Annotated[Form, form_of("label")]) -> Response:
    if (label := form.get("label", "")) in await hall.accounts.tokens.labels(member.name):
        hall.accounts.tokens.revoke_label(member.name, label)
        _hang_up(hall, member.name, "this token has been revoked", label)
    return redirect("/account")


@router.post("/account/password")
async def change_password(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of("old", "new")]
) -> Response:
    try:
        spend(request, "logins")
        await hall.accounts.log_in(member.name, form.get("old", "").strip())
        hash = await hall.accounts.hashed(form.get("new", "").strip())
    except HallError as error:
        return await _account_page(request, hall, member.name, error)
    hall.accounts.set_password(member.name, hash, keep_token=request.cookies[SESSION])
    hall.presence.notify([member.name], Expelled("logged-out", "your password has been changed"))
    return await _account_page(request, hall, member.name, changed=True)


@router.post("/account/bot")
async def mark_as_bot(hall: TheHall, member: Member, form: Annotated[Form, form_of("bot")]) -> Response:
    hall.accounts.mark(member.name, "bot", is_ticked(form, "bot"))
    return redirect("/account")


@router.post("/account/delete")
async def delete(
    request: Request, hall: TheHall, member: Member, form: Annotated[Form, form_of("password")]
) -> Response:
    try:
        spend(request, "logins")
        await hall.accounts.log_in(member.name, form.get("password", "").strip())
        hall.accounts.check_not_admin(member.name)
    except HallError as error:
        return await _account_page(request, hall, member.name, error)
    await hall.club.renamings.delete(member.name, lambda name: hall.admin_log.note(name, "delete", name))
    response = redirect("/login")
    set_cookie(request, response, SESSION, "")
    return response
