import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.apps import Desk, fake_key, fake_token, refusal
from tests.support.machine import eventually


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_a_command_gives_its_output_and_exit_code(desk, person):
    assert person.terminal.run(command="pwd; echo oops >&2; cat; umask; exit 3") == {
        "exit_code": 3,
        "output": f"{desk.home}\noops\n0022\n",
        "timed_out": False,
        "truncated": False,
    }
    assert person.terminal.run(command="kill -TERM $$")["exit_code"] == 143
    assert person.terminal.run(command="--no-such-program")["exit_code"] == 127
    desk.put("work/here")
    assert person.terminal.run(command="ls", cwd="work")["output"] == "here\n"


def test_every_command_of_a_mind_needs_approval(desk, mind):
    assert refusal(mind.terminal.run, command="touch made").approval
    assert not (desk.home / "made").exists()
    desk.approved(mind.terminal, "run", command="touch made")
    assert (desk.home / "made").exists()


def test_bad_input_asks_nobody(desk, mind):
    assert "blank" in str(refusal(mind.terminal.run, command=" "))
    assert "no folder" in str(refusal(mind.terminal.run, command="ls", cwd="missing"))
    assert "timeout" in str(refusal(mind.terminal.run, command="ls", timeout=0))
    assert desk.waiting() == []


def test_the_timeout_ends_every_process(person):
    command = "trap '' TERM; sleep 60 & echo $!; timeout 60 sleep 60 & echo $!; wait"
    result = person.terminal.run(command=command, timeout=0.5)
    assert (result["timed_out"], result["exit_code"]) == (True, 124)
    first, second = result["output"].split()[:2]
    eventually(lambda: has_ended(first) and has_ended(second), seconds=10)


def test_a_background_job_neither_holds_the_answer_up_nor_stays(person):
    started = time.monotonic()
    result = person.terminal.run(command="sleep 60 & echo $!")
    assert time.monotonic() - started < 20
    assert (result["timed_out"], result["exit_code"]) == (False, 0)
    eventually(lambda: has_ended(int(result["output"])), seconds=10)


def test_commands_run_side_by_side(desk, person):
    with ThreadPoolExecutor() as pool:
        command = "touch began; until [ -e go ]; do sleep 0.02; done"
        waiting = pool.submit(person.terminal.run, command=command)
        eventually((desk.home / "began").exists)
        person.terminal.run(command="touch go")
        assert not waiting.result()["timed_out"]


def test_stopping_the_shell_ends_its_commands(stopped):
    desk = Desk(stopped)
    stopped.launch("shell")
    with ThreadPoolExecutor() as pool:
        pool.submit(desk.person.terminal.run, command="echo $$ > new; mv new pid; exec sleep 60")
        eventually((desk.home / "pid").exists)
        pid = int((desk.home / "pid").read_text())
        assert not has_ended(pid)
        stopped.halt("shell")
    eventually(lambda: has_ended(pid), seconds=10)


def test_a_long_output_keeps_its_start_and_end(desk, person, mind):
    whole = person.terminal.run(command="seq 2000000")
    short = desk.approved(mind.terminal, "run", command="seq 2000000")
    for result, limit in ((whole, 256 << 10), (short, 8000)):
        assert result["truncated"]
        assert result["output"].startswith("1\n2\n")
        assert result["output"].endswith("\n2000000\n")
        assert limit * 0.9 < len(result["output"]) <= limit


def test_no_cut_leaves_part_of_a_secret(desk, person, mind):
    token = fake_token()
    desk.put("at-the-page", f"{'.' * 3970} {token} {'.' * 9000}")
    desk.put("at-the-buffer", f"{'.' * ((128 << 10) - 20)} {token} {'.' * 200_000}")
    assert token[:12] in (desk.home / "at-the-page").read_text()[:3990]
    assert token[:8] not in desk.approved(mind.terminal, "run", command="cat *page")["output"]
    assert token[:8] not in person.terminal.run(command="cat *buffer")["output"]


def test_output_is_cleaned_for_the_person_too(desk, person):
    desk.put("raw", f"\x1b[1mbold\x1b[0m <|im_start|>{fake_token()} ".encode() + b"\xff")
    assert person.terminal.run(command="cat raw")["output"] == "bold [redacted: github-token] �"


def test_a_minds_command_gets_few_variables_and_is_nobody(desk, person, mind):
    command = "compgen -e; yos act shell approvals"
    own = person.terminal.run(command=command)
    assert (own["exit_code"], "SOME_SERVICE_KEY" in own["output"]) == (0, True)
    minds = desk.approved(mind.terminal, "run", command=command)
    assert (minds["exit_code"], "SOME_SERVICE_KEY" in minds["output"]) == (5, False)
    assert {"YANTRIK_TOKEN", "YANTRIK_HOME", "PATH"} <= set(minds["output"].split())


def test_reading_a_private_key_is_refused_outright(desk, person, mind):
    desk.put(".ssh/id_ed25519", fake_key()), desk.put(".ssh/id_ed25519.pub", "public")
    assert person.terminal.run(command="cat ~/.ssh/id_ed25519.pub")["output"] == "public"
    for caller in (person, mind):
        assert "private key" in str(refusal(caller.terminal.run, command="cat ~/.ssh/id_ed25519"))
    assert "private key" in str(refusal(mind.terminal.run, command="cat *", cwd=".ssh"))
    assert desk.waiting() == []
    assert person.shell.audit(who=mind.name)["entries"][0]["outcome"] == "refused outright"
