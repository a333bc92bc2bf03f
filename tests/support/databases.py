"""A database for the `sql` connector to work on, reached without the connector."""

import sqlite3

import psycopg


class Database:
    def __init__(self, url):
        self.url, self.is_sqlite = url, url.startswith("sqlite")
        if self.is_sqlite:
            path = url.removeprefix("sqlite:///")
            self.connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self.run("PRAGMA synchronous = OFF")
        else:
            self.connection = psycopg.connect(url, autocommit=True)
            self.run("DROP SCHEMA public CASCADE", "CREATE SCHEMA public")

    def close(self):
        self.connection.close()

    def run(self, *statements):
        for statement in statements:
            self.connection.execute(statement)

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def fill_orders(self, count):
        self.run(
            "CREATE TABLE orders (id integer PRIMARY KEY, customer text NOT NULL,"
            " status text DEFAULT 'open', total numeric(10, 2))",
            f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
            " INSERT INTO orders SELECT i, 'customer ' || i, 'open', i * 10 FROM n",
        )

    def orders(self):
        return self.rows("SELECT * FROM orders ORDER BY id")

    def run_key(self, statements=("insert", "update", "delete"), tables=("orders",), **keys):
        """A tool's `run`."""
        keys |= {"statements": list(statements), "tables": list(tables)}
        return {"sql": {"url": self.url, **keys}}
