"""A new store on either database, and a relay that can cut a server off from PostgreSQL."""

import os
import secrets
import socket
import threading
from contextlib import contextmanager, suppress

from sqlalchemy import make_url

from plyhall._hall.store.database import engine_for, locate
from support import needs


@contextmanager
def new_postgres():
    """The URL of an empty database, which is dropped afterwards."""
    url = os.environ.get("PLYHALL_TEST_POSTGRES") or needs.missing("PostgreSQL; set PLYHALL_TEST_POSTGRES to its URL")
    name = f"plyhall_{secrets.token_hex(6)}"
    engine = engine_for(locate(None, url))
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        port = connection.connection.dbapi_connection.info.port
        try:
            yield make_url(url).set(host="127.0.0.1", port=port, database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


def query(folder, url, statement):
    """Run SQL on a store from outside its server."""
    engine = engine_for(locate(folder, url))
    try:
        with engine.begin() as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None
    finally:
        engine.dispose()


class Relay:
    def __init__(self, url):
        self._target = make_url(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        relayed = self._target.set(port=self._listener.getsockname()[1], query={"sslmode": "disable"})
        self.url = relayed.render_as_string(hide_password=False)
        self.is_up = True
        self.cut_after = None
        """Cut the link once it has passed on a commit that holds these bytes, so that the answer is lost."""
        self._is_armed = False
        self._links = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self.is_up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target.port))
                self._links += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._is_armed |= bool(self.cut_after and self.cut_after in data)
                if self._is_armed and data.startswith(b"C") and b"COMMIT" in data:  # the database's answer
                    self.cut_after, self._is_armed = None, False
                    self.cut()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        self.is_up = False
        while self._links:
            with suppress(OSError), self._links.pop() as link:
                link.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        self._listener.close()
