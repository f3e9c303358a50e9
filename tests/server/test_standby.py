import subprocess

import pytest
from sqlalchemy import make_url

from plyhall._hall.store import Store, StoreError
from plyhall._hall.store.database import engine_for, locate
from support.command import PLYHALL
from support.databases import Relay
from support.server import Peer, open_othello


@pytest.fixture
def standby(tmp_path):
    """Starts one, and gives a function that waits for it to take over and connects to it."""
    processes = []

    def start(db):
        ports = [f"--{name}-port=0" for name in ("http", "line", "ggs")]
        command = [*PLYHALL, "serve", "--standby", "--data", tmp_path / "server", *ports, *(["--db", db] if db else [])]
        processes.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        assert process.stdout.readline().startswith("standby")
        return lambda: Peer(int(next(line for line in process.stdout if line.startswith("line")).rpartition(":")[2]))

    yield start
    for process in processes:
        process.terminate()
        assert process.wait(30) == 0
        process.stdout.close()


def test_a_standby_takes_over_with_every_move(db, start, standby):
    first = start(db=db)
    connect = standby(db)
    black, white, match = first.pair("8")
    open_othello(black, white, match)
    first.kill()
    peer = connect()
    peer.ask(f"resume {black.token}", f"moved {match}.0 1 D6")
    peer.ask(f"move {match} 2 c3", "moved")
    peer.close()


def test_a_server_that_was_cut_off_stops_once_the_standby_has_the_store(postgres, start, standby):
    relay = Relay(postgres)
    first = start(db=relay.url)
    black, _, match = first.pair("8")
    connect = standby(postgres)
    relay.cut()
    black.send(f"move {match} 0 f5")
    peer = connect()
    relay.is_up = True
    assert first.process.wait(30) == 2
    peer.ask(f"resume {black.token}", f"turn {match}.0 0")
    peer.close()
    relay.close()


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_every_name_is_refused(postgres, encoding, tmp_path):
    url, engine = make_url(postgres), engine_for(locate(None, postgres))
    name = f"{url.database}_narrow"
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
        with pytest.raises(StoreError, match=encoding):
            Store(tmp_path, url.set(database=name).render_as_string(hide_password=False))
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
