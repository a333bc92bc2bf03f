import pytest
from django.db.utils import ConnectionHandler

from ringi import settings
from tests.support.services import Postgres


@pytest.mark.slow
def test_the_first_query_after_a_restart_gets_past_a_pool_of_dead_connections(
    monkeypatch, django_db_blocker
):
    with Postgres() as postgres, django_db_blocker.unblock():
        monkeypatch.setenv("DATABASE_URL", postgres.url)
        database = ConnectionHandler({"default": {}, "other": settings._database()})["other"]
        database.pool.open()
        taken = [database.pool.getconn() for _ in range(database.pool.max_size)]
        for each in taken:
            database.pool.putconn(each)
        postgres.stop()
        postgres.start()

        with database.cursor() as cursor:
            assert cursor.execute("SELECT 1").fetchone() == (1,)
        database.close()
        database.close_pool()
