"""An administrator's commands, and a member's blocks."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.verbs.entrance import check_owner
from plyhall._gateways.line.vocabulary import Vocabulary
from plyhall._hall.club.administrator import Administrator
from plyhall._hall.club.orders import carry_out
from plyhall._hall.names import check_name
from plyhall._hall.passwords import new_password
from plyhall._protocol import Line

words = Vocabulary()


@words.verb("admin COMMAND [NAME]")
async def admin(session: LineSession, line: Line) -> None:
    check_owner(session)
    hall, admin = session.hall, Administrator(session.hall.club, session.account.name)
    action = line.arguments("COMMAND")[0].lower()
    arguments = [] if action == "status" else line.arguments("COMMAND NAME")[1:]
    line.check("COMMAND NAME" if arguments else "status")
    if action in ("add", "password"):
        name, password = check_name(arguments[0]), new_password()
        pair = [name, await hall.accounts.hashed(password)]
        await carry_out(admin, action, [pair] if action == "add" else pair)
        lines = [f"account {name} password={password}"]
    else:
        lines = await carry_out(admin, action, arguments)
    session.answer("\n".join([*(f"admin {each}" for each in lines), "ok admin"]))


@words.verb("block NAME", "unblock NAME")
async def block(session: LineSession, line: Line) -> None:
    check_owner(session)
    hall, me = session.hall, session.account.name
    hall.blocks.set(me, (await hall.find_player(line.arguments("NAME")[0], me)).name, line.verb == "block")
    session.answer(f"ok {line.verb}")
