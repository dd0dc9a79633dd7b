"""Other people's settings files: merged with, kept as they are, and refused when malformed."""

import json
import os
import secrets
from pathlib import Path

import pytest

from tests.connect.person import FILES, mode_of, snapshot
from tests.support.machine import BIN
from yantrik.connect import edits

JSON = """\
{
    "model": "größer",
    "hooks": {
        "SessionStart": [
            {"hooks": [{"type": "command", "command": "greet"}]},
            {"hooks": [{"type": "command", "command": "echo yantrik-hook claude"}]}
        ]
    },
    "mcpServers": {"docs": {"command": "docs-server"}},
    "limit": 1.50
}
"""
TOML = """\
# Mine.
model   = 'größer'  # aligned

[[hooks]]
event = "SessionStart"
command = "greet"

[mcp_servers.docs]
command = "docs-server"

[[hooks]]
event = "SessionStart"
command = "echo yantrik-hook claude"

# The end.
"""
THEIRS = ["greet", "echo yantrik-hook claude"]
SAVED_AS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "tabs": lambda text: text.replace("    ", "\t"),
}

each_agent = pytest.mark.parametrize("agent", FILES)


def furnish(person, agent, save=str):
    texts = {name: save(TOML if name.endswith(".toml") else JSON) for name in FILES[agent]}
    for name, text in texts.items():
        person.write(name, text)
    return texts


def is_within(old, new):
    """Whether characters were only added."""
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize("way", SAVED_AS)
@each_agent
def test_foreign_entries_and_layout_survive_connecting_twice_and_disconnecting(person, agent, way):
    texts, before = furnish(person, agent, SAVED_AS[way]), snapshot(person.home)
    person.run("connect", agent)
    person.run("connect", agent)

    *theirs, ours = person.hooks(agent)["SessionStart"]
    assert (theirs, ours.endswith(f"/yantrik-hook {agent}")) == (THEIRS, True)
    assert list(person.servers(agent)) == ["docs", "yantrik"]
    for name, old in texts.items():
        assert is_within(old, new := person.read(name))
        assert new.count("\r\n") == (new.count("\n") if way == "crlf" else 0)
        assert way != "tabs" or "\n " not in new
    person.run("disconnect", agent)
    assert snapshot(person.home) == before


def test_geminis_comments_stay_with_what_they_describe(person):
    text = '// Mine\n{\n  "url": "http://a/*b*/", /* why */\n  "theme": "dark" // at night\n}\n'
    path = person.write(FILES["gemini"][0], text)
    person.run("connect", "gemini")
    assert path.read_text().startswith(text.replace('"dark"', '"dark",').removesuffix("}\n"))
    person.run("disconnect", "gemini")
    assert path.read_text() == text


@pytest.mark.parametrize("text", ["", "\n", " \r\n", "{}", "\ufeff"])
def test_an_empty_file_comes_back_as_it_was(person, text):
    person.write(FILES["claude"][0], text)
    person.run("connect", "claude")
    assert "SessionStart" in person.hooks("claude")
    person.run("disconnect", "claude")
    assert person.read(FILES["claude"][0]) == text


def test_modes_and_symlinks_are_kept_and_a_new_file_is_private(person):
    real = person.write("dotfiles/claude.json", JSON, 0o640)
    (link := person.home / FILES["claude"][0]).parent.mkdir()
    link.symlink_to("../dotfiles/claude.json")
    before = snapshot(person.home)
    person.run("connect", "claude")
    assert (link.is_symlink(), mode_of(real)) == (True, 0o640)
    assert real.read_text() != JSON
    assert mode_of(person.home / ".claude.json") == 0o600
    person.run("disconnect", "claude")
    assert snapshot(person.home) == before


def test_each_change_leaves_a_private_backup_and_the_last_five_are_kept(person):
    path = person.write(FILES["gemini"][0], JSON)
    backups = []
    for command in ["connect", "disconnect"] * 3:
        before = path.read_bytes()
        (change,) = person.report(command, "gemini")["files"]
        backups.append(backup := Path(change["backup"]))
        assert (backup.read_bytes(), mode_of(backup)) == (before, 0o600)
    assert sorted(backup.parent.iterdir()) == backups[1:]


def test_tokens_and_backups_stay_out_of_a_dotfiles_repository(person):
    furnish(person, "gemini")
    person.run("connect", "gemini")
    person.sh("git init -q")
    person.folder = person.machine.config
    person.env |= {"GIT_DIR": str(person.home / ".git"), "GIT_WORK_TREE": "."}
    listed = person.sh("git status --porcelain")
    assert "memory-grants.json" in listed
    assert "tokens" not in listed
    assert "connect" not in listed


def test_a_dry_run_shows_none_of_the_secrets_around_a_change(person):
    secret = secrets.token_hex(4)
    person.write(".claude.json", json.dumps({"mcpServers": {"a": {"env": {"PIN": secret}}}}))
    person.write(".codex/config.toml", f'mcp_servers = {{a = {{pin = "{secret}"}}}}\n')
    said = person.run("connect", "claude", "codex", "--dry-run")
    assert said.count('"--as"') == 2
    assert secret not in said


def test_what_was_added_to_json_since_outlasts_disconnect(person):
    person.run("connect", "gemini")
    held, mine = person.settings(name := FILES["gemini"][0]), {"type": "command", "command": "mine"}
    held["hooks"]["SessionStart"][0]["hooks"].append(mine)
    held["hooks"]["SessionEnd"].append({"hooks": [mine]})
    held["mcpServers"]["docs"] = {"command": "docs-server"}
    person.write(name, json.dumps(held | {"theme": "dark"}, indent=4, sort_keys=True))
    person.run("disconnect", "gemini")
    kept = {
        "hooks": {event: [{"hooks": [mine]}] for event in ("SessionStart", "SessionEnd")},
        "mcpServers": {"docs": {"command": "docs-server"}},
        "theme": "dark",
    }
    assert person.read(name) == json.dumps(kept, indent=4, sort_keys=True)


@pytest.mark.parametrize(("agent", "name"), [("codex", 1), ("kimi", 0)])
def test_what_was_added_to_toml_since_outlasts_disconnect(person, agent, name):
    person.write(name := FILES[agent][name], TOML)
    person.run("connect", agent)
    later = '\n# Trusted.\n[projects."/src"]\ntrust_level = "trusted"\n'
    person.write(name, "first = 1\n" + person.read(name) + later)
    person.run("disconnect", agent)
    assert person.read(name) == "first = 1\n" + TOML + later


@pytest.mark.parametrize("reworded", [False, True])
def test_inline_toml_entries_are_updated_and_taken_out(person, reworded):
    texts = {
        ".codex/config.toml": 'mcp_servers = {docs = {command = "docs-server"}}\n',
        ".kimi-code/config.toml": 'hooks = [{event = "Stop", command = "greet"}]\n',
    }
    for name, text in texts.items():
        person.write(name, text)
    before = [person.settings(name) for name in texts]
    person.run("connect", "codex", "kimi")
    wanted = [person.settings(name) for name in texts]
    for name in texts:
        person.write(name, person.read(name).replace(str(BIN), "/old"))
    person.run("connect", "codex", "kimi")
    assert [person.settings(name) for name in texts] == wanted != before

    for name in texts if reworded else ():
        person.write(name, person.read(name).replace(" = ", "="))
    person.run("disconnect", "codex", "kimi")
    assert [person.settings(name) for name in texts] == before


@each_agent
def test_connecting_again_keeps_what_the_person_tuned_in_our_entries(person, agent):
    person.run("connect", agent)
    for name in set(FILES[agent]):
        text = person.read(name).replace('"timeout": 3', '"timeout": 9')
        text = text.replace("timeout = 3", "timeout = 9").replace('"args"', '"cwd": "/", "args"')
        person.write(name, tuned := text.replace("args =", 'cwd = "/"\nargs ='))
        assert "cwd" in tuned or "9" in tuned
    before = snapshot(person.home)
    assert person.report("connect", agent)["files"] == []
    assert snapshot(person.home) == before
    person.run("disconnect", agent)
    assert snapshot(person.home) == {}


def test_a_change_that_the_tool_makes_meanwhile_is_not_lost(person, monkeypatch):
    path, back_up = person.write(".claude.json", '{"starts": 1}'), edits.back_up

    def overtaken(*args):
        path.write_text('{"starts": 2}')
        return back_up(*args)

    monkeypatch.setattr(edits, "back_up", overtaken)
    person.run("connect", "claude")
    assert person.settings(".claude.json")["starts"] == 2
    assert "yantrik" in person.servers("claude")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".claude/settings.json", '{\n"a": 1,\n}', "not valid JSON"),
        (".claude/settings.json", '{\n// why\n"a": 1}', "line 2: not valid JSON"),
        (".claude/settings.json", "[]", "line 1: the file's content is not an object"),
        (".claude/settings.json", '{\n"hooks": []}', "line 2: 'hooks' is not an object"),
        (".claude/settings.json", '{"hooks": {"SessionEnd": {}}}', "'hooks.SessionEnd' is not a"),
        (".claude/settings.json", '{"hooks": {"SessionEnd": [1]}}', "'hooks.SessionEnd[0]' is"),
        (".claude/settings.json", '{"hooks": {},\n"hooks": {}}', "line 2: 'hooks' is given twice"),
        (".claude/settings.json", "{}".encode("utf-16"), "Save it as UTF-8"),
        (".claude/settings.json", "[" * 100_000, "too deep"),
        (".claude.json", '{"mcpServers": {"a": {"comm', "line 1: not valid JSON"),
        (".claude.json", '{"mcpServers": {"yantrik": {"url": "a"}}}', "did not add"),
        (".gemini/settings.json", "{} /* open", "not valid JSON"),
        (".codex/config.toml", 'a = 1\nb = "open\n', "line 2: not valid TOML"),
        (".codex/config.toml", "a = 1\nmcp_servers = 1\n", "line 2: 'mcp_servers' is not a table"),
        (".codex/config.toml", 'a = 1\n[mcp_servers.yantrik]\nurl = "a"\n', "line 2: there is an"),
        (".kimi-code/config.toml", "[hooks]\n", "'hooks' is not a list of [[hooks]] tables"),
        (".kimi-code/mcp.json", "\0\0\0", "line 1: not valid JSON"),
    ],
    ids=lambda value: repr(value)[:32],
)
def test_a_malformed_file_is_refused_before_any_tool_is_touched(person, name, content, cause):
    path, before = person.write(name, content), snapshot(person.home)
    said = person.run("connect", "openclaw", *FILES, code=1)
    assert said.startswith(f"Error: {path}, line ")
    assert cause in said
    assert (snapshot(person.home), person.minds()) == (before, {})


def test_a_file_that_broke_since_stops_disconnect_until_it_is_mended(person):
    person.run("connect", "claude")
    sound = person.read(name := FILES["claude"][0])
    person.write(name, sound[:-5])
    before = snapshot(person.home)
    assert "not valid JSON" in person.run("disconnect", "claude", code=1)
    assert (snapshot(person.home), set(person.minds())) == (before, {"claude"})
    person.write(name, sound)
    person.run("disconnect", "claude")
    assert snapshot(person.home) == {}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (Path.mkdir, "not an ordinary file"),
        (os.mkfifo, "not an ordinary file"),
        (lambda path: path.symlink_to(path.name), "symbolic links"),
    ],
)
def test_something_else_in_a_files_place_is_refused(person, make, cause):
    make(person.home / ".claude.json")
    assert cause in person.run("connect", "claude", code=1)
    assert (list(snapshot(person.home)), person.minds()) == ([".claude.json"], {})


def test_a_damaged_record_of_changes_is_named_and_can_be_done_without(person):
    furnish(person, "codex")
    before = snapshot(person.home)
    person.run("connect", "codex")
    (record := person.machine.config / "connect/codex.json").write_text("{")
    assert f"{record} is damaged. Delete it" in person.run("disconnect", "codex", code=1)
    record.unlink()
    person.run("disconnect", "codex")
    assert snapshot(person.home) == before


def test_a_read_only_file_is_refused(person, monkeypatch):
    path = person.write(".claude.json", JSON, 0o444)
    # Root may write anything, so answer as for the file's owner.
    monkeypatch.setattr(os, "access", lambda place, how: bool(mode_of(Path(place)) & how << 6))
    assert f"{path} is read-only" in person.run("connect", "claude", code=1)
    assert (path.read_text(), person.minds()) == (JSON, {})
