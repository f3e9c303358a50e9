"""An administrator's commands."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.verbs.entrance import check_owner
from plyhall._gateways.line.vocabulary import Vocabulary
from plyhall._hall.names import check_name
from plyhall._hall.passwords import new_password
from plyhall._protocol import Line, ProtocolError

words = Vocabulary()


@words.verb("admin COMMAND [NAME]")
async def admin(session: LineSession, line: Line) -> None:
    check_owner(session)
    hall, me = session.hall, session.account.name
    if not hall.accounts.is_admin(me):
        raise ProtocolError("not-allowed", "only an administrator can do that")
    action = line.arguments("COMMAND")[0].lower()
    arguments = [] if action == "status" else line.arguments("COMMAND NAME")[1:]
    line.check("COMMAND NAME" if arguments else "status")
    if action in ("add", "password"):
        name, password = check_name(arguments[0]), new_password()
        pair = [name, await hall.accounts.hashed(password)]
        await hall.moderation.carry_out(action, [pair] if action == "add" else pair, me)
        lines = [f"account {name} password={password}"]
    else:
        lines = await hall.moderation.carry_out(action, arguments, me)
    session.answer("\n".join([*(f"admin {each}" for each in lines), "ok admin"]))
