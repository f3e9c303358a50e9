"""The store, on both databases."""

import asyncio
import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from plyhall._discovery import modules_of
from plyhall._hall.store import Store, StoreError, schema
from plyhall._hall.store.schema.matches import entries
from support.command import plyhall
from support.databases import query
from support.server import open_othello


async def test_nothing_is_announced_before_it_is_on_disk(tmp_path, db):
    store, disk, heard = Store(tmp_path, db), threading.Event(), []
    store.write(lambda connection: disk.wait())
    store.outbox.put(heard.append, 1)
    await asyncio.sleep(0.05)
    store.outbox.put(heard.append, 2)
    assert heard == []
    disk.set()
    await store.close()
    assert heard == [1, 2]


async def test_the_migrations_give_the_schema(tmp_path, db):
    modules_of(schema)
    store = Store(tmp_path, db)
    assert await store.read(lambda link: compare_metadata(MigrationContext.configure(link), schema.metadata)) == []
    await store.close()


async def test_text_stays_text_and_a_faulty_change_takes_nothing_with_it(tmp_path, db):
    store, line = Store(tmp_path, db), "move 0 0 1 F5'\"; DROP TABLE entries; -- \\ %s :rows é𝄞'"
    store.append(2**40, 0, line)
    store.write(lambda connection: 1 / 0)
    store.write(lambda connection: connection.execute(text("INSERT INTO entries VALUES (1, 0, NULL)")))
    await store.settled()
    assert await store.read(lambda connection: connection.execute(select(entries)).all()) == [(2**40, 0, line)]
    assert store.writer.dropped_changes == 2
    await store.close()


async def test_a_store_of_a_later_release_is_left_alone(tmp_path, db):
    await Store(tmp_path, db).close()
    query(tmp_path, db, "INSERT INTO alembic_version VALUES ('future')")
    with pytest.raises(StoreError, match="later release"):
        Store(tmp_path, db)


def test_a_second_server_on_one_store_is_refused(db, start, tmp_path):
    server = start(db=db)
    where = ["--db", db, "--data", tmp_path / "elsewhere"] if db else ["--data", server.folder]
    done = plyhall("serve", *where, "--http-port=0", "--line-port=0", "--ggs-port=0")
    assert done.returncode == 2
    assert "another server" in done.stderr


def test_a_wrong_address_is_explained_without_its_password():
    for url in ("mysql://me:hunter2@127.0.0.1/x", "postgresql://me:hunter2@/x?host=/nonexistent"):
        done = plyhall("serve", "--db", url)
        assert done.returncode == 2
        assert "postgresql://" in done.stderr
        assert "hunter2" not in done.stderr


@pytest.mark.parametrize("onto", ["sqlite", "postgresql"])
def test_a_backup_of_a_running_server_restores(db, onto, request, start, tmp_path):
    target = request.getfixturevalue("postgres") if onto == "postgresql" else None
    server, file = start(db=db), tmp_path / "backup.db"
    loser, winner, finished = server.pair("8b rated=1")
    open_othello(loser, winner, finished)
    loser.ask(f"resign {finished}.0", "result")
    black, white, id = server.pair("8b")
    black.ask(f"move {id}.0 0 f5", "moved")
    source = ["--db", db] if db else ["--data", server.folder]
    assert plyhall("backup", file, *source).returncode == 0
    assert "exists already" in plyhall("backup", file, *source).stderr
    destination = ["--db", target] if target else ["--data", tmp_path / "restored"]
    assert plyhall("restore", file, *destination).returncode == 0
    assert "not empty" in plyhall("restore", file, *destination).stderr
    restored = start(db=target, folder="restored")
    assert restored.get(f"/api/matches/{finished}.ggf") == server.get(f"/api/matches/{finished}.ggf")
    ratings = [
        query(each.folder, url, "SELECT * FROM ratings ORDER BY name")
        for each, url in ((server, db), (restored, target))
    ]
    assert len(ratings[0]) == 2
    assert ratings[0] == ratings[1]
    assert restored.enter(f"login {white.name} secret").ask(f"move {id}.0 1 d6", f"moved {id}.0 1")
    assert int(restored.pair("8")[2]) > int(id)
    restored.stop()


def test_what_is_not_a_backup_is_refused(tmp_path):
    for content in (b"", b"not a database" * 100):
        (tmp_path / "file").write_bytes(content)
        assert plyhall("restore", tmp_path / "file", "--data", tmp_path / "new").returncode == 2
