import json
import os
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.services import free_port, is_listening
from tests.support.site import RULES

MINIMAL = Path(__file__).parents[2] / "examples/minimal.yaml"


def failure(installation, *arguments, **options):
    done = installation.command(*arguments, check=False, **options)
    assert (done.returncode != 0, done.stdout) == (True, "")
    return done.stderr


def alter(installation, script):
    with closing(sqlite3.connect(installation.folder / "home/ringi.sqlite3")) as database:
        database.executescript(script)


@pytest.mark.slow
def test_a_file_is_tried_applied_and_exported(installation):
    assert "added   tool mail.send" in installation.command("apply", MINIMAL, "--dry-run").stdout
    assert "added   tool mail.send" in installation.command("apply", MINIMAL).stdout
    message = failure(
        installation, "apply", "-", input="tools: {}\nrules: [{name: r, efect: deny}]"
    )
    assert "line 2: rules.0.efect: unknown key" in message
    exported = installation.command("export").stdout
    assert "mail.send" in exported
    assert installation.command("apply", "-", input=exported).stdout == "No changes.\n"


@pytest.mark.slow
def test_a_token_is_printed_alone_and_neither_it_nor_a_password_is_stored(installation):
    installation.command("user", "add", "mia", "--password-stdin", input="hunter2-hunter2\n")
    assert "already a person named mia" in failure(installation, "user", "add", "mia")
    [token] = installation.command("token", "create", "--user", "mia").stdout.splitlines()
    assert token.startswith("ringi_")
    home = installation.folder / "home"
    stored = b"".join(path.read_bytes() for path in home.iterdir())
    assert [word in stored for word in (b"mia", token.encode(), b"hunter2")] == [True, False, False]
    assert [path.stat().st_mode & 0o077 for path in (home, home / "audit.key")] == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["apply", "gone.yaml"], "No such file"),
        (["audit", "verify", "--file", "-", "--key", MINIMAL], "what `ringi audit key` prints"),
        (["token", "create"], "either --agent or --user"),
        (["token", "create", "--agent", "nobody"], "no agent named nobody"),
        (["token", "create", "--user", "\udcff"], "not UTF-8"),
    ],
)
def test_a_wrong_argument_is_named(installation, arguments, cause):
    assert cause in failure(installation, *arguments)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DATABASE_URL", "mysql://127.0.0.1/ringi", "DATABASE_URL should look like"),
        ("DATABASE_URL", "postgres://u:hunter2@127.0.0.1:port/ringi", "can't be read"),
        ("DATABASE_URL", "postgres://u:hunter2@127.0.0.1:{closed}/ringi", "can't be reached"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port/0", "REDIS_URL should look like"),
        ("RINGI_RETENTION", "a month", "RINGI_RETENTION can't be read"),
        ("RINGI_HOME", f"{MINIMAL}/home", "RINGI_HOME can't be used"),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(installation, name, value, cause):
    installation.environment[name] = value.format(closed=free_port())
    message = failure(installation, "migrate")
    assert cause in message
    assert "hunter2" not in message


def test_an_empty_key_file_is_refused(installation):
    (installation.folder / "home").mkdir()
    (installation.folder / "home/audit.key").touch()
    assert "audit.key should hold a key" in failure(installation, "migrate")


def test_another_agents_package_is_named(installation):
    (installation.folder / "agents").mkdir()
    (installation.folder / "agents/__init__.py").touch()
    installation.environment["PYTHONPATH"] = str(installation.folder)
    assert "OpenAI Agents SDK" in failure(installation, "migrate")


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", installation.port)):
        assert "already in use" in failure(installation, "up", "--port", installation.port)


@pytest.mark.slow
def test_the_log_is_exported_and_verified_until_it_is_altered(installation):
    assert "verifies: 0 events" in installation.command("audit", "verify").stdout
    installation.command("apply", MINIMAL)
    lines = installation.command("audit", "export").stdout.splitlines()
    assert [json.loads(line)["seq"] for line in lines] == list(range(1, 10))

    reader, writer = os.pipe()
    os.close(reader)
    options = installation._options(["audit", "export"])
    unread = subprocess.run(**options, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (unread.returncode, unread.stderr) == (1, "")

    alter(
        installation,
        "DROP TRIGGER audit_event_no_update; UPDATE audit_event SET details = '?' WHERE seq = 1",
    )
    assert "Event 1 was altered" in failure(installation, "audit", "verify")
    assert "audit verify" in failure(installation, "audit", "export")


@pytest.mark.slow
def test_up_stops_cleanly_on_sigterm(installation):
    installation.start("up")
    installation.processes["up"].terminate()
    assert installation.processes["up"].wait(30) == 0
    assert not is_listening(installation.port)
    assert installation.log("up") == f"Ringi is at {installation.url}. Press Ctrl-C to stop.\n"


@pytest.mark.slow
def test_web_and_worker_run_an_action_without_redis(installation, desk):
    installation.start("web", "worker")
    installation.apply(tools=desk.tools(), agents={"support": {"tools": ["*"]}}, rules=RULES)
    agent = installation.agent("support")
    action = agent.until(agent.submit("ticket.read", {"ticket": "PROJECT-A/123"}), "succeeded")
    assert action["result"]["title"] == "Printer on fire"
    for process in installation.processes.values():
        process.terminate()
    assert [process.wait(30) for process in installation.processes.values()] == [0, 0]


@pytest.mark.slow
def test_a_process_with_other_keys_is_refused_even_on_a_new_database(production):
    production.start("scheduler")
    production.environment["RINGI_HOME"] += "-other"
    assert "same keys" in failure(production, "user", "add", "mia")
