"""Statements that every move or match needs. SQLAlchemy compiles each once, and the driver runs it."""

from typing import Any

from sqlalchemy import ClauseElement, Connection, Dialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

_Converters = list[tuple[str, Any]]  # for each parameter, its name and any function that prepares its value


class Prepared:
    """A statement that returns nothing. Going through `Connection.execute` costs more than running it."""

    def __init__(self, statement: ClauseElement, *columns: str) -> None:
        """`columns` are those that an insert or update sets."""
        self._statement, self._columns = statement, list(columns)
        self._forms: dict[str, tuple[str, _Converters]] = {}  # by dialect

    def _compile(self, dialect: Dialect) -> tuple[str, _Converters]:
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        names = compiled.positiontup or compiled.params
        converters = [(name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect)) for name in names]
        return self._forms.setdefault(dialect.name, (str(compiled), converters))

    def run(self, connection: Connection, **values: Any) -> None:
        """Within the connection's transaction, which must have begun. Raises DBAPIError."""
        dialect = connection.dialect
        sql, converters = self._forms.get(dialect.name) or self._compile(dialect)
        row = {name: convert(values[name]) if convert else values[name] for name, convert in converters}
        driver: Any = connection.connection.dbapi_connection
        try:
            driver.execute(sql, tuple(row.values()) if dialect.positional else row)
        except dialect.loaded_dbapi.Error as error:
            raise DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error, dialect=dialect) from error
