"""`yantrik mind run`. The tests share one boot, and each has a project folder of its own."""

import json
import secrets
import shlex
from contextlib import contextmanager
from pathlib import Path

import pytest

import vm
from machine import Container
from machine.base import PERSON
from steps import (
    FACT,
    GRANTS_FILE,
    PROMPT,
    add_mind,
    at_a_terminal,
    guest_script,
    set_password,
    with_password,
)

PASSWORD = secrets.token_hex(8)


@pytest.fixture(scope="module")
def machine(image_root, worker_id):
    with Container(image_root, vm.BUILD / f"test-results/sandbox-{worker_id}") as booted:
        booted.wait_for_console(PROMPT)
        booted.yantrik("remember", FACT)
        set_password(booted, PASSWORD)
        add_mind(booted, PASSWORD, "coder", "recall_ordinary", "remember")
        add_mind(booted, PASSWORD, "scribe", "remember")
        yield booted


class Project:
    def __init__(self, machine, name):
        self.machine, self.folder = machine, str(Path("/home/yantrik", name))
        self.enter = f"cd {shlex.quote(self.folder)}"
        machine.succeed(f"mkdir {shlex.quote(self.folder)}", PERSON)

    def person(self, script):
        return self.machine.succeed(f"{self.enter}; {script}", PERSON)

    def root(self, script):
        return self.machine.succeed(f"{self.enter}; {script}")

    def line(self, script, mind="coder"):
        return f"yantrik mind run {mind} -- bash -ec {shlex.quote(script)}"

    def run(self, script, mind="coder"):
        command = with_password(PASSWORD, self.line(script, mind))
        return self.machine.run(f"{self.enter}; {command}", PERSON)

    def mind(self, script, mind="coder"):
        result = self.run(script, mind)
        assert result.status == 0, result.output
        return result.stdout.strip()

    @contextmanager
    def running(self, script, mind="coder"):
        """The mind runs the script and stays. Gives the pid of the person's command."""
        line = self.line(f"{script}; touch ready; sleep infinity", mind)
        pid = self.person(f"{with_password(PASSWORD, line)} >log 2>&1 & echo $!")
        self.person(
            f"until [ -e ready ]; do kill -0 {pid} || {{ cat log; exit 1; }}; sleep 0.1; done"
        )
        try:
            yield pid
        finally:
            self.person(f"kill -KILL {pid}")
            self.root('while [ -n "$(ls /var/lib/yantrik/minds/loans)" ]; do sleep 0.1; done')


@pytest.fixture
def project(machine):
    return Project(machine, f"project-{secrets.token_hex(4)}")


def test_a_mind_has_its_own_uid_and_home_from_run_to_run(project):
    uid = project.mind("id -u; echo kept >~/settings")
    assert int(uid) >= 60800
    assert project.mind("id -u; cat ~/settings") == f"{uid}\nkept"
    other = project.mind(f"id -u; test ! -e ~/settings; test ! -e ~/../{uid}", "scribe")
    assert other != uid


def test_it_uses_the_memory_within_its_grants_by_socket_and_by_network(project):
    recall = """curl -sS --json '{"query": "key"}' http://127.0.0.1:7438/v1/recall"""
    both = f'yantrik list || true; {recall} --oauth2-bearer "$YANTRIK_TOKEN"'
    assert project.mind(both).count(FACT) == 2
    assert FACT not in project.mind(both, "scribe")


def test_dropping_its_token_does_not_make_it_the_person(project):
    asked = project.mind("unset YANTRIK_TOKEN; yos act grants whoami --json", "scribe")
    assert (json.loads(asked)["name"], json.loads(asked)["is_person"]) == ("scribe", False)
    for command in ("yantrik list", "yantrik export", "yantrik grants show"):
        assert project.person(command)
        assert project.run(f"unset YANTRIK_TOKEN; {command}", "scribe").status == 5


def test_a_connected_agent_keeps_its_hooks_and_its_mcp_server(project):
    project.person("git init -q; mkdir -p src ~/.claude")
    project.person("""echo '{"model": "the-persons-own"}' >~/.claude/settings.json""")
    project.person(with_password(PASSWORD, "yantrik connect claude --no-sessions"))
    prompt, fact = "Decision: the heron build uses Meson", "This project uses unittest"
    agent = guest_script("connected_agent.py", prompt, fact)
    stored = json.loads(project.mind(f"cd src; {agent}", "claude").splitlines()[-1])
    memory = json.loads(project.person(f"yos act memory get_memory id={stored['id']} --json"))
    assert (memory["writer"], memory["project"]) == ("claude", project.folder)
    events = json.loads(project.person("yos act memory activity --json"))["events"]
    assert [event["writer"] for event in events if event["text"] == prompt] == ["claude"]

    # Neither the person's settings nor the saved token came along.
    saved = project.person("cat ~/.config/yantrik/tokens/claude")
    search = f"grep -RlsF -e the-persons-own -e {saved} ~/.claude ~/.config/yantrik || true"
    assert len(project.person(search).split()) >= 2
    assert project.mind(search, "claude") == ""
    assert project.mind("test ! -e ~/.claude; echo none") == "none"


def test_an_opt_out_above_the_project_holds_inside(machine, project):
    inner = Project(machine, f"{project.folder}/inner")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "two", "cwd": inner.folder}

    def is_recorded(prompt):
        said = shlex.quote(json.dumps(event | {"prompt": prompt}))
        inner.mind(f"echo {said} | YANTRIK_HOOK_MILLISECONDS=30000 yantrik-hook claude")
        return prompt in inner.person("yos act memory activity --json")

    assert is_recorded("Decision: the tern build uses Meson")
    project.person("touch .yantrik-off")
    assert not is_recorded("Decision: the skua build uses Meson")


def test_it_cannot_read_the_store_the_grants_or_the_home_folder_whatever_their_modes(project):
    store = project.root("ls /var/lib/yantrik/memory/*.duckdb")
    project.person("echo dear diary | tee ~/diary /tmp/diary /dev/shm/diary >own")
    private = [store, "/var/lib/yantrik/grants/minds.json", GRANTS_FILE, "/home/yantrik/diary"]
    private += ["/tmp/diary", "/dev/shm/diary"]
    project.root("chmod -R o+rX /home/yantrik /var/lib/yantrik/{memory,grants}")
    project.person("ln -s ~/diary link")
    files = " ".join([*private, "link", "own"])
    readable = f'for f in {files}; do if head -c 1 "$f" &>/dev/null; then echo "$f"; fi; done'
    assert (
        project.machine.succeed(f"{project.enter}; {readable}", "daemon").split() == files.split()
    )
    assert project.mind(readable) == "own"


def test_it_cannot_become_root_or_reach_systemd(project):
    for command in (f"echo {PASSWORD} | sudo -kS true", "systemctl start yantrik.target"):
        project.person(command)
        assert project.run(command).status == 1


def test_its_token_is_hidden_from_others_and_ends_with_the_run(machine, project):
    search = "grep -lasFf {} /proc/[0-9]*/{} || true".format
    other = Project(machine, f"other-{secrets.token_hex(4)}")
    with project.running('echo "$YANTRIK_TOKEN" >token; echo "$YANTRIK_TOKEN" >~/token'):
        token = project.person("cat token")
        assert FACT in project.person(f"YANTRIK_TOKEN={token} yantrik list")
        assert project.root(search("token", "environ"))
        assert project.root(search("token", "cmdline")) == ""
        public = project.root(
            "systemctl show 'mind-*'; cat /run/systemd/transient/*; journalctl -a"
        )
        assert "Description=Yantrik mind coder" in public
        assert token not in public

        # Given the token to look for, another mind finds it nowhere else and cannot use it.
        other.person(f"cp {project.folder}/token wanted")
        everywhere = "grep -rlasFf wanted /home /run /tmp /var /proc/[0-9]*/environ || true"
        assert other.mind(everywhere, "scribe") == f"{other.folder}/wanted"
        assert other.run("YANTRIK_TOKEN=$(cat wanted) yantrik list", "scribe").status == 5

    def is_refused():
        return machine.run(f"YANTRIK_TOKEN={token} yantrik list", PERSON).status == 5

    machine.wait_until(is_refused, "the run's token to end")


@pytest.mark.parametrize("folder", ["50%n: $HOME \\ é", """it's "x" """, "/tmp/a", "/tmp/it's"])
def test_a_project_may_have_any_name(machine, folder):
    project = Project(machine, folder)
    assert project.mind("echo made >file; pwd -P; echo .") == f"{project.folder}\n."
    assert project.person("cat file") == "made"


def test_a_sandbox_that_cannot_start_says_so_and_gives_the_project_back(project):
    broken = "/run/systemd/system/mind-.service.d"
    project.root(f"mkdir {broken}; printf '[Service]\\nBindPaths=/absent\\n' >{broken}/x.conf")
    project.root("systemctl daemon-reload")
    failed = project.run("true")
    project.root(f"rm -r {broken}; systemctl daemon-reload")
    assert "/absent" in project.person(failed.stderr.partition("See why with: ")[2])
    assert project.person("ls -ld .").split()[0] == "drwxr-xr-x"


def test_the_project_is_shared_during_the_run_and_is_the_persons_after_it(project):
    project.person("git init -q; echo one >old; echo key >.env; chmod 600 .env")
    commit = "git add old; git -c user.name=mind -c user.email=m@example.org commit -qm work"
    work = f"cat .env >>old; mkdir made; echo new >made/new; mktemp -p . secret.XXX; {commit}"
    with project.running(work):
        project.person("echo more >>made/new; touch made/mine")
        assert project.person("find . ! -user yantrik")
    assert project.person("find . ! -user yantrik -o ! -group yantrik") == ""
    assert project.person("cat old made/new secret.*").split() == ["one", "key", "new", "more"]
    assert project.person("git log --format=%s") == "work"
    modes = project.person("ls -ld .env made made/new old | cut -d ' ' -f 1")
    assert modes.split() == ["-rw-------", "drwxr-xr-x", "-rw-r--r--", "-rw-r--r--"]


def test_killing_the_command_stops_the_mind(project):
    processes = "ps -eo uid= | awk '$1 >= 60800 && $1 < 61184' | wc -l"
    with project.running("(setsid sleep infinity &)"):
        assert int(project.root(processes)) >= 2
    assert project.root(processes) == "0"


def test_pipes_arguments_and_the_exit_code_pass_through_and_stay_out_of_the_journal(project):
    script = 'tr a-z A-Z; echo "$1" >/dev/stderr; exit 7'
    command = f"{project.line(script)} sh '$HOME %h private words' 2>&1 | cat"
    done = project.machine.run(f"{project.enter}; printf '{PASSWORD}\\nhi\\n' | {command}", PERSON)
    assert (done.status, done.output) == (7, "HI\n$HOME %h private words\n")
    assert project.run("echo oops >&2").stderr == "oops\n"
    assert project.run("kill -TERM $$").status == 143
    journal = project.root("journalctl --sync; journalctl --all")
    assert "yantrik.privileged.confinement" in journal
    assert "private words" not in journal


def test_at_a_terminal_the_agent_gets_the_keys_and_ctrl_c(project):
    password = ("Password of yantrik:", f"{PASSWORD}\n")
    script = 'test -t 0 -a -t 1; read -p "Name? " n; trap "exit 9" INT; echo "Hi $n."; read'
    dialogue = password, ("Name? ", "you\n"), ("Hi you.", "\x03")
    typed = at_a_terminal(project.line(script), *dialogue)
    assert project.machine.run(f"{project.enter}; {typed}", PERSON).status == 9

    # With a terminal to ask at, none of a pipe is taken for the password.
    piped = at_a_terminal(f"echo piped | {project.line('tr a-z A-Z')}", password)
    assert "PIPED" in project.person(piped)
    scripted = with_password(PASSWORD, "yantrik mind run coder --password-stdin -- id -un")
    assert "yantrik-mind" in project.person(at_a_terminal(scripted))


@pytest.mark.parametrize(
    ("typed", "arguments", "said"),
    [
        ("wrong", "coder -- touch ran", "password"),
        (PASSWORD, "codr -- touch ran", "coder"),
        (PASSWORD, "coder -- no-such-agent", "no-such-agent is not in the sandbox"),
        (PASSWORD, "coder --project ~ -- touch ran", "whole home folder"),
        (PASSWORD, "coder --project ~/.config -- touch ran", ".config/yantrik"),
        (PASSWORD, "coder --project /var/lib/yantrik/models -- touch ran", "/var/lib/yantrik"),
    ],
    ids=["password", "mind", "command", "home", "config", "state"],
)
def test_a_mistake_is_named_and_nothing_runs(project, typed, arguments, said):
    command = with_password(typed, f"yantrik mind run {arguments}")
    refused = project.machine.run(f"{project.enter}; {command}", PERSON)
    assert refused.status != 0
    assert said in refused.stderr
    assert project.root("find /home /var/lib/yantrik -name ran") == ""
