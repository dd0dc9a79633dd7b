"""A value of the vault that is written while the vault is locked reaches no agent."""

import json
import secrets

import pytest

from tests.support.hooks import Claude, repository
from tests.support.machine import Machine
from tests.support.vault import PASSPHRASE, vault_of
from yantrik.purge.hints import Hints
from yantrik.purge.vault_values import MARKER


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("locked") / "home")
    machine.launch("memory", "grants", "vault", "brain")
    vault_of(machine).init(passphrase=PASSPHRASE)
    yield machine
    machine.stop()


def shapeless(words):
    """A value that no rule takes for a secret. Another number of words matches no hint at it."""
    return " ".join(
        "".join(secrets.choice("bcdfglmnprst") + "a" for _ in "1234") for _ in range(words)
    )


def write_everywhere(machine, tool, place, value):
    memory = machine.memory
    memory.store(f"The {place} is painted in {value}")
    memory.store(f"The {place} has a manual", metadata={"shade": value})
    memory.relate_entities(subject=place, predicate="is painted in", object=value)
    memory.add_fix(error=f"{place} error: no paint", fix=f"mix {value}", outcome="worked")
    machine.run("remind", "in", "2", "hours", "to", "order", value)
    tool.report(f"paint {place} {value}")


def seen_by(machine, place):
    """How a plain mind sees each of the things that were written."""
    token = machine.token("claude", "recall_ordinary", "remember")  # it sees only its own activity
    commands = (
        ("recall", f"{place} painted"),
        ("recall", f"{place} manual"),
        ("triples",),
        ("fix", f"{place} error: no paint"),
        ("activity",),
    )
    seen = [machine.json(*command, YANTRIK_TOKEN=token) for command in commands]
    seen.append(machine.json("briefing", YANTRIK_TOKEN=token)["text"])
    return list(map(json.dumps, seen))


def test_after_a_lock_a_value_is_still_redacted(machine):
    value, control, vault = shapeless(3), shapeless(1), vault_of(machine)
    vault.unlock(passphrase=PASSPHRASE)
    vault.store(name="boat", value=value)
    vault.lock()
    written = machine.memory.remember(text=f"The boat is painted in {value.upper()} and {control}")
    assert written["redacted"] == ["vault"]
    assert "yantrik vault store" in written["reason"]
    assert machine.memory.found("boat")[0] == f"The boat is painted in {MARKER} and {control}"
    assert machine.files_holding(value.upper()) == []
    assert machine.files_holding(control)
    vault.unlock(passphrase=PASSPHRASE)
    vault.delete(name="boat")


def test_after_a_restart_it_is_held_until_the_unlock_settles_it(machine, tmp_path):
    value, control, vault, memory = shapeless(2), "teal", vault_of(machine), machine.memory
    vault.unlock(passphrase=PASSPHRASE)
    vault.store(name="shed", value=value)
    machine.restart()
    tool = Claude(machine, repository(tmp_path / "work"))
    write_everywhere(machine, tool, "shed", value)
    tool.report(f"paint -c{value}")
    assert [value in seen for seen in seen_by(machine, "shed")] == [False] * 6

    hints = Hints.model_validate_json((machine.state / "vault.hints").read_bytes())
    guesses = (shapeless(2) for _ in range(100_000))
    alike = next(guess for guess in guesses if hints.match(guess) and guess != value)
    innocent, chosen = (memory.store(f"The {place} is {alike}") for place in ("barn", "hut"))
    memory.set_sensitivity(id=chosen, sensitivity="private")
    assert memory.get_memory(id=innocent)["sensitivity"] == "private"
    assert memory.remember(text=f"The barn is {alike} too")["redacted"] == []

    assert vault.unlock(passphrase=PASSPHRASE)["memory"]["redacted"] >= 6
    after = seen_by(machine, "shed")
    assert [(value in seen, MARKER in seen) for seen in after[:5]] == [(False, True)] * 5
    assert [memory.get_memory(id=i)["sensitivity"] for i in (innocent, chosen)] == [
        "ordinary",
        "private",
    ]

    vault.delete(name="shed")
    machine.restart()
    write_everywhere(machine, tool, "loft", f"{control} {value}")
    assert [value in seen for seen in seen_by(machine, "loft")] == [True] * 6
    assert memory.get_memory(id=innocent)["sensitivity"] == "ordinary"


def test_a_vault_that_has_left_no_hints_holds_what_looks_generated(machine):
    (machine.state / "vault.hints").unlink()
    machine.restart()
    shades = ("Qx7Lp2Zk9Vb4Nw8Rt3Hj", "teal")
    ids = [machine.memory.store(f"The fence is painted in {shade}") for shade in shades]
    assert [machine.memory.get_memory(id=i)["sensitivity"] for i in ids] == ["private", "ordinary"]
    vault_of(machine).unlock(passphrase=PASSPHRASE)
    assert machine.memory.get_memory(id=ids[0])["sensitivity"] == "ordinary"
