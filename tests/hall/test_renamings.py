import json
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest

from plyhall import parse_game
from plyhall._discovery import modules_of
from plyhall._hall.accounts import Account
from plyhall._hall.club import export, personal_data
from plyhall._hall.club.administrator import Administrator
from plyhall._hall.errors import HallError
from plyhall._hall.hall import open_hall
from plyhall._hall.store import schema
from plyhall._hall.store.backup import back_up
from plyhall._hall.store.database import locate
from plyhall._hall.tournaments.model import Plan
from plyhall._hall.tournaments.organiser import Organiser
from plyhall._referee import UNTIMED, parse_clock
from support.club import begin, play
from support.command import plyhall

NAME = "Anna.Żuk"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(personal_data, "MATCHES_AT_ONCE", 2)


async def live_a_little(hall):
    """Leave the name wherever it can be. Returns her token."""
    admin, anna = Administrator(hall.club, None), Account(NAME)
    await admin.add([("Zukowa", "x"), ("ben", "x")], "5b")
    admin.set_open("registration", False)
    play(hall, "Zukowa", "ben")
    await admin.rename("zukowa", "Anna Żuk")
    for n in range(6):
        play(hall, NAME, "ben", n % 2, said="Well played, anna żuk!")
    running = begin(hall, "ben", NAME)
    for sender, other in ((NAME, "ben"), ("ben", NAME)):
        visitor = Mock(account=Account(sender))
        hall.enter(visitor)
        hall.chat.say(visitor, running.id, "Good luck from or to Anna Żuk")
        hall.chat.tell(Account(sender), other, "Anna.Żuk")
        hall.leave(visitor)
    for action in ("mute", "unmute"):
        await admin.mark(action, NAME)
    hall.accounts.mark(NAME, "bot", True)
    hall.lobby.ask(anna, parse_game("8"), parse_clock("3d/move"), [Account("ben")])
    plan = Plan("swiss", parse_game("8"), UNTIMED, "The Anna Żuk Cup")
    for organiser in (anna, Account("ben")):
        tournament = Organiser(hall.tournaments, organiser).create(
            plan if organiser == anna else Plan(**vars(plan) | {"title": ""})
        )
        hall.tournaments.join(tournament, anna)
    hall.blocks.set(NAME, "ben", True)
    hall.blocks.set("ben", NAME, True)
    await hall.club.reports.file("ben", NAME, 1, "I am Anna.Żuk", "Anna Żuk boasts")
    return hall.accounts.issue_token(anna)


def backup_of(folder, db):
    back_up(locate(folder, db), file := folder.parent / "backup.db")
    return file.read_bytes().lower()


def spellings(*names):
    return [form for name in names for form in (name.encode().lower(), json.dumps(name)[1:-1].encode().lower())]


async def test_a_deleted_name_is_nowhere_in_a_backup_and_the_opponent_keeps_all(tmp_path, db):
    async with open_hall(tmp_path / "a", url=db) as hall:
        token = await live_a_little(hall)
        text = await hall.store.read(lambda link: "".join(export.whole(link, NAME)))
        data = json.loads(text)
        assert [game["finished"] for game in data["games"]] == [True] * 7 + [False] and token not in text
        assert NAME in data["games"][0]["record"] and len(data["rating_changes"]) == 7 and len(data["messages"]) == 3
        gone = await Administrator(hall.club, None).delete("anna żuk")
        with pytest.raises(HallError):
            await hall.accounts.resume(token)
        ben = hall.ratings.of("ben")
        assert ben[0].games == 8 and [each.name for _, each in hall.ratings.top("othello:8", "ben")] == ["ben"]
        assert [each.state for each in hall.tournaments.live("ben")] == ["waiting"] and not list(hall.lobby)
    content = backup_of(tmp_path / "a", db)
    assert gone.encode() in content
    assert [form for form in spellings("Żuk", "żuk", "zukowa") if form in content] == []
    async with open_hall(tmp_path / "a", url=db) as hall:
        (record,) = (await hall.tables.finished(2, "ben")).records()
        assert record.players == (gone, "ben") and record.moves[0].move.messages == (f"Well played, {gone}!",)
        assert hall.ratings.of("ben") == ben and not hall.visibility.sees(None, gone)
        await hall.accounts.add([(NAME, "x")])
        assert hall.ratings.of(NAME) == [] and hall.accounts.class_of(NAME) is None


async def test_a_renamed_account_keeps_everything_even_if_the_server_stops_halfway(tmp_path, db, monkeypatch):
    async with open_hall(tmp_path / "a", url=db) as hall:
        token, admin = await live_a_little(hall), Administrator(hall.club, None)
        (standing,) = hall.ratings.of(NAME)
        for taken in ("BEN", "bеn", "guest-1", "a/b"):
            with pytest.raises(HallError):
                await admin.rename(NAME, taken)

        async def stop():
            pass

        monkeypatch.setattr(hall.club.renamings, "_carry_on", stop)
        assert await admin.rename(NAME, "Ania") == "Ania"
        assert not hall.visibility.sees(None, NAME) and hall.blocks.between("ben", "Ania")
    async with open_hall(tmp_path / "a", url=db) as hall:
        await hall.club.carry_on()
        assert await hall.accounts.resume(token) == Account("Ania") and hall.accounts.is_bot("Ania")
        assert hall.ratings.of("Ania") == [standing._replace(name="Ania")] and hall.accounts.class_of("Ania") == "5b"
        assert len(await hall.ratings.history("Ania", "othello:8", "ben")) == 7
        assert [table.players for table in hall.tables] == [("ben", "Ania")]
        assert [offer.asker for offer in hall.lobby] == ["Ania"]
        assert [(each.organiser, each.active) for each in hall.tournaments.live("ben")] == [
            ("Ania", ["Ania"]),
            ("ben", ["Ania"]),
        ]
        await hall.accounts.add([(NAME, "x")])


async def test_a_renaming_that_cannot_be_stored_changes_nothing(tmp_path):
    async with open_hall(tmp_path) as hall:
        await live_a_little(hall)
        await hall.store.settled()
        with closing(sqlite3.connect(tmp_path / "plyhall.db")) as other:
            other.execute("CREATE TRIGGER no BEFORE UPDATE ON accounts BEGIN SELECT RAISE(ABORT, 'no'); END")
        with pytest.raises(HallError, match="failed to store"):
            await Administrator(hall.club, None).rename(NAME, "Ania")
        assert hall.ratings.of(NAME) and hall.tables.of(NAME) and hall.accounts.is_bot(NAME)
        assert (await hall.tables.finished(1, "ben")).setup["players"] == [NAME, "ben"]
        await hall.accounts.add([("Ania", "x")])
        assert hall.accounts.class_of("Ania") is None


async def test_imported_games_are_attached_and_lose_the_name_with_the_account(tmp_path):
    pgn = '[Event "Open"]\n[Black "Tastet Marc"]\n[White "Rival {}"]\n[Result "*"]\n1. F5 D6\n\n'
    (tmp_path / "old.pgn").write_text("".join(map(pgn.format, "ABCDEFG")))
    assert plyhall("import", tmp_path / "old.pgn", "--data", tmp_path / "a").returncode == 0
    async with open_hall(tmp_path / "a") as hall:
        admin = Administrator(hall.club, None)
        await admin.add([("marc", "x"), ("other", "x")])

        async def games(name):
            return len((await hall.store.read(lambda link: export.opening(link, name)))[1])

        for owner in ("other", "marc"):
            assert await admin.attach("Tastet  Marc", owner) == 7
        assert [await games("other"), await games("marc")] == [0, 7]
        gone = await admin.delete("marc")
        assert (await hall.tables.finished(7, None)).records()[0].players == (gone, "Rival G")
    content = backup_of(tmp_path / "a", None)
    assert b"tastet" not in content and b"marc" not in content


def test_no_table_with_peoples_names_is_forgotten():
    modules_of(schema)
    for_people = {"name", "owner", "sender", "recipient", "organiser", "actor", "subject", "reporter", "player"}
    columns = [column for table in schema.metadata.tables.values() for column in table.c if column.name in for_people]
    others = {column.table.name for column in set(columns) - {*personal_data.OWN, *personal_data.SHARED}}
    # These have steps of their own, or hold no account's name.
    assert others == {
        *("accounts", "pupils", "match_players", "rating_changes", "tournament_entrants"),
        *("commits", "imported_names"),
    }
