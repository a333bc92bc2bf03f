"""SQLite. A cell is null, an integer, text, `{"real": TEXT}` or `{"blob": HEX}`."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from approvals.tools.sql.database import Cascade, Column, Database, Row, Table, listing, refused
from approvals.tools.sql.statement import Name
from approvals.tools.sql.text import quoted
from audit import values
from audit.values import Json

KINDS = ("insert", "update", "delete")
TABLE = """
    SELECT l.name, l.strict, l.wr, m.sql FROM pragma_table_list l JOIN sqlite_master m USING (name)
    WHERE l.type = 'table' AND m.type = 'table' AND l.name = ? COLLATE NOCASE
"""
COLUMNS = 'SELECT name, type, "notnull", dflt_value, hidden, pk FROM pragma_table_xinfo(?)'
TRIGGERS = """
    SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE
    ORDER BY name
"""
FOREIGN_KEYS = """
    SELECT m.name, f.id, f.on_update, f.on_delete, f."from", f."to"
    FROM sqlite_master m, pragma_foreign_key_list(m.name) f
    WHERE m.type = 'table' AND f."table" = ? COLLATE NOCASE ORDER BY m.name, f.id, f.seq
"""
SILENT_CONFLICT = re.compile(r"\bON\s+CONFLICT\s+(REPLACE|IGNORE)\b", re.I)
# A message about a JSON path, or about text that isn't UTF-8, goes on to quote it.
QUOTED_CELL = re.compile(r"(JSON path(?: error)?|(?= with text )).*", re.S)
EVENT = re.compile(r"\b(insert|update|delete)\s+(?:on|of)\b", re.I)


@contextmanager
def transaction(url: str, seconds: float, *, writes: bool) -> Iterator[Database]:
    path = Path(url.removeprefix("sqlite:///")).absolute()
    uri = f"{path.as_uri()}?mode={'rw' if writes else 'ro'}"  # Neither creates a missing file.
    deadline = time.monotonic() + seconds
    try:
        with closing(sqlite3.connect(uri, seconds, isolation_level=None, uri=True)) as connection:
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield Sqlite(connection)
            connection.commit()
    except sqlite3.Error as error:
        why = QUOTED_CELL.sub(r"\1", str(error))
        raise refused("timeout" if why == "interrupted" else why) from None


def _cells(row: Iterable[Any]) -> Row:
    return [
        {"real": repr(value)}
        if isinstance(value, float)
        else {"blob": value.hex()}
        if isinstance(value, bytes)
        else value
        for value in row
    ]


def _value(cell: Json) -> Any:
    if not isinstance(cell, dict):
        return cell
    return float(cell["real"]) if "real" in cell else bytes.fromhex(cell["blob"])


def readable(cell: Json, type: str = "") -> Json:
    if isinstance(cell, dict) and "blob" in cell:
        return "\\x" + cell["blob"]
    return values.coerce(_value(cell))


def _marks(count: int) -> str:
    return ", ".join("?" * count)


def _has_key(table: Table) -> str:
    return " AND ".join(f"t.{quoted(c.name)} = ?{p}" for p, c in enumerate(table.key, 1))


class Sqlite(Database):
    dialect = "sqlite"

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return [_cells(row) for row in self.connection.execute(sql, parameters)]

    def describe(self, name: Name) -> Table | None:
        if not (found := self.rows(TABLE, name.table)):
            return None
        [[table, strict, without_rowid, definition]] = found
        if SILENT_CONFLICT.search(definition):
            return None
        described = self.rows(COLUMNS, table)
        has_rowid_key = not without_rowid and sum(bool(row[-1]) for row in described) == 1
        columns, places = [], {}
        for column, type, not_null, default, hidden, place in described:
            rowid = bool(has_rowid_key and place and type.upper() == "INTEGER")
            filled = rowid or default is not None
            nullable = not (not_null or place)
            columns.append(Column(column, type, nullable, filled, bool(hidden), is_rowid=rowid))
            if place:
                places[place] = columns[-1]
        key = [places[place] for place in sorted(places)]
        fired = [(trigger, EVENT.search(sql)) for trigger, sql in self.rows(TRIGGERS, table)]
        triggers = {
            kind: [trigger for trigger, event in fired if not event or event[1].lower() == kind]
            for kind in KINDS
        }
        return Table(name, columns, key, triggers, list(self._cascades(table, key)), bool(strict))

    def _cascades(self, table: str, key: list[Column]) -> Iterator[Cascade]:
        links = groupby(self.rows(FOREIGN_KEYS, table), key=lambda row: row[:4])
        for (child, _, update, delete), link in links:
            own, theirs = map(list, zip(*(row[4:] for row in link), strict=True))
            theirs = theirs if all(theirs) else [column.name for column in key]
            for on, how in (("update", update), ("delete", delete)):
                if how not in ("NO ACTION", "RESTRICT"):
                    deletes = (on, how) == ("delete", "CASCADE")
                    yield Cascade(Name(child, "main", child), own, theirs, on, deletes)

    def select(self, sql: str, limit: int) -> tuple[list[str], list[Row]]:
        cursor = self.connection.execute(sql)
        rows = [[readable(cell) for cell in _cells(row)] for row in cursor.fetchmany(limit)]
        return [column[0] for column in cursor.description], rows

    def stored(self, table: Table, columns: Sequence[Column], rows: list[Row]) -> list[Row]:
        """SQLite itself applies the columns' affinities, in an empty database in memory."""
        types = ", ".join(f"{quoted(c.name)} {c.type and quoted(c.type)}" for c in columns)
        with closing(sqlite3.connect(":memory:")) as scratch:
            name = quoted(table.name.table)
            scratch.execute(f"CREATE TABLE {name} ({types}) {'STRICT' * table.strict}")
            scratch.executemany(
                f"INSERT INTO {name} VALUES ({_marks(len(columns))})",
                ([_value(cell) for cell in row] for row in rows),
            )
            return [_cells(row) for row in scratch.execute(f"SELECT * FROM {name}")]

    def by_key(self, table: Table, what: str, keys: list[Row], lock: bool = False) -> list[Row]:
        sql = f"SELECT {what} FROM {table.name.sql} AS t WHERE {_has_key(table)}"
        return [row for key in keys for row in self.rows(sql, *map(_value, key))]

    def referring(self, table: Table, cascade: Cascade, keys: list[Row]) -> int:
        """In one pass, as a query for each key would scan a child that has no index each time."""
        key, wanted = listing(table.key, "t."), set(map(repr, keys))
        sql = f"SELECT {key}, count(*) FROM {cascade.joined_to(table.name)} GROUP BY {key}"
        counts = map(_cells, self.connection.execute(sql))
        return sum(row[-1] for row in counts if repr(row[:-1]) in wanted)

    def put(self, kind: str, table: Table, columns: list[Column], rows: list[Row]) -> None:
        name, every = table.name.sql, table.key + columns
        if kind == "insert":
            sql = f"INSERT INTO {name} ({listing(every)}) VALUES ({_marks(len(every))})"
        elif kind == "update":
            sets = (f"{quoted(c.name)} = ?{p}" for p, c in enumerate(columns, len(table.key) + 1))
            sql = f"UPDATE {name} AS t SET {', '.join(sets)} WHERE {_has_key(table)}"
        else:
            sql = f"DELETE FROM {name} AS t WHERE {_has_key(table)}"
        self.connection.execute("PRAGMA defer_foreign_keys = ON")
        # Backwards, so that each row finds its unique value free again.
        self.connection.executemany(sql, ([_value(cell) for cell in row] for row in rows[::-1]))
