"""A PostgreSQL with its default settings, which counts its statements."""

from collections import Counter
from typing import Any

import psycopg

from tests.support.services import Postgres
from tests.support.waiting import eventually

COUNTING = ("shared_preload_libraries=pg_stat_statements", "pg_stat_statements.track_utility=off")


class Database(Postgres):
    def start(self) -> None:
        """Unlike the tests' server, it waits for the disk at each commit."""
        options = [f"--{setting}" for setting in COUNTING]
        self.process = self._spawn(
            "postgres", "-h", "127.0.0.1", f"-p{self.port}", "-k", "", *options
        )
        eventually(self._answers)
        self.session = psycopg.connect(self.url, autocommit=True)
        self.session.execute("CREATE EXTENSION pg_stat_statements")

    def stop(self) -> None:
        self.session.close()
        super().stop()

    def value(self, query: str, *parameters: object) -> Any:
        return self.session.execute(query, parameters or None).fetchall()[0][0]

    def statements(self) -> int:
        """How many have run so far, without BEGIN, COMMIT and this one."""
        return self.value(
            "SELECT coalesce(sum(calls), 0)::int FROM pg_stat_statements"
            " WHERE strpos(query, 'pg_stat_') = 0"
        )

    def connections(self) -> int:
        return self.value("SELECT count(*) - 1 FROM pg_stat_activity WHERE client_port > 0")

    def stored_kb(self) -> Counter[str]:
        """Each table with its indexes, once dead rows are gone."""
        self.session.execute("VACUUM FULL")
        sizes = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
        return Counter({name: size / 1000 for name, size in self.session.execute(sizes)})
