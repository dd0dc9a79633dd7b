"""The diffs that are kept of agents' edits."""

import secrets

from tests.support.hooks import Claude, Codex

TESTS = "python3 -m unittest"


def edit(agent, name, old, new):
    path = agent.folder / name
    path.write_text(path.read_text().replace(old, new))
    given = {"file_path": str(path), "old_string": old, "new_string": new}
    agent.used("PostToolUse", "Edit", given)


def versions(machine, path):
    return [event["diff"] for event in machine.json("activity", "--file", path)["events"]]


def test_a_fix_shows_its_patch_and_a_file_its_versions(machine, repo):
    agent = Claude(machine, repo)
    edit(agent, "wrap.py", "return text[:width]", "return txet[:width]")
    error = agent.run(TESTS)
    edit(agent, "wrap.py", "return txet[:width]", "return str(text)[:width]")
    agent.run(TESTS)
    patch = "-return txet[:width]\n+return str(text)[:width]"

    assert error == ""
    assert versions(machine, repo / "wrap.py") == [
        patch,
        "-return text[:width]\n+return txet[:width]",
    ]
    (fix,) = machine.json("fix", "list", "--project", repo)["worked"]
    assert (fix["fix"], fix["patch"]) == ("edit wrap.py (+1 -1)", f"--- wrap.py\n{patch}")
    edit(agent, "wrap.py", "str(text)", "txet")
    assert "+return str(text)[:width]" in agent.run(TESTS)
    assert "+return str(text)" in machine.run("activity", "--file", repo / "wrap.py").stdout


def test_no_diff_of_an_ignored_file_or_a_store_of_secrets_and_none_holds_a_secret(machine, repo):
    agent, token = Codex(machine, repo), secrets.token_hex(20)
    (repo / "local").mkdir()
    agent.write("local/plan.txt", "Quillfeather is the plan")
    agent.write(".env", "COLOUR=Marrowbrook")
    agent.write("app.py", f"import os\nAPI_TOKEN={token}\n" + "print('Sedgewater')\n" * 900)

    assert versions(machine, repo / "local/plan.txt") == versions(machine, repo / ".env") == [""]
    (diff,) = versions(machine, repo / "app.py")
    assert diff.startswith("+import os\n+API_TOKEN=[redacted: ")
    assert len(diff) <= 2000
    assert machine.files_holding("Sedgewater")
    assert not any(map(machine.files_holding, ("Quillfeather", "Marrowbrook", token)))


def test_forgetting_reaches_diffs_and_patches(machine, repo):
    agent, remark = Claude(machine, repo), "Ottoline wrote this part in one long night"
    edit(agent, "wrap.py", "text[:width]", "undefined_name")
    agent.run(TESTS)
    edit(agent, "wrap.py", "undefined_name", f"text[:width]  # {remark}")
    agent.run(TESTS)
    assert {"events.log", "memory.duckdb.wal"} <= set(machine.files_holding(remark))

    machine.run("forget", machine.memory.store(remark), "--yes")
    assert machine.json("purge")["outcome"] == "clean"
    assert machine.files_holding(remark) == []
    edit(agent, "wrap.py", remark, f"{remark}, truly")
    assert versions(machine, repo / "wrap.py")[0] == ""
