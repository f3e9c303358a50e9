"""A class's accounts from a list, as a teacher types it or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from typing import NamedTuple

from plyhall._errors import PlyhallError, quoted
from plyhall._hall.names import check_name
from plyhall._hall.passwords import check_password

MAX_PUPILS = 1000

_HEADINGS = {
    "login": "login|logins|username|usernames|user|account|nickname|nazwaużytkownika|логин|имяпользователя",
    "given": "name|names|firstname|givenname|forename|imię|imie|имя",
    "family": "surname|lastname|familyname|nazwisko|фамилия",
    "whole": "fullname|pupils?|students?|players?|(?:pupil|student|player)s?name|uczeń|uczniowie|imięinazwisko"
    "|nazwiskoiimię|ученик|ученики|фио|фи|фамилияи?имя|имяи?фамилия",
    "password": "password|passwords|hasło|haslo|пароль",
}
_NUMBERING = re.compile(r"[0-9]+[.)]\s+|[0-9]+\s+|[-*•]\s+")

_Rows = list[tuple[int, list[str]]]


class Pupil(NamedTuple):
    name: str
    password: str | None


def _columns(cells: list[str]) -> dict[str, int]:
    """Where each known heading stands in this row."""
    words = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in cells]
    found = [
        (kind, n) for n, word in enumerate(words) for kind, known in _HEADINGS.items() if re.fullmatch(known, word)
    ]
    return dict(reversed(found))


def _rows(text: str, delimiter: str) -> _Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [(number, cells) for number, cells in rows if any(cells) and not cells[0].startswith("#")]


def _table(text: str) -> tuple[dict[str, int], _Rows]:
    """The columns and the rows under them. Whatever stands above the headings is a title."""
    tables = []
    for delimiter in "\t;,":
        rows = _rows(text, delimiter)
        for index, (_, cells) in enumerate(rows[:10]):
            if (columns := _columns(cells)).keys() - {"password"}:
                tables.append((len(cells), columns, rows[index + 1 :]))
                break
    if tables:
        width, columns, rows = max(tables, key=lambda table: table[0])
        for number, cells in rows:
            if any(cells[width:]):
                raise PlyhallError("line {number} has more columns than the headings", number=number)
            cells += [""] * (width - len(cells))
        return columns, [(number, cells) for number, cells in rows if _columns(cells) != columns]
    rows = _rows(text, max("\t;,", key=text.count))
    for number, cells in rows:
        cells[:] = filter(None, cells)
        if len(cells) > 1 and cells[0].rstrip(".").isdigit():  # the register's numbering
            del cells[0]
        if len(cells) > 1:
            raise PlyhallError(
                "line {number} has several columns: add a first line that names them, such as 'login,password' or"
                " 'first name,surname'",
                number=number,
            )
    return {"whole": 0}, [(number, cells) for number, cells in rows]


def _pupil(columns: dict[str, int], cells: list[str]) -> Pupil:
    kinds = next(each for each in (["login"], ["whole"], ["given", "family"]) if columns.keys() & each)
    text = " ".join(cells[columns[kind]] for kind in kinds if kind in columns).strip()
    if numbering := _NUMBERING.match(text):
        text = text[numbering.end() :]
    name = check_name(".".join(re.sub("['’]", "", text).replace(",", " ").split()))
    password = cells[columns["password"]] if "password" in columns else ""
    return Pupil(name, check_password(password) if password else None)


def read_class_list(text: str) -> list[Pupil]:
    """Raises an error that names every line that cannot be used."""
    try:
        columns, rows = _table(text)
    except csv.Error as error:
        raise PlyhallError("this is not a list of names: {error}", error=error) from None
    if not 0 < len(rows) <= MAX_PUPILS:
        raise PlyhallError("a list has 1 to {limit} names, and this one has {count}", limit=MAX_PUPILS, count=len(rows))
    pupils, faults = [], []
    lines: dict[str, int] = {}
    for number, cells in rows:
        try:
            pupils.append(_pupil(columns, cells))
            if (first := lines.setdefault(pupils[-1].name.casefold(), number)) != number:
                raise PlyhallError("{name} is on line {first} too", name=quoted(pupils[-1].name), first=first)
        except PlyhallError as error:
            faults.append(f"line {number}: {error}")
    if faults:
        raise PlyhallError("\n".join(["no account was made", *faults[:20]]))
    return pupils
