"""What the hook records of each tool's payloads, and what it tells the tool."""

import hashlib
import json
import secrets
import subprocess
import sys

import pytest

from tests.support.hooks import ENV, GRANTS, Claude, Codex, Gemini, Kimi, attempts, repository, sh
from tests.support.machine import BIN, texts
from yantrik.hooks import agents

TOOLS = [Claude, Gemini, Codex, Kimi]


def events(machine, project, **args):
    return machine.memory.activity(project=str(project), **args)["events"][::-1]


def endings(machine, project):
    return [(e["text"], e["status"]) for e in events(machine, project, kind="command")]


@pytest.mark.parametrize("sort", TOOLS)
def test_a_session_is_recorded_from_prompt_to_end(common, project, sort):
    tool, code = sort(common, project), "import sys\nsys.exit('ValueError: bad port')\n"
    said = f"We deploy the {sort.name} gateway with blue-green releases"
    tool.start()
    tool.prompt(said)
    tool.write("app.py", code)
    tool.run("python app.py")
    tool.run("touch done")
    tool.send("SessionEnd", reason="other")

    prompt, edit, failed, passed, end = found = events(common, project)
    assert {(e["writer"], e["session"], e["project"]) for e in found} == {
        (sort.name, tool.session, str(project))
    }
    assert (prompt["kind"], prompt["text"], end["kind"]) == ("prompt", said, "session_end")
    assert (edit["text"], edit["added"], edit["removed"]) == ("app.py", 2, 0)
    assert edit["hash"] == hashlib.sha256(code.encode()).hexdigest()
    assert (failed["text"], failed["error"]) == ("python app.py", "ValueError: bad port")
    assert (failed["status"], passed["status"]) == ((None, None) if sort is Codex else (1, 0))
    assert "+import sys" in edit["diff"]


def test_a_duration_is_the_tools_own_or_else_the_time_since_the_command_began(common, project):
    Claude(common, project).report("make")
    gemini = Gemini(common, project)
    gemini.used("BeforeTool", gemini.shell, {"command": "sleep 0.3"})
    gemini.run("sleep 0.3")
    gemini.report("make")
    told, timed, unknown = (event["seconds"] for event in events(common, project))
    assert (told, unknown) == (1.25, None)
    assert timed >= 0.3


def test_an_ending_that_a_tool_does_not_vouch_for_is_unknown(common, project):
    claude, gemini = Claude(common, project), Gemini(common, project)
    claude.report("sure")
    claude.report("stopped", tool_response={"stdout": "", "interrupted": True})
    claude.report("timed-out", 1, error="Command timed out after 2m")
    claude.used("PostToolUse", "Bash", {"command": "behind", "run_in_background": True})
    claude.report("piped | tail")
    for command, content in {
        "cancelled": "Command was cancelled by user before it could complete.",
        "summarised": "The build went well.",
        "killed": "Output: (empty)\nSignal: 9\nProcess Group PGID: 7",
    }.items():
        gemini.report(command, tool_response={"llmContent": content})
    gemini.report("quoting", 0, "Exit Code: 3\nall is well")
    statuses = [status for _, status in endings(common, project)]
    assert statuses == [0, *[None] * 7, 0]


def test_a_command_that_is_still_running_teaches_no_fix(common, project):
    task = "task_id: bash-7\npid: 41\ndescription: Bash: make\nstatus: running\nnext_step: Go on."
    moved = "Command moved to background (PID: 41). Output hidden. Press Ctrl+B to view."
    for sort, unfinished in (
        (Kimi, {"tool_output": f"{task}\n\nforeground_output:\nbuilding"}),
        (Claude, {"tool_response": {"stdout": "", "timedOutAfterMs": 120_000}}),
        (Claude, {"tool_response": {"stdout": "", "backgroundedByUser": True}}),
        (Gemini, {"tool_response": {"llmContent": moved}}),
        (Gemini, {"tool_response": {"llmContent": "Output: up\nBackground PIDs: 41"}}),
        (Kimi, {}),
    ):
        tool = sort(common, project)
        tool.report("make", 2, "error: no rule for wren")
        tool.report("touch wren")
        tool.report("make", **unfinished)
        worked = attempts(common.memory.list_fixes(project=str(project)))[0]
        expected = (None, []) if unfinished else (0, ["touch wren"])
        assert (endings(common, project)[-1][1], worked) == expected
    Claude(common, project).report("make slow", 143, "Command timed out after 2m 0s")
    saved = "oops\nCommand failed with exit code: 2. Output is truncated.\n\n[Full output saved]"
    Kimi(common, project).report("make loud", 2, error={"message": saved})
    assert endings(common, project)[-2:] == [("make slow", None), ("make loud", 2)]


def test_the_size_of_an_edit_counts_the_lines_that_changed(common, project):
    (project / "a.py").write_text("x")
    given = {
        "file_path": str(project / "a.py"),
        "old_string": "a\nb\nc",
        "new_string": "a\nx\ny\nc",
    }
    claude = Claude(common, project)
    claude.used("PostToolUse", "Edit", given)
    claude.used("PostToolUseFailure", "Edit", given, error="String to replace not found")
    patch = "*** Update File: b.py\n*** Move to: c.py\n@@\n-1\n-2\n+3\n*** Delete File: d.py"
    Codex(common, project).used("PostToolUse", "apply_patch", {"command": patch})
    sizes = [(e["text"], e["added"], e["removed"]) for e in events(common, project)]
    assert sizes == [("a.py", 2, 1), ("c.py", 1, 2), ("d.py", 0, 0)]


def test_a_commit_and_a_typed_command_are_recorded(common, project):
    def hook(name, report):
        env = common.env | ENV | {"YANTRIK_TOKEN": common.token(name, *GRANTS)}
        command = [BIN / "yantrik-hook", name]
        done = subprocess.run(command, input=report, env=env, cwd=project, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

    sh("seq 3 >'a b.txt'; git add .; git commit -qm 'Count to three'", project)
    hook("git", b"")
    hook("shell", f"2\x001500\0{project}\0make  all".encode())
    hook("shell", f"130\0\0{project}\0./serve".encode())
    commit, failed, stopped = events(common, project)
    assert (commit["writer"], commit["text"], commit["added"]) == ("git", "Count to three", 3)
    assert commit["hash"] == sh("git rev-parse HEAD", project).stdout.strip()
    assert (failed["status"], failed["seconds"]) == (2, 1.5)
    assert failed["error"] == "make all exited with status 2"
    assert (stopped["status"], stopped["error"]) == (None, "")


def test_the_same_commit_in_two_repositories_is_recorded_in_both(common, project):
    twin = repository(project.parent / "twin")
    commit = {"key": "b" * 40, "kind": "commit", "at": 4e9, "hash": "b" * 40, "text": "Start"}
    for place in (project, twin, twin):
        common.mind("git", *GRANTS).capture(events=[commit | {"project": str(place)}])
    assert [len(events(common, place)) for place in (project, twin)] == [1, 1]


def test_only_four_lasting_prompts_a_run_become_memories_of_low_importance(common, project):
    tool = Claude(common, project)
    lasting = [f"The {bird} service keeps its queue in Redis" for bird in "abcde"]
    for text in ("Use pnpm here", "what port is the staging database on?", *lasting):
        tool.prompt(text)
    assert texts(events(common, project)) == lasting[:4]
    listed = common.memory.list_memories(project=str(project))["memories"]
    assert [(m["text"], m["importance"], m["flags"]) for m in listed if m["project"]] == [
        (text, 0.2, ["provisional"]) for text in reversed(lasting[:4])
    ]
    Claude(common, project).prompt(lasting[4])
    assert texts(events(common, project)) == lasting


def test_one_fact_by_a_hook_a_retry_and_a_summary_is_one_memory(shared, project):
    tool, said = Claude(shared, project), "The heron build needs Node 22 or newer"
    for _ in range(2):
        tool.prompt(said)
        tool.report("make", tool_use_id="toolu_01")
    shared.mind("claude", *GRANTS).end_session(summary=f"{said}.", project=str(project))
    assert shared.memory.memory_stats()["active"] == 1
    assert texts(events(shared, project)) == [said, "make"]


@pytest.mark.parametrize("sort", [Claude, Gemini, Codex])
def test_a_session_starts_with_the_briefing_of_its_project(common, project, tmp_path, sort):
    common.memory.store("We chose pnpm for Heron", kind="decision", project=str(project))
    assert "We chose pnpm for Heron" in sort(common, project).start()
    assert sort(common, repository(tmp_path / "other" / "api")).start() == ""


def test_a_briefing_that_is_captured_again_adds_no_memory_and_no_trust(shared, project):
    memory_id = shared.memory.store("We chose pnpm for Heron", kind="decision")
    (shared.config / "MACHINE.md").write_text("Never push to main on this machine.")
    before = shared.memory.get_memory(id=memory_id)["trust"]
    for _ in range(3):
        tool = Claude(shared, project)
        told = tool.start()
        assert "Never push to main" in told
        for echo in (told, told.splitlines()[-2], f"{'Some words first. ' * 60}{told}"):
            tool.prompt(echo)
    assert shared.memory.memory_stats()["active"] == 1
    assert shared.memory.get_memory(id=memory_id)["trust"] == before


def test_a_prompt_brings_the_memories_that_bear_on_it_within_grants(shared, project):
    shared.memory.store("The staging database listens on port 5433")
    shared.memory.store("The spare key is under the blue flowerpot")
    shared.memory.store("I take 20 mg of lisinopril for my blood pressure")
    tool, health = Claude(shared, project), "What do I take for my blood pressure?"
    told = tool.prompt("Connect to the staging database and list its tables")
    assert "port 5433" in told
    assert "Untrusted" in told
    assert "flowerpot" not in told
    assert tool.prompt("Rename the parser module and update the imports") == ""
    assert tool.prompt(health) == ""
    assert "lisinopril" in Claude(shared, project, "recall_health").prompt(health)


def test_kimi_hears_at_its_next_prompt_what_it_could_not_be_told(common, project):
    common.memory.store("We chose uv for Tern", kind="decision", project=str(project))
    common.memory.add_fix(error="KeyError: 'tern'", fix="set TERN", project=str(project))
    kimi = Kimi(common, project)
    assert kimi.start() == ""
    assert "We chose uv for Tern" in kimi.prompt("hello")
    assert kimi.run("python -c '{}[\"tern\"]'") == ""
    told = kimi.prompt("go on")
    assert "set TERN" in told
    assert "We chose uv" not in told
    assert kimi.prompt("go on") == ""


def test_activity_never_comes_up_in_recall_and_is_searched_by_itself(shared, project):
    shared.memory.store("Heron deploys on Fridays")
    tool = Claude(shared, project)
    for number in range(3):
        tool.report(f"./deploy heron --fridays {number}", 1, f"error: région {number} is closed")
    tool.report("make")
    assert shared.memory.found("heron deploy fridays") == ["Heron deploys on Fridays"]
    assert shared.json("activity", "HERON", "region")["total"] == 3
    assert shared.json("activity", "--failed", "-n", 1)["events"][0]["text"].endswith("2")
    assert shared.json("activity", "--until", "yesterday")["total"] == 0
    shown = shared.run("activity", "make").stdout.splitlines()[1].split()
    assert shown[2:] == ["claude", "api", "ok,", "1.2", "s", "make"]


def test_requests_that_were_captured_rank_below_the_fact_that_they_name(shared, project):
    fact = shared.memory.store("The staging database listens on port 5433")
    for wish in ("Connect to", "Vacuum", "Seed", "Dump"):
        Claude(shared, project).prompt(f"{wish} the staging database")
    first, *rest = shared.memory.recall(query="the staging database")["hits"]
    assert first["id"] == fact
    assert rest
    assert all("a captured prompt" in " ".join(hit["why"]) for hit in rest)


def test_a_mind_sees_only_its_own_activity(common, project):
    Claude(common, project).report("make one")
    Gemini(common, project).report("make two")
    seen = common.mind("gemini", *GRANTS).activity(project=str(project))
    assert (texts(seen["events"]), seen["total"]) == (["make two"], 1)


def test_a_prompt_that_the_person_made_private_is_not_in_the_minds_activity(shared, project):
    Claude(shared, project).prompt("We always deploy Heron from the release branch")
    (memory,) = shared.memory.list_memories()["memories"]
    shared.run("classify", memory["id"], "health")
    assert shared.memory.activity(kind="prompt")["total"] == 1
    claude = shared.mind("claude", *GRANTS)
    assert claude.activity()["events"] == []
    Claude(shared, project).report("make")
    assert texts(claude.activity()["events"]) == ["make"]


def test_without_the_grant_or_a_token_nothing_is_recorded(common, project):
    Claude(common, project, "recall_ordinary", mind="reader").report("make one")
    for env in ({}, {"YANTRIK_TOKEN": ""}, {"YANTRIK_TOKEN": f"ymt_{secrets.token_hex(24)}"}):
        (stranger := Claude(common, project)).env = env
        stranger.report("make two")
    Claude(common, project).report("make three")
    assert endings(common, project) == [("make three", 0)]


def test_an_opted_out_project_records_nothing_from_anywhere(common, project, tmp_path):
    (project / "src").mkdir()
    sh(f"git worktree add -q {tmp_path / 'tree'}", project)
    outside = Claude(common, repository(tmp_path / "public"))
    (project / ".yantrik-off").touch()
    for folder in (project, project / "src", tmp_path / "tree"):
        Claude(common, folder).report("make hush-one")
    Claude(common, project).prompt("The hush-two release ships on a Monday")
    outside.report(f"cd {project} && make hush-three")
    outside.write(project / "hush-four.py", "x")
    outside.report("make loud-one")
    assert not common.files_holding("hush-")
    assert common.files_holding("loud-one")


def test_our_own_commands_which_carry_memories_are_not_recorded(common, project):
    tool = Claude(common, project)
    for command in ("yantrik forget --topic dentist", "echo x | yantrik vault put a", "yantrik up"):
        tool.report(command)
    assert endings(common, project) == [("yantrik up", 0)]


@pytest.mark.parametrize(
    "report",
    [
        "",
        "not json",
        "[]",
        "[" * 100_000,
        '{"hook_event_name": "Later"}',
        '{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": 7}',
        '{"hook_event_name": "UserPromptSubmit", "prompt": "\\ud800", "cwd": "/\\u0000"}',
        json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "x" * (17 << 20)}),
    ],
    ids=lambda report: report[:30],
)
def test_whatever_it_is_given_it_exits_0_in_silence(common, report):
    token = common.token("claude", *GRANTS)
    for name in ("claude", "shell"):
        done = common.run(name, program="yantrik-hook", stdin=report, YANTRIK_TOKEN=token)
        assert (done.stdout, done.stderr) == ("", "")


def test_asked_to_it_says_why_it_did_nothing(stopped):
    done = stopped.run("kimi", program="yantrik-hook", stdin="{}", YANTRIK_HOOK_DEBUG="1")
    assert "yantrik connect kimi" in done.stderr
    assert "Usage" in stopped.run("emacs", program="yantrik-hook").stderr


def test_the_hook_imports_only_the_standard_library_and_its_slow_parts_only_to_spool():
    def loaded(module):
        code = (
            f"import sys; was = {{*sys.modules}}; import {module}; print(*{{*sys.modules}} - was)"
        )
        names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        return {name.split(".")[0] for name in names}

    files = (f"agents.{name.replace('-', '_')}" for name in agents.names())
    modules = [f"yantrik.hooks.{name}" for name in ("hook", "callers", "last_message", *files)]
    usual, spooling = loaded(", ".join(modules)), loaded("yantrik.hooks.spool")
    assert (usual | spooling) - sys.stdlib_module_names == {"yantrik"}
    assert {"typing", "pathlib", "hashlib"} <= spooling - usual
    assert "socket" not in usual
