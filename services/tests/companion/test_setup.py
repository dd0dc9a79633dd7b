"""`yantrik setup`, against a scripted endpoint."""

import json
import secrets
import tomllib

import pytest

from tests.support.machine import Memory, free_port
from tests.support.model import calls, fails, raw
from tests.support.vault import Terminal

PASSPHRASE = "correct horse battery"
FACT = "The spare key is under the blue flowerpot"


@pytest.fixture
def companion(start):
    return start("vault", "brain", model=False)


def settings_file(companion):
    return companion.machine.config / "yantrik.toml"


def saved(companion):
    return tomllib.loads(settings_file(companion).read_text())["llm"]


def test_it_tests_the_model_and_keeps_the_rest_of_the_file(companion):
    machine, endpoint = companion.machine, companion.endpoint
    mine = "\ufeff# Mine.\r\n[LLM]\r\nModel = 'old' # why\r\ntools = true\r\n\r\n[vault]\r\n"
    settings_file(companion).write_text(mine)
    endpoint.script("Hello", calls(("read_clock", {})), "It is 10:47.")
    endpoint.script_json(*(json.dumps({"verdict": v}) for v in ("update", "distinct", "distinct")))
    result = machine.json("setup", "--url", f"127.0.0.1:{endpoint.port}")
    assert [result[name] for name in ("model", "tools", "judges")] == ["scripted", True, True]
    text = settings_file(companion).read_text()
    for kept in ("# Mine.", "Model = 'scripted' # why", "[vault]"):
        assert kept in text
    assert companion.say("Hello there", "Hi.")["text"] == "Hi."

    weak = machine.run("setup", "--check").stdout
    assert "did not call a tool" in weak
    assert "will not consolidate" in weak
    machine.run("setup", "--off")
    assert companion.say("Hello there")["model"] is None
    assert "No language model" in machine.run("setup", "--check", code=1).stderr


def test_nothing_is_saved_unless_the_model_answers(companion):
    machine, endpoint = companion.machine, companion.endpoint
    endpoint.models = ["small", "large"]
    url = ("--url", endpoint.url)
    endpoint.script(fails(404, "no such model"))
    for args, code, words in (
        ((), 2, "--url ollama"),
        (("--url", " "), 2, "--url ollama"),
        (("--url", "ftp://127.0.0.1"), 1, "not an http or https URL"),
        (("--url", f"127.0.0.1:{free_port()}"), 1, "127.0.0.1"),
        (url, 2, "It offers: large, small"),
        ((*url, "--model", "huge"), 1, "does not have that model"),
        ((*url, "--off"), 2, "no other options"),
    ):
        assert words in machine.run("setup", *args, code=code).stderr
    as_mind = {"YANTRIK_TOKEN": machine.token("coder", "act")}
    machine.run("setup", *url, "--model", "small", code=5, **as_mind)
    machine.run("setup", "--off", code=5, **as_mind)
    assert not settings_file(companion).exists()
    machine.run("setup", *url, "--model", "small")
    machine.run("setup", "--model", "large")
    assert saved(companion) == {"base_url": endpoint.url, "model": "large"}


def test_memories_go_to_another_machine_only_after_a_warning_and_a_yes(companion):
    machine, endpoint = companion.machine, companion.endpoint
    companion.memory.store(FACT)

    def reaches_it():
        companion.say("Where is the spare key?")
        return "flowerpot" in companion.prompt

    done = machine.run("setup", "--url", endpoint.remote_url)
    assert "is not this machine" in done.stderr
    assert "unencrypted" in done.stderr
    assert not reaches_it()
    assert "No forget reaches" in machine.run("setup", "--share").stderr
    assert reaches_it()
    asked = len(endpoint.requests)
    machine.run("setup", "--no-share")
    assert len(endpoint.requests) == asked  # so it works while the endpoint is down
    assert not reaches_it()


def test_a_model_that_ollama_passes_on_to_its_cloud_is_on_another_machine(companion):
    machine, endpoint = companion.machine, companion.endpoint
    companion.memory.store(FACT)
    relayed = {"name": "helper:latest", "remote_host": "https://ollama.com:443"}
    endpoint.tags = raw(json.dumps({"models": [{"name": "cloudy:8b"}, relayed]}).encode())

    def reaches_it():
        companion.say("Where is the spare key?")
        return "flowerpot" in companion.prompt

    for model in ("big:120b-cloud", "big:Cloud", "Helper", "library/helper:latest"):
        companion.configure(model=model)  # as it was saved before there was any such check
        assert not reaches_it()
        assert "kept from ollama.com" in companion.shell.consolidate(scheduled=True)["skipped"]
    endpoint.models = ["helper:latest"]
    done = machine.run("setup", "--url", endpoint.url)
    assert "ollama.com is not this machine" in done.stderr
    assert "Memories are kept from it" in done.stdout
    assert machine.json("setup", "--share")["local"] is False
    assert reaches_it()
    machine.run("setup", "--no-share")
    assert not reaches_it()

    assert "this machine" not in machine.run("setup", "--model", "cloudy:8b").stderr
    assert reaches_it()
    endpoint.tags = fails(500)
    assert not reaches_it()
    companion.configure(base_url=f"127.0.0.1:{free_port()}", share_with=["ollama.com"])
    machine.run("setup", "--no-share")
    assert saved(companion)["share_with"] == []


def test_what_is_marked_private_reaches_no_model_and_no_file(companion):
    said = "My bike is a green Brompton <private>bought from Quillfeather</private>"
    assert "<private> was left out" in str(companion.say(said)["notices"])
    companion.configure()
    companion.say(said)
    sent = json.dumps(companion.endpoint.requests)
    assert ("Brompton" in sent, "Quillfeather" in sent) == (True, False)
    assert companion.machine.files_holding("Brompton")
    assert companion.machine.files_holding("Quillfeather") == []
    assert "incognito" in companion.machine.run("chat", "-m", "<private>Hi", code=2).stderr


def test_the_key_is_in_the_vault_alone_and_is_fetched_once(companion):
    machine, endpoint = companion.machine, companion.endpoint
    vault = Memory(machine.home / "run/vault.sock")
    endpoint.key = key = secrets.token_hex(16)
    setup = ("setup", "--url", endpoint.url, "--key-stdin")
    assert "needs a key" in machine.run(*setup[:-1], code=5).stderr
    assert "refused the key" in machine.run(*setup, stdin="wrong-key\n", code=5).stderr
    assert "yantrik vault init" in machine.run(*setup, stdin=key, code=4).stderr
    assert not settings_file(companion).exists()

    vault.init(passphrase=PASSPHRASE)
    done = machine.run(*setup, stdin=f"{key}\r\n")
    [name] = saved(companion)["keys"].values()
    assert vault.get(name=name)["value"] == key
    vault.lock()
    assert companion.say(f"Is {key} a good name?", "No.")["text"] == "No."
    assert endpoint.headers[-1]["Authorization"] == f"Bearer {key}"
    assert key not in done.stdout + done.stderr + json.dumps(endpoint.requests)
    assert machine.files_holding(key) == []

    machine.halt("shell")
    machine.launch("shell")
    assert "yantrik vault unlock" in machine.run("chat", "-m", "Hello", code=5).stderr
    endpoint.script("Welcome back.")
    terminal = Terminal(machine, "yantrik").answer("Passphrase", f"{PASSPHRASE}\n")
    terminal.answer("you> ", "Hello\n").answer("Welcome back.", "/quit\n").finish()


def test_at_a_terminal_it_asks_for_all_that_it_needs(companion):
    endpoint = companion.endpoint
    endpoint.key, endpoint.models = secrets.token_hex(16), ["small", "large"]
    terminal = Terminal(companion.machine, "yantrik setup")
    for prompt, keys in (
        ("OpenAI-compatible address", endpoint.remote_url),
        ("Share memories with", "y"),
        ("Its key", endpoint.key),
        ("Which model?", "1"),
        ("New passphrase", PASSPHRASE),
        ("Repeat it", PASSPHRASE),
    ):
        terminal.answer(prompt, f"{keys}\n")
    assert endpoint.key not in terminal.finish()
    assert saved(companion)["model"] == "large"
    assert saved(companion)["share_with"] == [endpoint.remote_host]
    assert companion.say("Hello there", "Hi.")["text"] == "Hi."
