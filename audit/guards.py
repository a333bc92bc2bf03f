"""The triggers with which the database refuses to change the log.

SQLite loses a table's triggers when a migration rebuilds it, so such a migration ends by
calling `install` again.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

TABLES = ("audit_event", "audit_seal")
# SQLite's INSERT OR REPLACE removes the row in its way without firing the delete trigger.
TAKEN = {
    "audit_event": "(seq = NEW.seq AND seq > 0) OR nonce = NEW.nonce",  # An unset seq reads as -1.
    "audit_seal": "number = NEW.number",
}
REFUSAL = "'the audit log is append-only'"


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql"
                f" AS $$ BEGIN RAISE EXCEPTION {REFUSAL}; END $$"
            )
            for table in TABLES:
                cursor.execute(
                    f"CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE"
                    f" ON {table} EXECUTE FUNCTION audit_refuse()"
                )
            return
        for table in TABLES:
            replaces = f"WHEN EXISTS (SELECT 1 FROM {table} WHERE {TAKEN[table]})"  # noqa: S608
            for verb, when in (("update", ""), ("delete", ""), ("insert", replaces)):
                cursor.execute(
                    f"CREATE TRIGGER IF NOT EXISTS {table}_no_{verb} BEFORE {verb} ON {table}"
                    f" {when} BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
                )
