"""Learning fixes from real failures, and passing them on."""

import pytest

from tests.support.agents import connected
from tests.support.hooks import GRANTS, Claude, Codex, Gemini, Kimi, attempts, repository, sh
from tests.support.machine import eventually
from yantrik.surface.client import RemoteError

MISSING = "ModuleNotFoundError: No module named 'wrenlib'"


@pytest.fixture
def broken(project):
    (project / "app.py").write_text("import wrenlib\n")
    return project


def known(machine, project, error=MISSING, **args):
    return machine.memory.find_fix(error=error, project=str(project), **args)


def learn(tool):
    """Fail twice, and then succeed."""
    for command in ("python app.py", "ls", "mkdir vendor", "python app.py", "git status"):
        tool.run(command)
    tool.run("touch wrenlib.py")
    tool.run("python app.py")


@pytest.mark.parametrize(("first", "second"), [(Claude, Gemini), (Gemini, Codex), (Kimi, Claude)])
def test_one_agent_is_told_what_another_tried(common, broken, tmp_path, first, second):
    learn(first(common, broken))
    assert attempts(known(common, broken)) == (["touch wrenlib.py"], ["mkdir vendor"], [])

    sh(f"git worktree add -q {tmp_path / 'tree'}", broken)
    (tmp_path / "tree" / "job.py").write_text("\n\nimport os, wrenlib\n")
    told = second(common, tmp_path / "tree").run("python job.py").splitlines()
    assert [line.partition(" (noted")[0] for line in told[2:-1]] == [
        f"This error was met before: {MISSING}",
        "Worked:",
        "- touch wrenlib.py",
        "Did not work, so do not repeat:",
        "- mkdir vendor",
    ]


def test_two_edits_of_one_file_are_two_attempts_and_a_commit_explains_the_last(common, project):
    tool, program = Claude(common, project), "{}int main(void) {{ return limit; }}\n"
    for start in ("", "int limits;\n", "int limit;\n"):
        tool.write("main.c", program.format(start))
        tool.run("gcc main.c -o main")
    commit = {"key": "1", "kind": "commit", "at": 4e9, "project": str(project), "hash": "a" * 40}
    git = common.mind("git", *GRANTS)
    git.capture(events=[commit | {"text": "Add a readme", "files": ["README"]}])
    git.capture(events=[commit | {"text": "Declare the limit", "files": ["main.c"]}])

    result = known(
        common, project, "x.c:9:1: error: 'limit' undeclared (first use in this function)"
    )
    (worked,) = result["worked"]
    assert worked["fix"] == "edit main.c (+4 -0)"
    assert "limit" in worked["patch"]
    assert worked["commit"] == "aaaaaaaaaa Declare the limit"
    assert worked["command"] == "gcc main.c -o main"


def test_a_failed_fix_has_no_field_of_advice_and_counts_its_attempts(common, broken):
    tool = Claude(common, broken)
    for command in ("python app.py", "mkdir -p lib", "python app.py") * 2:
        tool.run(command)
    (failed,) = known(common, broken)["did_not_work"]
    assert "fix" not in failed
    assert (failed["tried"], failed["attempts"], failed["failures"]) == ("mkdir -p lib", 2, 2)


@pytest.mark.parametrize("beside", [[], ["mkdir more"]])
def test_a_fix_that_later_fails_moves_over(common, broken, beside):
    learn(Claude(common, broken))
    (broken / "deep").mkdir()
    (broken / "wrenlib.py").rename(broken / "deep" / "job.py")
    (broken / "deep" / "job.py").write_text("import wrenlib")
    tool = Gemini(common, broken)
    for command in ("python deep/job.py", "touch wrenlib.py", *beside, "python deep/job.py"):
        tool.run(command)
    result = known(common, broken)
    moved = next(one for one in result["did_not_work"] if one["tried"] == "touch wrenlib.py")
    assert (result["worked"], moved["successes"], moved["failures"]) == ([], 1, 1)


def test_without_an_exit_status_nothing_counts_as_having_worked(common, broken):
    learn(Codex(common, broken))
    assert attempts(known(common, broken)) == ([], ["mkdir vendor"], ["touch wrenlib.py"])


def test_a_pipe_hides_the_status_until_the_command_passes_by_itself(common, broken):
    tool = Claude(common, broken)
    for command in ("python app.py 2>&1 | tail", "touch wrenlib.py", "python app.py | head -5"):
        tool.run(command)
    assert attempts(known(common, broken)) == ([], [], ["touch wrenlib.py"])
    tool.run("python app.py")
    assert attempts(known(common, broken)) == (["touch wrenlib.py"], [], [])


def test_a_change_on_the_same_line_counts_and_one_that_itself_failed_did_not_work(common, broken):
    tool, install = Claude(common, broken), "python -m pip --isolated install --no-index wrenlib"
    for command in ("python app.py", install, f"cd {broken} && touch wrenlib.py && python app.py"):
        tool.run(command)
    assert attempts(known(common, broken)) == (["touch wrenlib.py"], [install], [])


def test_an_error_that_hid_another_gets_all_that_it_took(common, broken):
    (broken / "app.py").write_text("import wrenlib, ternlib\n")
    tool = Claude(common, broken)
    for command in ("true", "touch wrenlib.py", "touch ternlib.py"):
        tool.run(command)
        tool.run("python app.py")
    both, second = "touch wrenlib.py\ntouch ternlib.py", MISSING.replace("wren", "tern")
    assert attempts(known(common, broken)) == ([both], [], [])
    assert attempts(known(common, broken, second)) == (["touch ternlib.py"], [], [])


def test_a_pass_with_no_change_or_in_another_session_or_folder_teaches_nothing(common, broken):
    tool = Claude(common, broken)
    tool.run("python app.py")
    Claude(common, broken).run("touch wrenlib.py")
    tool.run("python app.py")
    (broken / "sub").mkdir()
    tool.report("make", 2, MISSING)
    tool.run("touch x")
    tool.report("cd sub && make")
    assert attempts(known(common, broken)) == ([], [], [])
    tool.report("make")
    assert attempts(known(common, broken)) == (["touch x"], [], [])


def test_a_project_of_the_same_name_sees_a_fix_only_on_request_and_labelled(
    shared, broken, tmp_path
):
    learn(Claude(shared, broken))
    other = repository(tmp_path / "elsewhere" / "api")
    assert Gemini(shared, other).report("python app.py", 1, MISSING) == ""
    result = known(shared, other)
    assert (attempts(result), result["in_other_projects"]) == (([], [], []), 2)
    (found,) = known(shared, other, all_projects=True)["worked"]
    assert (found["other_project"], found["project"]) == (True, str(broken))
    assert "--all-projects" in shared.run("fix", MISSING, "--project", other).stdout
    assert f"another project: {broken}" in shared.run("fix", MISSING, "-a").stdout
    with connected(shared, shared.token("gemini", *GRANTS), "stdio", cwd=other) as agent:
        assert agent.result("find_fix", error=MISSING)["worked"] == []
        assert agent.result("find_fix", error=MISSING, all_projects=True)["worked"]


def test_a_fix_travels_only_within_grants(common, broken):
    learn(Claude(common, broken))
    hidden = known(common, broken)["worked"][0]["id"]
    for grants, spaces in ((["remember"], None), (GRANTS, ["work"])):
        tool = Gemini(common, broken, *grants, mind="guest", namespaces=spaces)
        assert tool.report("python app.py", 1, MISSING) == ""
        guest = common.mind("guest", *grants, namespaces=spaces)
        with pytest.raises(RemoteError, match="No fix has that id"):
            guest.mark_fix(id=hidden, outcome="did_not_work")
    again = guest.add_fix(error=MISSING, fix="touch wrenlib.py", project=str(broken))
    assert again["outcome"] == "stored"
    assert guest.find_fix(error=MISSING, project="/nowhere")["in_other_projects"] == 1

    private = "ValueError: my insulin dose for diabetes is missing"
    common.memory.add_fix(error=private, fix="set the dose", project=str(broken))
    assert Gemini(common, broken).report("./log", 1, private) == ""
    assert "set the dose" in Gemini(common, broken, "recall_health").report("./log", 1, private)


@pytest.mark.parametrize(
    ("asked", "match"),
    [
        ("No module named 'wrenlib'", "similar"),
        ("wrenlib module missing", "similar"),
        ("/usr/bin/python: No module named wrenlib", "similar"),
        (f"Traceback (most recent call last):\r\n  File x\r\n\x1b[31m{MISSING}\x1b[0m\r\n", "same"),
        ("ModuleNotFoundError: No module named 'ternlib'", None),
        ("No module named ternlib", None),
        ("error: not found", None),
    ],
)
def test_search_finds_other_wordings_and_never_another_module(common, project, asked, match):
    common.memory.add_fix(error=MISSING, fix="pip install wren", project=str(project))
    assert [one["match"] for one in known(common, project, asked)["unverified"]] == [match] * bool(
        match
    )


def test_a_person_adds_marks_lists_and_forgets_a_fix(shared):
    added = shared.json("fix", "add", MISSING, "pip install wren")["id"]
    assert "Unverified\n  ? pip install wren" in shared.run("fix", stdin=MISSING).stdout
    assert "Worked" in shared.run("fix", "mark", added[:4], "worked").stdout
    shared.run("fix", "add", "-", "pip install wren", "--did-not-work", stdin=MISSING)
    shown = shared.run("fix", "list").stdout
    assert "Did not work\n  ✗ pip install wren" in shown
    assert "3 attempts, worked 1, failed 1" in shown
    assert "did_not_work" in shared.run("fix", "mark", added, "maybe", code=2).stderr
    assert "empty" in shared.run("fix", code=2).stderr
    both = shared.run("fix", "add", MISSING, "reboot", "--worked", "--did-not-work", code=2)
    assert "--did-not-work" in both.stderr

    with pytest.raises(RemoteError, match="only what it wrote"):
        shared.mind("claude", *GRANTS).forget_fix(id=added)
    shared.run("fix", "forget", added)
    assert "Nothing is known" in shared.run("fix", MISSING).stderr
    claude = shared.mind("claude", *GRANTS)
    assert claude.add_fix(error=MISSING, fix="pip install wren")["outcome"] == "rejected"
    assert claude.add_fix(error=MISSING, fix="pip install wren2")["outcome"] == "stored"


def test_an_error_keeps_its_thirty_most_useful_attempts(common, project):
    def add(fix, outcome):
        common.memory.add_fix(error=MISSING, fix=fix, outcome=outcome, project=str(project))

    add("the good one", "worked")
    for number in range(32):
        add(f"guess {number}", "did_not_work")
    worked, failed, _ = attempts(known(common, project, limit=100))
    assert (worked, failed) == (["the good one"], [f"guess {n}" for n in range(31, 2, -1)])


def test_a_mind_cannot_crowd_out_the_persons_fix(common, project):
    given = {"error": MISSING, "project": str(project), "namespace": "default"}
    common.memory.add_fix(fix="the person's", **given)
    claude = common.mind("claude", *GRANTS)
    for number in range(32):
        claude.add_fix(fix=f"guess {number}", outcome="worked", **given)
    worked, _, unverified = attempts(known(common, project, limit=100))
    assert (len(worked), unverified) == (29, ["the person's"])


def test_fixes_come_through_a_restart_an_export_and_a_restore(
    shared, new_machine, broken, tmp_path
):
    learn(Claude(shared, broken))
    before, other = known(shared, broken), new_machine().start()
    shared.restart()
    shared.run("export", tmp_path / "all.jsonl")
    for stored in (3, 0):  # two fixes, and what tells their repository
        assert other.json("import", tmp_path / "all.jsonl")["stored"] == stored
    shared.run("backup")
    shared.memory.add_fix(error=MISSING, fix="later")
    shared.run("restore", "latest", "--yes")
    assert known(shared, broken) == known(other, broken) == before


def test_a_command_that_keeps_failing_is_one_notice_until_it_passes(shared, broken):
    def notices():
        shared.brain.tick()
        return shared.brain.urges()["urges"]

    shared.launch("brain")
    tool = Claude(shared, broken)
    for _ in range(3):
        assert notices() == []
        tool.run("python app.py")
    (notice,) = eventually(notices)
    assert notice["text"] == f'A command keeps failing: "python app.py: {MISSING}"'
    assert (notice["signal"], notice["source"]) == ("tension", "failures")
    tool.run("python app.py")
    assert [one["id"] for one in notices()] == [notice["id"]]
    assert "keeps failing" not in Gemini(shared, broken).start()
    assert shared.files_holding("wrenlib") == ["events.log"]

    tool.run("touch wrenlib.py && python app.py")
    assert notices() == []
    (broken / "wrenlib.py").unlink()
    for _ in range(3):
        tool.run("python -B app.py")
    assert '"touch wrenlib.py"' in notices()[0]["todo"]
