from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from plyhall._cli.options import Data, Db
from plyhall._errors import PlyhallError

command = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(help="A player's name.")]

_MAX_LIST_BYTES = 1_000_000
_MARKINGS = {
    "grant": "Make a registered player an administrator.",
    "revoke": "Take an administrator's rights away.",
    "ban": "Close a player's connections, revoke their tokens and keep them out.",
    "unban": "Let a banned player log in again.",
    "mute": "Keep a player from chatting.",
    "unmute": "Let a muted player chat again.",
}


class Door(StrEnum):
    registration = "registration"
    guests = "guests"


class _Store:
    """The store, which may be named before the command or after it."""

    def __init__(self, context: typer.Context, data: Path | None, db: str | None) -> None:
        self._data, self._db = data or context.obj[0], db or context.obj[1]

    def ask(self, action: str, arguments: Sequence[Any] = ()) -> list[str]:
        from plyhall._hall.admin_requests import request

        return request(self._data, self._db, action, arguments)


@command.callback()
def _store(context: typer.Context, data: Data = None, db: Db = None) -> None:
    """Manage a server's accounts. The server may be running."""
    context.obj = data, db


def _add_marking(action: str, text: str) -> None:
    @command.command(action, help=text)
    def mark(context: typer.Context, name: Name, data: Data = None, db: Db = None) -> None:
        print(*_Store(context, data, db).ask(action, [name]))


for _action, _text in _MARKINGS.items():
    _add_marking(_action, _text)


@command.command()
def add(
    context: typer.Context,
    name: Name,
    admin: Annotated[bool, typer.Option("--admin", help="Make it an administrator's.")] = False,
    data: Data = None,
    db: Db = None,
) -> None:
    """Create an account, and print its password."""
    from plyhall._hall.passwords import hashed, new_password

    store, password = _Store(context, data, db), new_password()
    store.ask("add", [[name, hashed(password)]])
    print(password)
    if admin:
        store.ask("grant", [name])


@command.command("class")
def add_class(
    context: typer.Context,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A name a line, or a CSV file with headings.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PASSWORDS", help="A new file for the passwords.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The class, which more pupils can join later.  [default: the file's name]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the names that would be made.")] = False,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1250.  [default: detected]")] = None,
    data: Data = None,
    db: Db = None,
) -> None:
    """Create the accounts of a list, all or none, and write their names and passwords as CSV."""
    import csv
    import os
    import secrets

    from plyhall._decoding import check_encoding, decode
    from plyhall._hall.admin_requests import Unanswered
    from plyhall._hall.class_list import read_class_list
    from plyhall._hall.passwords import hashed, new_password
    from plyhall._hall.store.database import owner_only

    content = file.read(_MAX_LIST_BYTES + 1)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise PlyhallError("this is a workbook or a document: save the list as CSV")
    if len(content) > _MAX_LIST_BYTES:
        raise PlyhallError("the list is too long: the limit is {limit} bytes", limit=_MAX_LIST_BYTES)
    # A byte that does not fit becomes a character that no name may have.
    text = content.decode(check_encoding(encoding), "replace") if encoding else decode(content)
    pupils = read_class_list(text.removeprefix("\ufeff"))
    if dry_run:
        print(*(pupil.name for pupil in pupils), sep="\n")
        return
    if output is None:
        raise PlyhallError("give -o and a new file for the passwords")
    rows = [(pupil.name, pupil.password or new_password()) for pupil in pupils]
    class_name = name or (Path(file.name).stem if os.path.isfile(file.name) else f"list-{secrets.token_hex(4)}")
    request = [class_name, *([login, hashed(password)] for login, password in rows)]
    try:
        sheet = open(output, "x", encoding="utf-8", newline="", opener=owner_only)  # noqa: SIM115
    except FileExistsError:
        raise PlyhallError(
            "{output} exists already, and may hold other passwords: choose another name", output=output
        ) from None
    try:
        # The passwords are safe on disk before there is any account that needs them.
        with sheet:
            csv.writer(sheet, lineterminator="\n").writerows([("login", "password"), *rows])
            sheet.flush()
            os.fsync(sheet.fileno())
        _Store(context, data, db).ask("class", request)
    except (PlyhallError, OSError) as error:
        if not isinstance(error, Unanswered):
            output.unlink()
        raise
    print(f"{len(rows)} accounts made in the class {class_name}; their passwords are in {output}")


@command.command()
def password(context: typer.Context, name: Name, data: Data = None, db: Db = None) -> None:
    """Give an account a new password, print it, and log the account out everywhere."""
    from plyhall._hall.passwords import hashed, new_password

    new = new_password()
    _Store(context, data, db).ask("password", [name, hashed(new)])
    print(new)


@command.command()
def close(context: typer.Context, door: Door, data: Data = None, db: Db = None) -> None:
    """Close registration, or keep guests out."""
    print(*_Store(context, data, db).ask("close", [door]))


@command.command("open")
def open_(context: typer.Context, door: Door, data: Data = None, db: Db = None) -> None:
    """Open registration, or let guests in."""
    print(*_Store(context, data, db).ask("open", [door]))


@command.command()
def status(context: typer.Context, data: Data = None, db: Db = None) -> None:
    """List what is closed, the administrators, and who is banned or muted."""
    print(*_Store(context, data, db).ask("status"), sep="\n")
