"""A real bash and a real zsh, each at a terminal."""

import os
import pty
import select
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.connect.person import snapshot
from tests.support.machine import eventually

PROMPT = b"ready> "
each_shell = pytest.mark.parametrize("shell", ["bash", "zsh"])


@contextmanager
def terminal(person, shell, settings="", after=""):
    """Yields a function that types a line, and returns what is shown up to the next prompt."""
    assert shutil.which(shell), f"These tests need {shell}. Run: sudo apt-get install {shell}"
    start = person.write(f".{shell}rc", f"PS1='{PROMPT.decode()}'\n{settings}\n")
    person.write(".zshenv", "unsetopt global_rcs zle prompt_sp\n")
    person.run("connect", "shell")
    start.write_text(f"{start.read_text()}{after}\n")
    keyboard, screen = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", shutil.which(shell), "-i"],
        env=person.bare_env() | {"TERM": "dumb", "LC_ALL": "C.UTF-8"},
        cwd=person.home,
        stdin=screen,
        stdout=screen,
        stderr=screen,
    )

    def shown():
        text = b""
        while not text.endswith(PROMPT):
            assert select.select([keyboard], [], [], 60)[0], text
            text += os.read(keyboard, 4096)
        return text.removesuffix(PROMPT).decode().replace("\r", "")

    def enter(line):
        os.write(keyboard, f"{line}\n".encode())
        return shown().removeprefix(f"{line}\n")

    try:
        shown()
        yield enter
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(screen)


def recorded(person, count):
    """Hooks run in the background, so they may arrive in any order."""

    def look():
        events = person.machine.memory.activity(project=str(person.home))["events"]
        return events if len(events) >= count else None

    return sorted(eventually(look), key=lambda event: event["text"])


def texts(person, count):
    return [event["text"] for event in recorded(person, count)]


@each_shell
def test_commands_are_recorded_with_status_and_duration(person, shell):
    with terminal(person, shell) as enter:
        assert enter("sleep 0.2") == enter("sh -c 'exit 3'") == enter("") == ""
        assert enter("echo größer $?") == "größer 3\n"
        echoed, failed, slept = recorded(person, 3)
    assert (echoed["text"], echoed["writer"]) == ("echo größer $?", "shell")
    assert (failed["text"], failed["status"], slept["status"]) == ("sh -c 'exit 3'", 3, 0)
    assert slept["seconds"] >= 0.2


@pytest.mark.parametrize(
    ("shell", "settings"),
    [
        ("bash", ""),
        ("bash", "HISTCONTROL=ignoreboth"),
        ("bash", "HISTCONTROL=ignorespace; set -u"),
        ("bash", "HISTCONTROL=ignoreboth; PROMPT_COMMAND='history -a; history -c; history -r'"),
        ("zsh", ""),
        ("zsh", "setopt hist_ignore_space hist_ignore_dups no_unset"),
    ],
)
def test_a_leading_space_keeps_a_command_out_and_a_repeat_is_recorded(person, shell, settings):
    with terminal(person, shell, settings) as enter:
        assert enter(" echo hidden") == "hidden\n"
        for line in ("make", " echo hidden", "make", "make", "true"):
            enter(line)
        assert texts(person, 4) == ["make", "make", "make", "true"]


def test_bash_still_drops_repeats_from_its_history(person):
    with terminal(person, "bash", "HISTCONTROL=ignoreboth") as enter:
        for line in ("true", "true", "false"):
            enter(line)
        assert enter(" history").split() == ["1", "true", "2", "false"]


def test_a_command_that_erases_its_earlier_copy_is_recorded(person):
    with terminal(person, "bash", "HISTCONTROL=erasedups") as enter:
        for line in ("true", "false", "true"):
            enter(line)
        assert texts(person, 3) == ["false", "true", "true"]


def test_an_earlier_terminals_last_command_is_not_recorded(person):
    person.write(".bash_history", "echo yesterday\n")
    with terminal(person, "bash", "HISTCONTROL=ignorespace") as enter:
        assert "yesterday" in enter(" history")
        enter("true")
        assert texts(person, 1) == ["true"]


@each_shell
def test_a_command_that_carries_a_memory_is_left_out(person, shell):
    with terminal(person, shell, "yantrik() { :; }") as enter:
        enter("yantrik remember 'the safe is behind the clock'")
        enter("yantrik status")
        assert texts(person, 1) == ["yantrik status"]


@pytest.mark.parametrize(
    ("shell", "where", "code"),
    [
        ("bash", "settings", "PROMPT_COMMAND='echo was $?'"),
        ("bash", "after", "PROMPT_COMMAND='echo was $?'"),
        ("bash", "after", 'PROMPT_COMMAND="echo was \\$?; $PROMPT_COMMAND"'),
        ("zsh", "settings", "precmd() { echo was $?; }"),
    ],
)
def test_the_persons_prompt_code_still_runs_and_sees_the_status(person, shell, where, code):
    with terminal(person, shell, **{where: code}) as enter:
        assert enter("(exit 4)") == "was 4\n"
        assert [event["status"] for event in recorded(person, 1)] == [4]


@each_shell
def test_the_last_argument_and_the_last_job_are_left_alone(person, shell):
    with terminal(person, shell) as enter:
        job = enter(" true & wait; echo $!").split()[-1]
        enter("true word")
        assert enter(" echo $_ $!; jobs") == f"word {job}\n"


@each_shell
def test_reading_the_start_file_again_records_nothing_twice(person, shell):
    with terminal(person, shell, "HISTCONTROL=ignoreboth") as enter:
        for line in (f" . ~/.{shell}rc", "false", "true"):
            assert enter(line) == ""
        assert texts(person, 2) == ["false", "true"]


def test_the_login_shells_file_is_made_and_zdotdir_is_followed(person):
    person.run("connect", "shell", SHELL="/bin/zsh", ZDOTDIR=str(person.home / "zsh"))
    assert set(snapshot(person.home)) == {"zsh", "zsh/.zshrc"}
    person.run("disconnect", "shell")
    assert snapshot(person.home) == {}


def test_lines_added_since_and_bytes_that_are_not_utf8_outlast_disconnect(person):
    path = person.write(".bashrc", b"# caf\xe9\n")
    person.run("connect", "shell")
    path.write_bytes(path.read_bytes() + b"alias g=git\n")
    person.run("disconnect", "shell")
    assert path.read_bytes() == b"# caf\xe9\nalias g=git\n"


def test_half_a_block_is_refused(person):
    person.write(".bashrc", text := "true\n# >>> yantrik connect shell >>>\nalias g=git\n")
    for command in ("connect", "disconnect"):
        assert ".bashrc, line 2: " in person.run(command, "shell", code=1)
    assert person.read(".bashrc") == text


def test_another_shell_is_refused(person):
    assert "Only bash and zsh" in person.run("connect", "shell", code=1, SHELL="/usr/bin/fish")
    assert (snapshot(person.home), person.minds()) == ({}, {})
