"""An operator's commands, in processes of their own."""

import json
import shutil

import psycopg
import pytest

from tests.support.processes import Installation
from tests.support.runs import paid, refund
from tests.support.site import RULES


def failure(installation, *arguments, **options):
    done = installation.command(*arguments, check=False, **options)
    assert (done.returncode != 0, done.stdout) == (True, "")
    return done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("stack", ["installation", "production"])
def test_erasing_a_backup_new_keys_and_a_restore(request, stack, desk):
    """One story, because each command takes a second to start."""
    ringi = request.getfixturevalue(stack)
    home, copy = ringi.folder / "home", ringi.folder / "copy"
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
    ringi.command("erase", "job")
    ringi.command("backup", copy)
    assert b"A1" in copy.read_bytes()
    assert [
        path for path in (copy, *home.iterdir()) if b"planted" in path.read_bytes().lower()
    ] == []
    assert "Ringi is running" in failure(ringi, "restore", copy)
    ringi.kill()

    if stack == "installation":
        rotate(ringi)
    ringi.start("up")
    for action in (approved, mia.approve(pending)):
        mia.until(action, "succeeded")
    ringi.kill()

    if stack == "installation":
        assert "not empty" in failure(ringi, "restore", copy)
        put_back(home, copy)
        assert "is a backup" in failure(ringi, "worker")
        put_back(home, ringi.folder / "old/ringi.sqlite3")
        assert "has lost the end" in failure(ringi, "worker")
        assert "now unknown: 2" in ringi.command("restore").stdout
        put_back(home, None)
    else:
        with psycopg.connect(ringi.postgres.url, autocommit=True) as database:
            database.execute("CREATE DATABASE restored")
        ringi.environment["DATABASE_URL"] = ringi.postgres.url.removesuffix("postgres") + "restored"
    (ringi.folder / "half").write_bytes(copy.read_bytes()[:20_000])
    assert "not a whole backup" in failure(ringi, "restore", "half")
    assert "now unknown: 2" in ringi.command("restore", copy).stdout
    ringi.command("unfreeze")
    ringi.start("up")
    mia.until(mia.approve(agent.submit(*refund(3))), "succeeded")
    assert [mia.action(each)["status"] for each in (approved, pending)] == ["unknown"] * 2
    assert sorted(paid(desk)) == [1, 2, 3]
    ringi.command("audit", "verify")


def put_back(home, file):
    for path in home.glob("ringi.sqlite3*"):
        path.unlink()
    if file:
        shutil.copy(file, home / "ringi.sqlite3")


def rotate(ringi):
    folder = ringi.folder
    before = ringi.command("audit", "export").stdout
    shutil.copytree(folder / "home", folder / "old")
    ringi.command("rotate")
    behind = Installation(folder, RINGI_HOME="old", DATABASE_URL="sqlite:///home/ringi.sqlite3")
    assert "replaced keys" in failure(behind, "worker")

    keys, after = (ringi.command("audit", name).stdout for name in ("key", "export"))
    held = [each for each in map(json.loads, after.splitlines()) if "pending" in each["event"]]
    assert [each["target"] for each in held] == [None, "A1", "A1"]
    (folder / "public").write_text(keys)
    elsewhere = Installation(folder, RINGI_HOME="none", DATABASE_URL="none")
    verify = ("audit", "verify", "--file", "-", "--key")
    for export, key in ((before, "public"), (after, keys.split()[0])):
        assert "It is the whole log" in elsewhere.command(*verify, key, input=export).stdout
    assert "Event 1 was altered" in failure(elsewhere, *verify, keys.split()[1], input=after)
    assert not (folder / "none").exists()
