"""Commits are recorded, and the hooks that were there keep running."""

import secrets
import sys

import pytest

from tests.connect.person import snapshot
from tests.support.machine import BIN

HOOK = "api/.git/hooks/post-commit"
SHELL = '#!/bin/sh\necho "ran ${0##*/}"\nexit 0\n'
PYTHON = f"#!{sys.executable}\nimport os, sys\nprint('ran', os.path.basename(sys.argv[0]))\n"
RAN = "ran post-commit"


@pytest.fixture
def coder(person):
    enter(person, "api")
    return person


def enter(person, name):
    (folder := person.home / name).mkdir(exist_ok=True)
    person.folder = folder
    # Or two tests would make the same commits, which the service takes for repeats.
    person.sh(f"git init -q -b main && git commit -q --allow-empty -m {secrets.token_hex(8)}")


def commit(person, subject):
    """Returns what the hooks printed."""
    return person.sh(f"git commit -q --allow-empty -m '{subject}'").strip()


def recorded(person):
    return [event["text"] for event in person.activity("--kind", "commit", "--writer", "git")]


def test_a_commit_is_recorded_until_disconnect(coder):
    coder.run("connect", "git")
    coder.write("api/app.py", "a\nb\n")
    coder.sh("git add app.py")
    assert commit(coder, "Add the app") == ""
    coder.run("disconnect", "git")
    commit(coder, "Unseen")
    (event,) = coder.activity()
    assert (event["text"], event["added"], event["writer"]) == ("Add the app", 2, "git")
    assert event["hash"] == coder.sh("git rev-parse HEAD~").strip()


@pytest.mark.parametrize(
    "script",
    [
        SHELL,
        '#!/usr/bin/env bash\nset -euo pipefail\nexec echo "ran ${0##*/}"',
        'echo "ran ${0##*/}"\n',
        PYTHON,
        '#!/bin/sh\n. "$(dirname "$0")/library"\n',
        f"#!{sys.executable}\nimport neighbour\n",
        f'#!/bin/sh\n"exec" "{sys.executable}" "$0"\n{PYTHON}',
    ],
    ids=["sh", "bash", "no first line", "python", "sourcing", "importing", "two languages"],
)
def test_an_existing_hook_keeps_running_and_comes_back_as_it_was(coder, script):
    hooks = coder.write(HOOK, script, 0o750).parent
    coder.write(hooks / "library", SHELL)
    coder.write(hooks / "neighbour.py", PYTHON)
    coder.env["PYTHONDONTWRITEBYTECODE"] = "1"
    before = snapshot(hooks)
    coder.run("connect", "git")
    assert "already connected" in coder.run("connect", "git")
    assert (commit(coder, "One"), recorded(coder)) == (RAN, ["One"])
    coder.run("disconnect", "git")
    assert snapshot(hooks) == before
    assert list(hooks.parent.glob("*yantrik*")) == []


@pytest.mark.parametrize("target", ["../../scripts/hook", "dispatch", ".dispatch"])
def test_a_symlinked_hook_keeps_running_and_its_target_is_not_touched(coder, target):
    hook = coder.home / HOOK
    real = coder.write((hook.parent / target).resolve(), SHELL, 0o755)
    hook.symlink_to(target)
    before = snapshot(hook.parent)
    coder.run("connect", "git")
    assert (commit(coder, "One"), recorded(coder), real.read_text()) == (RAN, ["One"], SHELL)
    coder.run("disconnect", "git")
    assert snapshot(hook.parent) == before


def test_a_hook_that_was_switched_off_stays_off(coder):
    hook = coder.write(HOOK, SHELL, 0o644)
    coder.run("connect", "git")
    assert (commit(coder, "One"), recorded(coder)) == ("", ["One"])
    coder.run("disconnect", "git")
    hook.chmod(0o755)
    assert commit(coder, "Two") == RAN


def test_lines_added_to_our_hook_outlast_disconnect(coder):
    coder.run("connect", "git")
    coder.write(HOOK, coder.read(HOOK) + "echo mine\n", 0o755)
    coder.run("disconnect", "git")
    assert (commit(coder, "One"), recorded(coder)) == ("mine", [])
    assert "yantrik-hook" not in coder.read(HOOK)


def test_a_changed_wrapper_stays_and_still_runs_the_earlier_hook(coder):
    coder.write(HOOK, PYTHON, 0o755)
    coder.run("connect", "git")
    coder.write(HOOK, coder.read(HOOK).replace("hooks=", "echo mine\nhooks="), 0o755)
    assert "The earlier hook stays at" in coder.run("disconnect", "git")
    assert (commit(coder, "One"), recorded(coder)) == (f"mine\n{RAN}", [])


def test_hooks_that_repositories_share_record_only_the_connected_ones(person):
    hook = person.write("hooks/post-commit", SHELL, 0o755)
    settings = person.write(".gitconfig", "[core]\nhooksPath = ~/hooks\n")
    person.env["GIT_CONFIG_GLOBAL"] = str(settings)
    for name in ("api", "web"):
        enter(person, name)
        person.run("connect", "git")
    assert "Still connected" in person.run("disconnect", "git")
    assert (commit(person, "Unseen"), recorded(person)) == (RAN, [])

    person.folder = person.home / "api"
    assert (commit(person, "Seen"), recorded(person)) == (RAN, ["Seen"])
    person.run("disconnect", "git")
    assert (hook.read_text(), person.minds()) == (SHELL, {})


def test_a_new_hook_in_the_work_tree_is_kept_out_of_commits(coder):
    coder.write("api/.githooks/pre-commit", SHELL, 0o755)
    coder.sh("git config core.hooksPath .githooks && git add .")
    coder.folder = coder.write("api/src/app.py", "").parent
    before = snapshot(coder.home)
    coder.run("connect", "git")
    coder.run("disconnect", "git")
    assert snapshot(coder.home) == before

    coder.run("connect", "git")
    assert (commit(coder, "One"), recorded(coder)) == ("ran pre-commit", ["One"])
    assert coder.sh("git status --porcelain") == "?? src/\n"


def test_a_hook_of_the_project_is_refused_until_it_makes_the_call_itself(coder):
    hook = coder.write("api/.githooks/post-commit", "#!/bin/sh\n", 0o755)
    coder.sh("git config core.hooksPath .githooks && git add .")
    said = coder.run("connect", "git", code=1)
    assert (hook.read_text(), coder.minds()) == ("#!/bin/sh\n", {})

    hook.write_text(by_hand := "#!/bin/sh\n" + said.rpartition("again: ")[2])
    coder.run("connect", "git")
    coder.env["PATH"] += f":{BIN}"
    commit(coder, "Seen")
    enter(coder, "web")  # which keeps the mind and its token
    coder.run("connect", "git")
    coder.folder = coder.home / "api"
    coder.run("disconnect", "git")
    commit(coder, "Unseen")
    assert (recorded(coder), hook.read_text()) == (["Seen"], by_hand)


def test_connecting_in_a_worktree_covers_the_whole_repository(coder):
    hook = coder.write(HOOK, SHELL, 0o755)
    coder.sh("git worktree add -q ../side")
    coder.folder = coder.home / "side"
    coder.run("connect", "git")
    assert commit(coder, "Aside") == RAN
    coder.folder = coder.home / "api"
    assert (commit(coder, "Main"), recorded(coder)) == (RAN, ["Aside", "Main"])
    coder.run("disconnect", "git")
    assert (hook.read_text(), coder.minds()) == (SHELL, {})


def test_a_repository_that_has_moved_still_records_and_disconnects(coder):
    coder.write(HOOK, PYTHON, 0o755)
    coder.run("connect", "git")
    coder.folder = coder.folder.rename(coder.home / "moved")
    assert (commit(coder, "One"), recorded(coder)) == (RAN, ["One"])
    coder.run("disconnect", "git")
    assert (coder.read("moved/.git/hooks/post-commit"), coder.minds()) == (PYTHON, {})
    assert not (coder.machine.config / "connect/git.json").exists()


def test_outside_a_repository_it_says_where_to_run_it(person):
    assert "Run this in the work tree" in person.run("connect", "git", code=1)
    assert person.minds() == {}


def test_a_repository_with_hooks_switched_off_is_refused(coder):
    coder.sh("git config core.hooksPath /dev/null")
    assert "core.hooksPath is /dev/null" in coder.run("connect", "git", code=1)


def test_worktrees_with_hooks_of_their_own_are_disconnected_together(coder):
    coder.sh("git config core.hooksPath .githooks && git worktree add -q ../side")
    before = snapshot(coder.home / "side")
    for name in ("side", "api"):
        coder.folder = coder.home / name
        coder.run("connect", "git")
        commit(coder, name)
    assert recorded(coder) == ["side", "api"]
    coder.run("disconnect", "git")
    assert (snapshot(coder.home / "side"), coder.minds()) == (before, {})
    assert not (coder.folder / ".githooks").exists()
