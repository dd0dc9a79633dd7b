import json
import os
import resource
import signal
import string
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.machine import BIN
from tests.support.vault import PASSPHRASE, Terminal, fresh, vault_file, vault_of


def piped(machine, raw, *args):
    command = [BIN / "yantrik", "vault", *args]
    return subprocess.run(command, env=machine.env, input=raw, capture_output=True)


def test_a_script_takes_a_vault_through_its_whole_life(stopped):
    run, value, new = stopped.launch("vault").run, fresh(), f"the new {fresh()}"
    assert "vault init" in run("vault", "list", code=4).stderr
    assert "at least 8" in run("vault", "init", stdin="short\n", code=2).stderr
    run("vault", "init", stdin=f"{PASSPHRASE}\nanother line\n", code=2)
    run("vault", "init", stdin=f"{PASSPHRASE}\r\n{PASSPHRASE}\r\n")
    stored = run("vault", "store", "wifi at home", stdin=value)
    assert "Memory was not searched" in stored.stderr
    before = vault_file(stopped).read_bytes()
    assert "already" in run("vault", "init", stdin=new, code=2).stderr
    assert "Wrong" in run("vault", "passwd", stdin=f"{new}\n{new}\n", code=5).stderr
    assert vault_file(stopped).read_bytes() == before
    run("vault", "lock")
    assert "vault unlock" in run("vault", "get", "wifi at home", code=5).stderr
    changed = stopped.json("vault", "passwd", stdin=f"{PASSPHRASE}\n{new}\n")
    assert changed == {"changed": True, "unlocked": False}
    run("vault", "unlock", stdin=PASSPHRASE, code=5)
    assert "1 secret." in run("vault", "unlock", stdin=f"{new}\n").stdout
    assert run("vault", "get", "wifi at home").stdout == f"{value}\n"
    listed = run("vault", "list").stdout
    assert "wifi at home" in listed
    assert value not in listed
    assert "'wifi at home'?" in run("vault", "delete", "WiFi at home", code=4).stderr
    run("vault", "delete", "wifi at home")
    assert stopped.json("vault", "list") == {"secrets": []}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (b" two words \r\n", b" two words "),
        (b"-----BEGIN-----\r\nAAAA\n\x1b[1m\n\n", b"-----BEGIN-----\r\nAAAA\n\x1b[1m\n"),
        ("\ufeffpäss\n".encode(), "päss".encode()),
        ("päss\r\n".encode("utf-16"), "päss".encode()),
        (b"x" * 65536 + b"\n", b"x" * 65536),
    ],
    ids=["crlf", "lines", "bom", "utf-16", "largest"],
)
def test_a_piped_value_loses_only_its_last_newline(common, given, kept):
    name = fresh()
    assert piped(common, given, "store", name).returncode == 0
    assert piped(common, b"", "get", "-n", name).stdout == kept


@pytest.mark.parametrize(
    ("given", "cause"),
    [(b"\n", b"empty"), (b"a\0b", b"base64"), (b"\xe9t\xe9", b"base64"), (b"x" * 65537, b"64 KiB")],
    ids=["empty", "nul", "latin-1", "large"],
)
def test_a_value_that_cannot_be_kept_exactly_is_refused(common, given, cause):
    done = piped(common, given, "store", "refused")
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert "refused" not in str(vault_of(common).list_secrets())


@pytest.mark.parametrize(
    "words", ["store a {}", "store a={}", "store a --value={}", "store a -h{}", "unlock {}"]
)
def test_a_secret_among_the_arguments_is_refused_and_not_repeated(common, words):
    value = fresh()
    done = common.run("vault", *words.format(value).split(), stdin="piped", code=2)
    assert "history" in done.stderr
    assert value not in done.stdout + done.stderr


def test_yos_takes_a_secret_from_stdin_and_not_from_its_arguments(common):
    store, value = ("act", "vault", "store", "name=by-yos"), os.urandom(8).hex()
    assert value not in common.run(*store, f"value={value}", program="yos", code=2).stderr
    common.run(*store, "value=-", program="yos", stdin=f"{value}\n")
    assert common.run("vault", "get", "by-yos").stdout == f"{value}\n"


def test_a_name_is_written_over_only_on_request(common):
    vault, name = vault_of(common), fresh()
    vault.store(name=name, value="first")
    assert "--replace" in common.run("vault", "store", name, stdin="second", code=2).stderr
    common.run("vault", "generate", name, code=2)
    assert common.json("vault", "store", name, stdin="first")["outcome"] == "unchanged"
    common.run("vault", "store", name, "--replace", stdin="second")
    assert common.json("vault", "get", name) == {"name": name, "value": "second"}


def test_generate_keeps_a_random_value_without_showing_it(common):
    vault = vault_of(common)
    shown = common.run("vault", "generate", "plain", "--json").stdout
    common.run("vault", "generate", "mixed", "--length", "8", "--symbols")
    vault.generate(name="other")
    plain, mixed, other = (vault.get(name=name)["value"] for name in ("plain", "mixed", "other"))
    assert (len(plain), plain.isalnum(), plain in shown, plain == other) == (32, True, False, False)
    assert len(mixed) == 8
    assert all(set(mixed) & set(kind) for kind in (string.digits, string.punctuation))


def test_run_hands_over_values_stdin_and_arguments_and_returns_the_exit_code(common):
    one, two = f"{fresh()}\n$HOME é", fresh()
    vault_of(common).store(name="one", value=one)
    vault_of(common).store(name="two", value=two)
    script = 'printf "%s|" "$A" "$B" "$@"; cat; exit 7'
    words = ["one=A", "two=B", "--", "sh", "-c", script, "sh", "--", "--help"]
    done = common.run("vault", "run", *words, stdin="in", code=7)
    assert done.stdout == f"{one}|{two}|--|--help|in"
    common.run("vault", "run", "one=A", "--", "./absent", code=127)
    missing = common.run("vault", "run", "one=A", "absent=B", "--", "echo", "ran", code=4)
    assert (missing.stdout, "Pair 2" in missing.stderr) == ("", True)
    for bad in ("one=A echo", "one -- echo", "one=1A -- echo", "one=A two=A -- echo", "one=A --"):
        common.run("vault", "run", *bad.split(), code=2)


def test_the_child_of_run_has_its_signals_and_core_limit_as_if_started_directly(common):
    vault_of(common).generate(name="child")
    prefix = [BIN / "yantrik", "vault", "run", "child=A", "--"]
    hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
    options = {
        "env": common.env,
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_CORE, (hard, hard)),
    }
    look = ["grep", "-hE", "SigIgn|core file", "/proc/self/status", "/proc/self/limits"]
    direct = subprocess.check_output(look, **options)
    assert subprocess.check_output([*prefix, *look], **options) == direct
    waits = [*prefix, "sh", "-c", "echo ready; exec cat"]
    with subprocess.Popen(waits, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as child:
        child.stdout.readline()
        child.terminate()
        assert child.wait(60) == -signal.SIGTERM


def test_neither_the_daemon_nor_a_command_can_dump_core(stopped):
    def dumps(process):
        """The kernel gives the /proc files of an undumpable process to root's group."""
        with Path(f"/proc/{process.pid}/limits").open() as limits:
            soft = next(line for line in limits if "core file" in line).split()[4]
            return soft != "0", os.fstat(limits.fileno()).st_gid != 0

    hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
    options = {
        "group": os.getgid() or 65534,
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_CORE, (hard, hard)),
    }
    assert dumps(stopped.launch("vault", **options).daemons["vault"]) == (False, False)
    reads = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    store = [BIN / "yantrik", "vault", "store", "a"]
    for command, expected in ((reads, (hard != 0, True)), (store, (False, False))):
        with subprocess.Popen(command, env=stopped.env, stdin=subprocess.PIPE, **options) as child:
            child.stdin.write(b"x" * 100_000)  # more than a pipe holds: it is reading by now
            child.stdin.flush()
            assert dumps(child) == expected


def test_a_terminal_asks_for_secrets_and_never_shows_them(stopped):
    stopped.launch("vault")
    value = fresh()
    slip = Terminal(stopped, "yantrik vault init").answer("New passphrase:", f"{PASSPHRASE}\r")
    assert "differ" in slip.answer("Repeat it:", "something else\r").finish(2)
    terminal = Terminal(stopped, "for c in init lock 'store pin'; do yantrik vault $c; done")
    terminal.answer("New passphrase:", f"{PASSPHRASE}\r").answer("Repeat it:", f"{PASSPHRASE}\r")
    terminal.answer("Passphrase:", "a typo\r").answer("Passphrase:", f"{PASSPHRASE}\r")
    screen = terminal.answer("Value of pin:", f"{value}x\x7f\r").finish()
    assert "Wrong passphrase." in screen
    assert PASSPHRASE not in screen
    assert value not in screen
    assert value in Terminal(stopped, "yantrik vault get pin").finish()
    assert "already" in Terminal(stopped, "yantrik vault init").finish(2)
    change = Terminal(stopped, "yantrik vault passwd").answer("Current", f"{PASSPHRASE}\r")
    change.answer("New passphrase:", f"{value}\r").answer("Repeat it:", f"{value}\r").finish()
    assert vault_of(stopped).unlock(passphrase=value)["secrets"] == 1


def test_a_terminal_asks_before_a_loss_even_when_the_value_is_piped(common):
    vault, name = vault_of(common), fresh()
    vault.store(name=name, value="first")
    for verb in ("store", "generate", "delete"):
        Terminal(common, f"yantrik vault {verb} {name}").answer("[y/N]", "\r").finish(1)
    assert vault.get(name=name)["value"] == "first"
    vault.lock()
    terminal = Terminal(common, f"echo second | yantrik vault store {name}")
    terminal.answer("Passphrase:", f"{PASSPHRASE}\r").answer("[y/N]", "y\r").finish()
    assert vault.get(name=name)["value"] == "second"
    Terminal(common, f"yantrik vault delete {name}").answer("[y/N]", "y\r").finish()
    assert name not in json.dumps(vault.list_secrets())


@pytest.mark.parametrize(
    ("keys", "said"),
    [("first\rsecond", "< FILE"), ("x" * 5000 + "\r", "< FILE"), ("\x03", "Aborted")],
    ids=["lines", "long", "ctrl-c"],
)
def test_a_prompt_stores_no_part_of_a_paste_and_leaves_the_terminal_as_it_was(common, keys, said):
    script = 'trap : INT; a=$(stty -g); yantrik vault store pasted; [ "$a" = "$(stty -g)" ] &&'
    terminal = Terminal(common, f'{script} printf next: && read -r b && [ "$b" = typed ]')
    assert said in terminal.answer("Value of", keys).answer("next:", "typed\r").finish()
    assert "pasted" not in json.dumps(vault_of(common).list_secrets())
