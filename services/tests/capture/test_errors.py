"""Fingerprints, on the output of real programs."""

import sys

import pytest

from tests.support.hooks import repository, sh
from yantrik.hooks.gist import gist
from yantrik.memory.text import commands
from yantrik.memory.text.fingerprints import fingerprint

PIP = f"{sys.executable} -m pip --isolated --disable-pip-version-check"
C_MAIN = "int main(int n, char **v) {{ return {}; }}"

# A script that fails over NAME, in a file named FILE that starts with the blank lines PAD.
CASES = {
    "python import": ("echo 'PADimport NAME' >FILE.py; python $PWD/FILE.py", "No module named"),
    "python name": ("echo 'PADprint(NAME)' >FILE.py; python FILE.py", "NameError"),
    "python assert": ("echo 'NAME = 0 PAD\nassert NAME' >FILE.py; python FILE.py", "assert"),
    "python chained": (
        "echo 'PADtry: 1/0\nexcept Exception: {}[\"NAME\"]' >FILE.py; python FILE.py",
        "KeyError",
    ),
    "python ids": (
        "python -c 'import os, uuid, datetime as d; raise OSError(f\"NAME {object()} {os.getpid()} "
        "{uuid.uuid4()} {d.datetime.now()} {os.getcwd()}\")'",
        "OSError",
    ),
    "pytest assert": (
        "echo 'PADdef test_NAME(): assert len(__file__) == 0' >test_FILE.py;"
        "pytest -q -p no:cacheprovider",
        "FAILED",
    ),
    "gcc undeclared": (f"echo 'PAD{C_MAIN.format('NAME')}' >FILE.c; gcc $PWD/FILE.c", "undeclared"),
    "gcc header": ("echo 'PAD#include <lib/NAME.h>' >FILE.c; gcc FILE.c", "No such file"),
    "linker under make": (
        f"echo 'PADint NAME(void); {C_MAIN.format('NAME()')}' >FILE.c; make FILE",
        "undefined reference",
    ),
    "git branch": ("git checkout NAME", "pathspec"),
    "git remote": ("git push NAME main", "does not appear"),
    "pip": (f"{PIP} install --no-index NAME", "Could not find a version"),
    "shell": ("echo 'PADNAME' >FILE.sh; bash $PWD/FILE.sh", "command not found"),
}


@pytest.mark.parametrize(("script", "telling"), CASES.values(), ids=CASES)
def test_an_error_is_the_same_elsewhere_and_differs_by_its_name(tmp_path, script, telling):
    def error(folder, name, file, lines):
        filled = script.replace("NAME", name).replace("FILE", file).replace("PAD", "\n" * lines)
        done = sh(filled, repository(tmp_path / folder))
        assert done.returncode
        return gist(done.stdout, failed=True)

    first, again = error("a", "wrenlib", "one", 0), error("b2/deep", "wrenlib", "other", 17)
    assert telling in first.splitlines()[0]
    assert fingerprint(first) == fingerprint(again)
    assert fingerprint(first) != fingerprint(error("c", "ternlib", "one", 0))
    assert gist(first, failed=True) == gist(first, failed=False) == first


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "bash: line 1:   437 Segmentation fault      ./a.out",
            "bash: line 1: 20261 Segmentation fault      ./a.out",
        ),
        ("./run.sh: line 3:   404 Killed  make", "./run.sh: line 3:   503 Killed  make"),
        (
            "2026-03-01T10:00:01.5Z ERROR: job 8841 died",
            "2026-12-25 23:59:59,001 ERROR: job 7 died",
        ),
        ("[10:00:01] error: timed out after 30.2s", "[9:59:59] error: timed out after 5 s"),
        ("error: cannot reach 10.0.0.7:5432", "error: cannot reach 127.0.0.1:15432"),
        ("fatal: bad object 3fa2c1d0e9", "fatal: bad object 0123456789abcdef0123456789abcdef"),
        ("OSError: no '/home/a b/x.txt'", "OSError: no '/srv/y.txt'"),
        ("src/a.ts(3,14): error TS2304: no 'x'", "lib/b.ts(90,1): error TS2304: no 'x'"),
        ("bash: line 1: jq: command not found", "/bin/sh: 1: jq: not found"),
        ("a.c:12:10: error: ‘n’ undeclared", "b.c:1:2: error: 'n' undeclared"),
    ],
)
def test_times_ids_and_places_do_not_count(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("OSError: [Errno 98] failed", "OSError: [Errno 99] failed"),
        ("HTTP Error 404: no", "HTTP Error 503: no"),
        ("error[E0425]: not here", "error[E0433]: not here"),
        ("Error: Cannot find module '@wren/core'", "Error: Cannot find module '@tern/core'"),
        ("ERROR: needs Python 3.12", "ERROR: needs Python 3.9"),
        ("make exited with status 2", "make exited with status 137"),
    ],
)
def test_codes_versions_and_names_count(one, other):
    assert fingerprint(one) != fingerprint(other)


def test_the_cause_is_found_at_either_end_of_a_long_output():
    noise = "compiling unit\n" * 100_000
    assert gist(f"a.c:1:1: error: bad\n{noise}", failed=True) == "a.c:1:1: error: bad"
    assert gist(f"{noise}KeyError: 'port'\n", failed=True) == "KeyError: 'port'"


def test_ordinary_output_is_no_error_unless_the_command_failed():
    output = "checking error handling\n3 passed, 0 errors\nthe quota is not enough\nbye"
    assert gist(output, failed=False) == ""
    assert gist(output, failed=True) == "checking error handling\nthe quota is not enough"


@pytest.mark.parametrize(
    ("line", "main", "changes", "masked"),
    [
        ("make", "make", ["make"], False),
        ("pytest -q 2>&1 | tail -20", "pytest -q", [], True),
        ("set -o pipefail; make | tee log", "make", ["make"], False),
        ("pip install a &&  python  x.py", "python x.py", ["pip install a", "python x.py"], False),
        ("make || true", "make", ["make"], True),
        ("make; echo done", "make", ["make"], True),
        ("make && echo 'a; b'", "make", ["make"], False),
        ("./serve &", "./serve", ["./serve"], True),
        ("ls -l; sudo cat x | grep -c 'a>b'", "", [], False),
        ("echo 1 > x", "echo 1 > x", ["echo 1 > x"], False),
        ("sed -n 1p x; sed -i s/a/b/ x", "sed -i s/a/b/ x", ["sed -i s/a/b/ x"], False),
        ("git status", "git status", [], False),
        ("make && git diff", "make", ["make"], False),
        ("make || ./rescue", "./rescue", ["make", "./rescue"], True),
        ("rsync --dry-run a b", "rsync --dry-run a b", [], False),
        ("(cd a; make) 2>&1 | tail", *[t := "(cd a; make) 2>&1 | tail", [t]], True),
        ("{ make; } || true", *[t := "{ make; } || true", [t]], True),
        ("(make | ./check)", *[t := "(make | ./check)", [t]], False),
        ("python - <<E | tail\n1\nE", *[t := "python - <<E | tail ⏎ 1 ⏎ E", [t]], True),
        ("python -c 'print(1)'", "python -c 'print(1)'", [], False),
        ("cat >a <<E\n  b\nE", *[t := "cat >a <<E ⏎ b ⏎ E", [t]], False),
        ("for f in a; do rm $f; done", *[t := "for f in a; do rm $f; done", [t]], False),
        ("rm `ls | head -1`", *[t := "rm `ls | head -1`", [t]], False),
        ("rm $(dirname $(pwd) | sort)", *[t := "rm $(dirname $(pwd) | sort)", [t]], False),
        ("# clean; rm x\nmake", "make", ["make"], False),
        (t := "rm " + "$(" * 50, t, [t], False),
    ],
)
def test_a_command_line_is_read_for_what_it_runs_and_changes(line, main, changes, masked):
    assert commands.read(line)[:3] == (main, tuple(changes), masked)


@pytest.mark.parametrize("thread", ["'main'", "'main' (28131)"])
def test_a_rust_panic_is_known_by_its_message(thread):
    output = (
        f"     Running `target/debug/job`\n\nthread {thread} panicked at src/main.rs:4:36:\n"
        "no settings file\nnote: run with `RUST_BACKTRACE=1` to display a backtrace\n"
    )
    assert gist(output, failed=False) == "panicked at src/main.rs:4:36: no settings file"
