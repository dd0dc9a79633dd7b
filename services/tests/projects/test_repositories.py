"""A project is its repository, and a decision on a branch is that branch's."""

import pytest

from tests.support.hooks import Claude, repository
from yantrik.host.checkouts import Checkout

SQLITE, REDIS = "The cache is kept in SQLite", "The cache is kept in Redis"


def decide(machine, folder, text):
    return machine.json("remember", text, "--kind", "decision", "--project", folder)["id"]


def recalled(machine, folder):
    return machine.json("recall", "where is the cache kept?", "--project", folder)["hits"]


def test_a_rename_a_clone_and_a_submodule_find_the_memories(machine, repo, git, tmp_path):
    decide(machine, repo, SQLITE)
    moved = repo.rename(tmp_path / "renamed")
    library = repository(tmp_path / "library")
    git(library, "touch lib.c && git add -A && git commit -qm Library")
    git(tmp_path, "git clone -q renamed clone && git -C clone remote remove origin")
    git(moved, "git -c protocol.file.allow=always submodule add -q ../library vendor/library")

    for folder in (moved, tmp_path / "clone", moved / "vendor/library"):
        assert SQLITE in Claude(machine, folder).start()
    assert recalled(machine, library) == []

    repository(repo)  # another one, where the first used to be
    assert recalled(machine, repo) == []
    assert [hit["text"] for hit in recalled(machine, moved)] == [SQLITE]


@pytest.mark.parametrize(
    "address",
    [
        "git@forge.example:Team/App.git",
        "https://someone:word@forge.example/team/app",
        "ssh://git@forge.example:2222/team/app.git/",
    ],
)
def test_a_remote_is_the_same_however_it_is_spelled(repo, git, address):
    git(repo, f"git remote add origin {address}")

    assert "remote forge.example/team/app" in Checkout.at(str(repo)).identity(30)["keys"]


@pytest.fixture
def branched(machine, repo, git):
    decide(machine, repo, SQLITE)
    git(repo, "git switch -qc redis && echo redis > cache.txt && git add -A && git commit -qm One")
    git(repo, "echo more >> cache.txt && git commit -qam Two")
    decide(machine, repo, REDIS)
    return repo


def test_a_branchs_decision_wins_only_there(machine, branched, git):
    assert recalled(machine, branched)[0]["text"] == REDIS
    git(branched, "git switch -q main")

    first, second = recalled(machine, branched)
    assert (first["text"], first["flags"]) == (SQLITE, [])
    assert second["flags"] == ["branch:redis"]
    assert (
        machine.json("ask", "where is the cache kept?", "--project", branched)["hits"][0]["text"]
        == SQLITE
    )
    assert (
        f"would replace: {SQLITE}"
        in machine.run("branch", "diff", "redis", "--project", branched).stdout
    )
    machine.memory.remember(
        text="The cache is kept on disk",
        project=str(branched),
        branch="redis",
        supersedes=first["id"],
    )
    assert machine.memory.get_memory(id=first["id"])["superseded_by"] is None


@pytest.mark.parametrize(
    "merging",
    [
        "git merge -q redis",
        "git commit --allow-empty -m Other && git merge --no-edit redis && git branch -d redis",
        "git merge -q --squash redis && git commit -qm Squashed && git branch -qD redis"
        " && echo later >> cache.txt && git commit -qam Later",
        "touch x && git add x && git commit -qm Other && git cherry-pick redis~1 redis",
    ],
    ids=["fast-forward", "merge", "squash", "rebase"],
)
def test_merging_promotes_it(machine, branched, git, merging):
    git(branched, f"git switch -q main && {merging}")

    first, second = recalled(machine, branched)
    assert (first["text"], first["branch"], second["earlier"]) == (REDIS, None, True)
    assert machine.json("branch", "list", "--project", branched)["branches"] == []


def test_a_deleted_branch_leaves_tried_not_merged_and_can_be_merged_by_hand(machine, branched, git):
    git(branched, "git switch -q main && git branch -qD redis")

    told = Claude(machine, branched).start()
    assert f"{REDIS} (noted" in told.partition("On other branches:")[2]
    assert "tried, not merged" in told
    assert "tried, not merged" in machine.run("branch", "list", "--project", branched).stdout
    machine.run("branch", "merge", "redis", "--project", branched)
    assert recalled(machine, branched)[0]["text"] == REDIS


def test_a_branch_with_no_commits_is_not_taken_for_merged(machine, repo, git):
    git(repo, "git switch -qc idea")
    decide(machine, repo, REDIS)
    git(repo, "git switch -q main")

    assert recalled(machine, repo)[0]["branch"] == "idea"
    assert len(machine.json("branch", "drop", "idea", "--project", repo)["ids"]) == 1
