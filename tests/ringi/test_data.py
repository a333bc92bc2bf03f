"""An operator's commands, in processes of their own."""

import json
import shutil

import psycopg
import pytest

from tests.support.processes import Installation
from tests.support.runs import paid, refund
from tests.support.site import RULES


def failure(installation, *arguments):
    done = installation.command(*arguments, check=False)
    assert (done.returncode != 0, done.stdout) == (True, "")
    return done.stderr


def test_an_export_is_verified_without_a_home(installation, tmp_path):
    key = installation.command("audit", "key").stdout
    (tmp_path / "log").write_text(installation.command("audit", "export").stdout)
    (tmp_path / "key").write_text(key)
    elsewhere = Installation(tmp_path, RINGI_HOME=str(tmp_path / "none"), DATABASE_URL="none")
    verify = ("audit", "verify", "--file", "log")
    for given in (key, "key"):
        assert "It is the whole log" in elsewhere.command(*verify, "--key", given).stdout
    assert "Event 1 was altered" in failure(elsewhere, *verify, "--key", "0" * 64)
    assert "what `ringi audit key` prints" in failure(elsewhere, *verify, "--key", "home/audit.key")
    assert not (tmp_path / "none").exists()


@pytest.mark.slow
@pytest.mark.parametrize("stack", ["installation", "production"])
def test_erasing_new_keys_and_a_restore(request, stack, desk):
    ringi = request.getfixturevalue(stack)
    home, is_sqlite = ringi.folder / "home", stack == "installation"
    post = {"http": {"method": "POST", "url": f"{desk.url}/refunds"}}
    ringi.apply(
        tools={"refund": {"level": "L4", "target": "{order}", "run": post}},
        agents={"support": {"tools": ["*"]}},
        rules=RULES,
    )
    agent, mia = ringi.agent("support"), ringi.person("mia", "reviewers")

    ringi.start("web")  # Without a worker, what is approved waits.
    agent.submit(*refund(9, order="PLANTED"), run_id="job")
    agent.post("/runs/job/cancel").expect(200)
    approved, pending = mia.approve(agent.submit(*refund(1))), agent.submit(*refund(2))
    before = ringi.command("audit", "export").stdout
    ringi.command("erase", "job")
    ringi.command("backup", "copy")
    files = [ringi.folder / "copy", *home.iterdir()]
    assert "PLANTED" in before
    assert [path for path in files if b"planted" in path.read_bytes().lower()] == []
    assert "Ringi is running" in failure(ringi, "rotate")
    ringi.kill()

    shutil.copytree(home, ringi.folder / "old")
    ringi.command("rotate")
    with Installation(ringi.folder, **ringi.environment) as behind:
        behind.environment["RINGI_HOME"] = "old"
        behind.environment.setdefault("DATABASE_URL", f"sqlite:///{home}/ringi.sqlite3")
        assert "replaced keys" in failure(behind, "worker")
    ringi.start("up")
    for action in (approved, mia.approve(pending)):
        mia.until(action, "succeeded")
    ringi.kill()
    key, after = (ringi.command("audit", name).stdout for name in ("key", "export"))
    held = [
        line for line in map(json.loads, after.splitlines()) if line["event"] == "action.pending"
    ]
    assert [line["target"] for line in held] == [None, "A1", "A1"]
    for export in (before, after):
        ringi.command("audit", "verify", "--file", "-", "--key", key, input=export)

    assert "not empty" in failure(ringi, "restore", "copy")
    if is_sqlite:
        for path in home.glob("ringi.sqlite3*"):
            path.unlink()
    else:
        with psycopg.connect(ringi.postgres.url, autocommit=True) as database:
            database.execute("CREATE DATABASE restored")
        ringi.environment["DATABASE_URL"] = ringi.postgres.url.removesuffix("postgres") + "restored"
    (ringi.folder / "half").write_bytes((ringi.folder / "copy").read_bytes()[:20_000])
    assert "not a whole backup" in failure(ringi, "restore", "half")
    assert "now unknown: 2" in ringi.command("restore", "copy").stdout
    ringi.command("unfreeze")
    ringi.start("up")
    mia.until(mia.approve(agent.submit(*refund(3))), "succeeded")
    assert [mia.action(each)["status"] for each in (approved, pending)] == ["unknown"] * 2
    assert sorted(paid(desk)) == [1, 2, 3]
    ringi.command("audit", "verify")


@pytest.mark.slow
def test_a_database_put_back_by_hand_doesnt_start_until_it_is_restored(installation):
    database = installation.folder / "home/ringi.sqlite3"
    installation.command("backup", "marked")
    installation.command("audit", "export")
    shutil.copy(database, installation.folder / "plain")
    installation.command("freeze")
    installation.command("audit", "export")
    for name, cause in (("marked", "is a backup"), ("plain", "has lost the end")):
        shutil.copy(installation.folder / name, database)
        assert cause in failure(installation, "up", "--port", installation.port)
    installation.command("restore")
    installation.start("scheduler")
