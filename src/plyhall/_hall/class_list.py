"""A class's accounts from a list, as a teacher types it or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from typing import NamedTuple

from plyhall._errors import PlyhallError, joined, quoted
from plyhall._hall.names import MAX_LENGTH, check_name
from plyhall._hall.passwords import check_password
from plyhall._texts import marked

MAX_PUPILS = 1000

_HEADINGS = {
    "login": "login|logins|username|usernames|user|account|nickname|nazwaużytkownika|логин|имяпользователя",
    "given": "names?|firstnames?|givennames?|forenames?|imi[ęe]|imiona|imięimiona|pierwszeimię|имя|имяотчество",
    "family": "surnames?|lastnames?|familynames?|nazwisko|nazwiska|фамилия",
    "whole": "fullname|pupils?|students?|players?|(?:pupil|student|player)s?name|uczeń|uczniowie"
    "|imi(?:[ęe]|ona)i?nazwisk[oa]|nazwisk[oa]i?imi(?:[ęe]|ona)|(?:first)?name(?:and)?surname|surname(?:and)?(?:first)?name"
    "|ученик|ученики|учащийся|обучающийся|фио|фи|фамилияи?имя(?:и?отчество)?|имяи?фамилия",
    "password": "password|passwords|hasło|haslo|пароль",
}
# Whose name a column holds, which schools add to its heading.
_WHOSE = re.compile(
    r"^(?:pupil|student|player|child)s?(?=.)|(?<=.)(?:of(?:the)?(?:pupil|student|child)|ucznia|uczennicy|uczniów|studenta|dziecka"
    r"|zawodnika|ученика|ученицы|учащегося|обучающегося|студента|реб[её]нка|участника)+$"
)
_ANY_NAME = re.compile(r"name|imi[ęeo]|\bим[яе]", re.IGNORECASE)
_PATRONYMIC = re.compile("(?:ич|вна|чна|оглы|кызы)$", re.IGNORECASE)
_REMARK = re.compile(r"#(?![0-9]+$|N/A$|\S+[!?]$)")  # not a pupil's number, nor a spreadsheet's error in its place
_NUMBERING = re.compile(r"[0-9]+[.)]\s+|[0-9]+\s+|[-*•]\s+")

_Rows = list[tuple[int, list[str]]]


class Pupil(NamedTuple):
    name: str
    password: str | None


def _columns(cells: list[str]) -> dict[str, int]:
    """Where each known heading stands in this row."""
    words = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in cells]
    kinds = [_kind(word) or _kind(_WHOSE.sub("", word[:100])) for word in words]
    return {kind: n for n, kind in reversed(list(enumerate(kinds))) if kind}


def _kind(word: str) -> str | None:
    return next((kind for kind, known in _HEADINGS.items() if re.fullmatch(known, word)), None)


def _headings(cells: list[str]) -> dict[str, int]:
    """None for a label and its value, such as `Name:,Mrs Example`, or for a remark."""
    columns, filled = _columns(cells), [cell for cell in cells if cell]
    is_label = any(
        cells[n].endswith(":") and not cell.endswith(":")
        for n in columns.values()
        for cell in cells[n + 1 : n + 2]
        if cell
    )
    is_remark = filled[0].startswith("#") and len(filled) == 1
    return {} if is_label or is_remark or not columns.keys() - {"password"} else columns


def _rows(text: str, delimiter: str) -> _Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [(number, cells) for number, cells in rows if any(cells)]


def _without_remarks(rows: _Rows) -> _Rows:
    return [(number, cells) for number, cells in rows if not _REMARK.match(cells[0])]


def _table(text: str) -> tuple[dict[str, int], _Rows]:
    """The columns and the rows under them. Whatever stands above the headings is a title."""
    tables = []
    for delimiter in "\t;,":
        rows = _rows(text, delimiter)
        found = [_headings(cells) for _, cells in rows[:10]]
        if columns := max(found, key=len, default={}):
            index = found.index(columns)
            tables.append((rows[index][1], columns, _without_remarks(rows[index + 1 :])))
    if tables:
        headings, columns, rows = max(tables, key=lambda table: len(table[0]))
        width = len(headings)
        if columns.keys() - {"password"} == {"family"}:
            for cell in (cell for n, cell in enumerate(headings) if n != columns["family"] and _ANY_NAME.search(cell)):
                raise PlyhallError(
                    marked("if {heading} holds the given names, call it 'first name'"), heading=quoted(cell)
                )
        for number, cells in rows:
            if any(cells[width:]):
                raise PlyhallError(marked("line {number} has more columns than the headings"), number=number)
            cells += [""] * (width - len(cells))
        return columns, [(number, cells) for number, cells in rows if _columns(cells) != columns]
    rows = _without_remarks(_rows(text, max("\t;,", key=text.count)))
    for number, cells in rows:
        cells[:] = filter(None, cells)
        if len(cells) > 1 and cells[0].rstrip(".").isdigit():  # the register's numbering
            del cells[0]
        if len(cells) > 1:
            raise PlyhallError(
                marked(
                    "line {number} has several columns: add a first line that names them, such as 'login,password' or"
                    " 'first name,surname'"
                ),
                number=number,
            )
    return {"whole": 0}, [(number, cells) for number, cells in rows]


def _words(columns: dict[str, int], cells: list[str]) -> list[str]:
    kinds = next(each for each in (["login"], ["whole"], ["given", "family"]) if columns.keys() & each)
    text = " ".join(cells[columns[kind]] for kind in kinds if kind in columns).strip()
    if numbering := _NUMBERING.match(text):
        text = text[numbering.end() :]
    return unicodedata.normalize("NFKC", re.sub("['’]", "", text)).replace(",", " ").split()


def _logins(words: list[str]) -> list[str]:
    """The name, or if it is too long some shorter forms, the best first."""
    if len(whole := ".".join(words)) <= MAX_LENGTH or len(words) < 2:
        return [whole]
    if len(words) > 2 and _PATRONYMIC.search(words[-1]):
        first, second, last = words[0], words[1], words[-1]
        forms = [f"{first}.{second}", f"{first}.{second}.{last[0]}", f"{first}.{second[0]}.{last[0]}"]
    else:
        first, last = words[0], words[-1]
        forms = [f"{first}.{last}", f"{first}.{words[1][0]}.{last}"]
        forms.append(f"{first[0]}.{last}" if len(first) <= len(last) else f"{first}.{last[0]}")
    cut = whole[: MAX_LENGTH - 2].rstrip(".-")
    return [*(form for form in forms if len(form) <= MAX_LENGTH), cut, *(f"{cut}{n}" for n in range(2, 100))]


def _pupil(name: str, columns: dict[str, int], cells: list[str]) -> Pupil:
    name = check_name(name)
    password = cells[columns["password"]] if "password" in columns else ""
    return Pupil(name, check_password(password) if password else None)


def read_class_list(text: str) -> list[Pupil]:
    """Raises an error that names every line that cannot be used."""
    try:
        columns, rows = _table(text)
    except csv.Error as error:
        raise PlyhallError(marked("this is not a list of names: {error}"), error=error) from None
    if not 0 < len(rows) <= MAX_PUPILS:
        raise PlyhallError(
            marked("a list has 1 to {limit} names, and this one has {count}"), limit=MAX_PUPILS, count=len(rows)
        )
    pupils, faults = [], []
    lines: dict[str, int] = {}
    names = [_words(columns, cells) for _, cells in rows]
    taken = {".".join(words).casefold() for words in names}
    for (number, cells), words in zip(rows, names, strict=True):
        try:
            whole = ".".join(words)
            if (first := lines.setdefault(whole.casefold(), number)) != number:
                raise PlyhallError(marked("{name} is on line {first} too"), name=quoted(whole), first=first)
            forms = [] if "login" in columns else _logins(words)
            login = next((form for form in forms if form.casefold() not in taken), whole)
            taken.add(login.casefold())
            pupils.append(_pupil(login, columns, cells))
        except PlyhallError as error:
            faults.append(PlyhallError(marked("line {number}: {error}"), number=number, error=error))
    if faults:
        raise joined([PlyhallError(marked("no account was made")), *faults[:20]], "\n")
    return pupils
