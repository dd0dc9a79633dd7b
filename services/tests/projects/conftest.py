import pytest

from tests.support.hooks import repository, sh
from tests.support.machine import Machine, unique

WRAP = "def wrap(text, width=80):\n    return text[:width]\n"
TEST = """import unittest
from wrap import wrap


class Wrapping(unittest.TestCase):
    def test_short(self):
        self.assertEqual(wrap("a"), "a")
"""


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    made = Machine(tmp_path_factory.mktemp("projects") / "home")
    yield made.start(minds=True)
    made.stop()


@pytest.fixture
def git():
    def run(folder, line):
        done = sh(line, folder)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    return run


@pytest.fixture
def repo(tmp_path, git):
    path = repository(tmp_path / "mdwrap")
    (path / "wrap.py").write_text(WRAP)
    (path / "test_wrap.py").write_text(TEST)
    (path / ".gitignore").write_text(f"local/\n__pycache__/\n# {unique()}\n")
    git(path, "git add -A && GIT_COMMITTER_DATE=2025-01-01T00:00:00Z git commit -qm 'Wrap text'")
    return path
