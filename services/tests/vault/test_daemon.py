import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.machine import eventually
from tests.support.vault import PASSPHRASE, fresh, vault_of
from yantrik.policy.rights import FLAGS
from yantrik.surface.client import Client, RemoteError
from yantrik.vault import throttle
from yantrik.vault.app import VaultApp
from yantrik.vault.keeper import Keeper


def flag(machine):
    return machine.home / "run/vault/unlocked"


def described(machine, token=None):
    with Client(machine.home / "run/vault.sock", token=token) as client:
        return client.call("app.describe")


def test_it_starts_locked_even_after_a_kill_and_keeps_every_acknowledged_secret(own):
    vault, values = vault_of(own), {f"name {n}": fresh() for n in range(12)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: vault.store(name=name, value=values[name]), values))
    text = f"it is {values['name 0']}"
    assert vault.conceal(texts=[text]) == {"texts": ["it is [redacted: vault]"]}
    assert flag(own).exists()
    own.restart(signal.SIGKILL)
    assert not flag(own).exists()
    assert vault.conceal(texts=[text]) == {"texts": [text]}
    with pytest.raises(RemoteError, match="is locked"):
        vault.list_secrets()
    vault.unlock(passphrase=PASSPHRASE)
    assert {name: vault.get(name=name)["value"] for name in values} == values
    own.stop()
    assert not flag(own).exists()


def test_it_locks_when_idle_however_often_memory_and_status_ask(stopped):
    (stopped.config / "yantrik.toml").write_text("[vault]\nidle_minutes = 0.02\n")
    vault = vault_of(stopped.launch("vault"))
    vault.init(passphrase=PASSPHRASE)
    eventually(lambda: vault.conceal(texts=["a"]) and not described(stopped)["state"]["unlocked"])
    vault.unlock(passphrase=PASSPHRASE)
    eventually(lambda: not flag(stopped).exists())
    assert [e["outcome"] for e in vault.audit(who="service")["entries"]] == ["idle", "idle"]


def test_use_restarts_the_idle_time_and_sleep_counts_towards_it(tmp_path, monkeypatch):
    slept, real = [], time.clock_gettime
    monkeypatch.setattr(
        time,
        "clock_gettime",
        lambda clock: real(clock) + sum(slept) * (clock == time.CLOCK_BOOTTIME),
    )
    keeper = Keeper(tmp_path, tmp_path / "run", 900)
    keeper.create(PASSPHRASE)
    for _ in range(2):
        slept.append(600)
        keeper.lock_if_idle()
        keeper.use()
    slept.append(900)
    keeper.lock_if_idle()
    assert keeper.contents is None


def test_wrong_passphrases_bring_a_wait_that_holds_for_the_right_one_too(tmp_path, monkeypatch):
    clock = [0]
    monkeypatch.setattr(throttle, "since_boot", lambda: clock[0])
    keeper = Keeper(tmp_path, tmp_path / "run", 0)
    keeper.create(PASSPHRASE)
    for wait in ("", "", "", " Try again in 2 s.", " Try again in 4 s."):
        clock[0] += 2
        with pytest.raises(throttle.WrongPassphrase, match=f"^Wrong passphrase.{wait}$"):
            keeper.change_passphrase("a guess", "a new passphrase")
    with pytest.raises(throttle.Refusal, match="Too many"):
        keeper.unlock(PASSPHRASE)
    clock[0] += 4
    keeper.unlock(PASSPHRASE)
    with pytest.raises(throttle.WrongPassphrase, match=r"^Wrong passphrase.$"):
        keeper.unlock("a guess")


def test_a_mind_with_every_grant_gets_nothing(own):
    own.launch("grants")
    value, token = fresh(), own.token("claude", *FLAGS)
    vault_of(own).store(name="github", value=value)
    for action in VaultApp.actions:
        with pytest.raises(RemoteError, match=r"^GRANT: .*(for the person|'conceal')"):
            getattr(vault_of(own, token), action)(name="github")
    seen = described(own, token)
    assert (seen["state"], seen["actions"]) == ({}, [])
    command = "vault", "run", "github=A", "--", "printenv", "A"
    assert own.run(*command, code=5, YANTRIK_TOKEN=token).stdout == ""
    assert own.run(*command).stdout == f"{value}\n"
    assert "get" in [entry["action"] for entry in own.arbiter.audit(who="claude")["entries"]]


def test_no_file_error_or_state_holds_a_name_a_value_or_a_passphrase(own):
    vault, name, value, wrong = vault_of(own), fresh(), fresh(), fresh()
    secret_id = vault.store(name=name, value=value)["id"]
    vault.get(name=name)
    said = json.dumps(described(own))
    for action, args in (
        ("unlock", {"passphrase": wrong}),
        ("get", {"name": value}),
        ("store", {"name": f"a={value}", "value": value}),
        ("store", {"name": "a", "value": [value]}),
        ("store", {"name": "a", "value": f"{value}\ud800"}),
        ("passwd", {"old": PASSPHRASE, "new": f"{wrong}\t"}),
    ):
        with pytest.raises(RemoteError) as refused:
            getattr(vault, action)(**args)
        assert refused.value.code == -32602
        said += str(refused.value)
    assert own.files_holding(secret_id) == ["audit.log"]
    for secret in (name, value, wrong, PASSPHRASE):
        assert (own.files_holding(secret), secret in said) == ([], False)
    entries = vault.audit(id=name)["entries"]
    assert [(e["who"], e["action"], e["id"], e["outcome"]) for e in entries] == [
        ("person", "vault_get", name, "read"),
        ("person", "vault_store", name, "stored"),
    ]
    vault.lock()
    assert [e["id"] for e in vault.audit(id=secret_id)["entries"]] == [secret_id] * 2
    assert "wrong passphrase" in json.dumps(vault.audit())


def test_an_audit_log_that_cannot_be_written_fails_the_health_but_locks_nobody_out(own):
    vault_of(own).store(name="a", value="kept")
    (own.home / "state/vault/audit.log").unlink()
    assert vault_of(own).get(name="a")["value"] == "kept"
    assert "audit log cannot be written" in described(own)["state"]["health"]["summary"]


def test_a_full_vault_refuses_more_and_keeps_what_it_has(own):
    vault = vault_of(own)
    with pytest.raises(RemoteError, match="is full"):
        [vault.store(name=str(n), value="x" * 65536) for n in range(100)]
    held = len(vault.list_secrets()["secrets"])
    assert vault.unlock(passphrase=PASSPHRASE)["secrets"] == held > 0
