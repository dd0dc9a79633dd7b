"""The parts of `yantrik mind run` that need no systemd. The image tests run the sandbox itself."""

import os
import stat
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from yantrik.cli.sandbox import agents_of, check_project, run
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.privileged.confinement.loans import Ledger

ME, MIND, OTHER_MIND = os.getuid(), 60800, 60801


@pytest.fixture
def check(tmp_path):
    """check_project, for a person whose settings are a symlink into their dotfiles."""
    for folder in ("home/.config", "home/dots/yantrik/in", "home/api", "etc", "state/x", "run/y"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "home/.config/yantrik").symlink_to("../dots/yantrik")
    folders = ("etc", "home/.config/yantrik", "state", "run/y")
    paths = Paths(True, *(tmp_path / folder for folder in folders))
    return lambda name, uid=ME: check_project(tmp_path / name, uid, tmp_path / "home", paths)


@pytest.mark.parametrize(
    "folder",
    ["home", ".", "home/.config", "home/dots", "home/dots/yantrik/in", "etc", "state/x", "run"],
)
def test_a_folder_that_would_give_away_more_than_a_project_is_refused(check, folder):
    check("home/api")
    with pytest.raises(YantrikError, match="Choose another with --project"):
        check(folder)


def test_another_accounts_folder_is_refused(check):
    with pytest.raises(YantrikError, match="another account"):
        check("home/api", ME + 1)


def test_without_the_systems_services_it_says_what_to_do_instead(tmp_path):
    result = CliRunner().invoke(run, ["coder", "--", "true"], env={"YANTRIK_HOME": str(tmp_path)})
    assert "Under 'yantrik up', start the agent yourself" in str(result.exception)


def test_the_agents_of_a_run_are_those_that_its_mind_or_program_is_named_for(tmp_path):
    paths = Paths(True, *[tmp_path] * 4)
    (tmp_path / "tokens").mkdir()
    for connected in ("claude", "gemini", "git"):
        paths.token_file(connected).touch()
    assert agents_of("claude", "bash", paths) == {"claude": True}
    assert agents_of("coder", "/opt/bin/gemini", paths) == {"gemini": True}
    assert agents_of("codex", "git", paths) == {"codex": False}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project/src").mkdir(parents=True)
    for name, mode in {"src/plain": 0o644, "private": 0o600, "tool": 0o750, "fixed": 0o444}.items():
        (tmp_path / "project" / name).touch()
        (tmp_path / "project" / name).chmod(mode)
    return (tmp_path / "project").resolve()


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path / "loans", pytest.fail)


def lists(path):
    return [os.getxattr(path, name) for name in os.listxattr(path) if "posix_acl" in name]


def is_lent(path, mind=MIND):
    return any(mind.to_bytes(4, "little") in acl for acl in lists(path))


def rights(project):
    files = [project, *project.rglob("*")]
    return {path: (stat.filemode(path.stat().st_mode), lists(path)) for path in files}


def test_a_project_comes_back_exactly_as_it_was(ledger, project):
    before = rights(project)
    with ledger.lend(project, ME, MIND):
        assert all(is_lent(path) for path in before)
    assert rights(project) == before


def test_a_new_file_is_shared_and_then_has_an_ordinary_mode(ledger, project):
    (project / "src").chmod(0o755)
    with ledger.lend(project, ME, MIND):
        (project / "src/new").touch()
        assert is_lent(project / "src/new")
    assert rights(project)[project / "src/new"] == ("-rw-r--r--", [])


def test_a_symlink_lends_nothing_outside_the_project(ledger, project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project / "link").symlink_to(tmp_path / "outside")
    with ledger.lend(project, ME, MIND):
        assert is_lent(project)
        assert not is_lent(tmp_path / "outside")


@pytest.mark.parametrize("second", [MIND, OTHER_MIND])
def test_the_end_of_one_run_takes_nothing_from_another(ledger, project, second):
    before = rights(project)
    with ExitStack() as later:
        with ledger.lend(project, ME, MIND):
            later.enter_context(ledger.lend(project / "src", ME, second))
        assert is_lent(project / "src/plain", second)
    assert rights(project) == before


def test_what_a_killed_run_left_is_taken_back_by_the_next(ledger, project, tmp_path):
    with ledger.lend(project, ME, MIND):
        (record,) = (tmp_path / "loans").iterdir()
        unlocked = record.read_text()
        record.unlink()
    record.write_text(unlocked)
    assert is_lent(project)
    (tmp_path / "other").mkdir()
    with ledger.lend((tmp_path / "other").resolve(), ME, OTHER_MIND):
        assert not is_lent(project)
