from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from plyhall._cli.options import Data, Db
from plyhall._errors import PlyhallError

command = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(help="A player's name.")]

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to the question.")]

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

    def show(self, action: str, *arguments: Any) -> None:
        for line in self.ask(action, arguments):
            print(line)

    def export(self, name: str, file: BinaryIO) -> None:
        from plyhall._hall.club import export
        from plyhall._hall.store.database import default_folder, engine_for, locate

        engine = engine_for(locate(self._data or default_folder(), self._db))
        with engine.connect() as connection:
            file.writelines(piece.encode() for piece in export.whole(connection, name))
        engine.dispose()


def _confirm(question: str, yes: bool) -> None:
    if not yes and not typer.confirm(question, err=True):
        raise PlyhallError("nothing was done")


def _new_private_file(path: Path) -> BinaryIO:
    from plyhall._hall.store.database import owner_only

    try:
        return open(path, "xb", opener=owner_only)
    except FileExistsError:
        raise PlyhallError("{output} exists already: choose another name", output=path) from None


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
    import os
    import secrets

    from plyhall._hall.class_list import read_class_list
    from plyhall._hall.club.sheets import MAX_LIST_BYTES, as_csv, text_of_list
    from plyhall._hall.passwords import hashed, new_password
    from plyhall._hall.running_server import Unanswered

    pupils = read_class_list(text_of_list(file.read(MAX_LIST_BYTES + 1), encoding))
    if dry_run:
        print(*(pupil.name for pupil in pupils), sep="\n")
        return
    if output is None:
        raise PlyhallError("give -o and a new file for the passwords")
    rows = [(pupil.name, pupil.password or new_password()) for pupil in pupils]
    class_name = name or (Path(file.name).stem if os.path.isfile(file.name) else f"list-{secrets.token_hex(4)}")
    request = [class_name, *([login, hashed(password)] for login, password in rows)]
    sheet = _new_private_file(output)
    try:
        # The passwords are safe on disk before there is any account that needs them.
        with sheet:
            sheet.write(as_csv([("login", "password"), *rows]))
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


@command.command("list")
def list_(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Part of a name, a class, or a mark such as banned.")] = "",
    data: Data = None,
    db: Db = None,
) -> None:
    """List the accounts, each with when it was made, its class and its marks."""
    _Store(context, data, db).show("list", text)


@command.command()
def slips(
    file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="PASSWORDS", help="As `class` wrote it.")],
    address: Annotated[str, typer.Option(help="The server's, as the pupils will type it.")] = "",
) -> None:
    """Print a login slip for each pupil, to be cut apart."""
    from plyhall._hall.class_list import read_class_list
    from plyhall._hall.club.sheets import MAX_LIST_BYTES, text_of_list

    pupils = read_class_list(text_of_list(file.read(MAX_LIST_BYTES + 1)))
    if not all(pupil.password for pupil in pupils):
        raise PlyhallError("this list lacks passwords: give the file that `admin class -o` wrote")
    for name, password in pupils:
        print(
            "", f"Plyhall   {address}".rstrip(), f"Name      {name}", f"Password  {password}", "", "- " * 25, sep="\n"
        )


@command.command()
def rename(context: typer.Context, old: Name, new: Name, yes: Yes = False, data: Data = None, db: Db = None) -> None:
    """Rename an account, with its games and ratings."""
    _Store(context, data, db).show("rename", old, new)


@command.command()
def export(
    context: typer.Context,
    name: Name,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A new file: JSON, or a .zip of it.")],
    data: Data = None,
    db: Db = None,
) -> None:
    """Write out all that is stored about an account."""
    import io
    import zipfile

    store, content = _Store(context, data, db), io.BytesIO()
    (name,) = store.ask("export", [name])
    store.export(name, content)
    with _new_private_file(output) as file:
        if output.suffix.lower() == ".zip":
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zip:
                zip.writestr("account.json", content.getvalue())
        else:
            file.write(content.getvalue())


@command.command()
def delete(context: typer.Context, name: Name, yes: Yes = False, data: Data = None, db: Db = None) -> None:
    """Delete an account and its name. Its opponents keep their games and ratings."""
    _confirm(f"Delete {name} for good?", yes)
    _Store(context, data, db).show("delete", name)


@command.command()
def annul(
    context: typer.Context,
    match: Annotated[int | None, typer.Argument(help="A finished match's id.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="All of this player's.")] = None,
    yes: Yes = False,
    data: Data = None,
    db: Db = None,
) -> None:
    """Annul games: the ratings become what they would have been without them."""
    if (match is None) == (player is None):
        raise PlyhallError("give a match's id or --player, and not both")
    _confirm(f"Annul {f'match {match}' if player is None else f'all the games of {player}'} for good?", yes)
    _Store(context, data, db).show("annul", match, player)


Imported = Annotated[str, typer.Argument(help="A player's name in imported games.")]


@command.command()
def attach(context: typer.Context, player: Imported, name: Name, data: Data = None, db: Db = None) -> None:
    """List a player's imported games among those of an account."""
    _Store(context, data, db).show("attach", player, name)


@command.command()
def detach(context: typer.Context, player: Imported, data: Data = None, db: Db = None) -> None:
    """Undo `attach`."""
    _Store(context, data, db).show("attach", player, None)


@command.command()
def invite(
    context: typer.Context,
    days: Annotated[int, typer.Option(help="How long it lasts.")] = 7,
    uses: Annotated[int, typer.Option(help="How many people can register with it.")] = 1,
    data: Data = None,
    db: Db = None,
) -> None:
    """Make a link by which people can register, even on a closed server."""
    _Store(context, data, db).show("invite", days, uses)


@command.command()
def invitations(context: typer.Context, data: Data = None, db: Db = None) -> None:
    """List the invitations that are still good."""
    _Store(context, data, db).show("invitations")


@command.command()
def uninvite(context: typer.Context, link: str, data: Data = None, db: Db = None) -> None:
    """Withdraw an invitation."""
    _Store(context, data, db).show("uninvite", link.rpartition("/")[2])


@command.command()
def reports(
    context: typer.Context,
    close: Annotated[int | None, typer.Option(metavar="ID", help="This one has been dealt with.")] = None,
    data: Data = None,
    db: Db = None,
) -> None:
    """List members' open reports: id, time, by whom, about whom, match, reason and message."""
    _Store(context, data, db).show(*(["reports"] if close is None else ["close-report", close]))


@command.command()
def log(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Only what this account did, and what was done to it.")] = None,
    last: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many lines.")] = 1000,
    data: Data = None,
    db: Db = None,
) -> None:
    """Print what administrators and organisers have done."""
    _Store(context, data, db).show("log", name, last)
