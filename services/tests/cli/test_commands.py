import click
import pytest

from tests.support.machine import eventually
from tests.support.terminal import in_terminal
from yantrik.cli.connection import SERVICES
from yantrik.cli.main import cli

KEY = "The spare key is under the blue flowerpot"


def test_what_is_remembered_is_found_by_meaning_after_a_restart(machine):
    machine.run("remember", KEY)
    machine.run("remember", "-", stdin="The boiler is serviced every May\n")
    machine.restart()
    answer = machine.run("ask", "where did I hide the extra key?").stdout
    assert answer.startswith(f"◆ {KEY}\n")
    assert "confident (" in answer


def test_ask_warns_when_memory_has_no_answer_and_obeys_its_threshold(machine):
    for text in (KEY, "The boiler is serviced every May", "Ilse keeps bees", "The van is red"):
        machine.memory.store(text)
    question = "what is the name of my dentist?"
    assert machine.run("ask", question).stdout.startswith("No confident answer")
    assert len(machine.json("ask", question)["hits"]) == 3
    lenient = machine.json("ask", question, "--threshold", "0", "--top-k", "1")
    assert (lenient["confident"], len(lenient["hits"])) == (True, 1)


def test_a_memory_can_be_listed_shown_corrected_and_forgotten_by_its_short_id(machine):
    short_id = machine.json("remember", KEY, "--kind", "Note")["id"][:8]
    assert short_id in machine.run("list").stdout
    assert "note (semantic, importance 0.5)" in machine.run("show", short_id).stdout
    machine.run("correct", short_id, "The spare key is with Lena")
    assert machine.run("history", short_id).stdout.count("true from") == 2
    assert "not signed" in machine.run("why", short_id).stdout
    assert machine.run("forget", short_id).stdout.startswith("Forgot 2 memories and revisions.")
    assert "No memories" in machine.run("list").stderr


def test_exit_codes_tell_failures_apart(machine):
    assert "--force" in machine.run("remember", '{"jsonrpc": "2.0", "id": 1}', code=1).stdout
    assert "Try 'recall'" in machine.run("recal", code=2).stderr
    assert "'kind'" in machine.run("remember", KEY, "--kind", "rumour", code=2).stderr
    assert "No memory has that id" in machine.run("show", "abcd1234", code=4).stderr
    assert "GRANT:" in machine.run("list", code=5, YANTRIK_TOKEN="unknown").stderr
    machine.stop()
    assert "yantrik up --detach" in machine.run("recall", "key", code=3).stderr
    assert machine.json("status", code=3)["ok"] is False


def test_colour_is_for_terminals_without_no_color(machine):
    machine.memory.store(KEY)
    for command in (["recall", "key"], ["audit"]):
        assert "\x1b[" in in_terminal(machine, *command, TERM="xterm")
        assert "\x1b[" not in in_terminal(machine, *command, TERM="xterm", NO_COLOR="1")
        assert "\x1b[" not in machine.run(*command).stdout


def test_text_that_looks_like_markup_is_shown_as_it_is(machine):
    text = "The tag [bold red]x[/] and :smile: are literal"
    assert text in machine.run("show", machine.memory.store(text)).stdout
    assert text in machine.run("list").stdout


def test_review_asks_about_each_conflict_in_a_terminal(machine):
    machine.memory.store("Audit is on 12 March")
    machine.memory.store("Audit is on 13 March")
    eventually(lambda: machine.memory.conflicts()["conflicts"])
    assert "1 conflict to settle" in machine.launch(*SERVICES[1:]).run("status").stdout
    assert "Replaced both" in in_terminal(machine, "review", typed="r\nAudit is on 14 March\n")
    assert machine.memory.found("audit") == ["Audit is on 14 March"]


def test_recall_imports_nothing_slow(machine):
    machine.memory.store(KEY)
    log = machine.run("recall", "key", PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "pydantic", "numpy", "duckdb", "cryptography", "asyncio"}


def commands(group):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


@pytest.mark.parametrize("command", list(commands(cli)), ids=lambda command: command.name)
def test_every_command_has_help_and_takes_json_unless_its_output_is_anothers(command):
    assert command.help
    flags = [flag for param in command.params for flag in param.opts]
    assert "--json" in flags or command.hidden or command.name in ("mcp", "run")


def test_yos_lists_describes_and_acts_with_declared_types(machine):
    def yos(*args, **options):
        return machine.run(*args, program="yos", **options)

    assert "memory  yes" in yos("ls").stdout
    assert "remember (standard)" in yos("describe", "memory").stdout
    yos("act", "memory", "remember", "text=2024", "force=yes", "importance=1")
    found = machine.json("act", "memory", "recall", "query=2024", "top_k=1", program="yos")
    assert found["hits"][0]["text"] == "2024"
    assert "takes a JSON integer" in yos("act", "memory", "recall", "top_k=few", code=2).stderr
    assert "There are: memory" in yos("describe", "../memory", code=2).stderr


def test_doctor_names_the_fix_for_each_fault(whole):
    machine = whole
    assert machine.json("doctor")["ok"]
    machine.stop()
    (machine.config / "yantrik.toml").write_text('[memory]\nembedder = "owner/absent"')
    report = machine.run("doctor", code=1).stdout
    assert "yantrik models add owner/absent" in report
    assert "yantrik up --detach" in report
    (machine.config / "yantrik.toml").write_text("[memory]\nembeder = 1")
    assert "Did you mean 'embedder'" in machine.run("doctor", code=1).stdout
    assert "Did you mean 'embedder'" in machine.run(program="yantrik-memory", code=78).stderr
