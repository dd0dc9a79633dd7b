"""A small installation with a file of each stored format, kept in data/stores.

When a format changes, keep the old archive and add one: python -m tests.faults.formats NAME
"""

import json
import os
import shutil
import signal
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from tests.support.machine import ALL_GRANTS, Machine, Memory
from tests.support.vault import vault_of
from yantrik.hooks import spool

ARCHIVES = Path(__file__).parents[1] / "data/stores"
STORING = ("grants", "memory", "vault", "brain", "shell")
WORDS = "words that guard no secret"

KEY, MOVED = "The spare key is under the flowerpot", "The spare key is in the shed"
PILLS, FORGOTTEN = "I take insulin for my diabetes", "The old lease ended in May"
AUDITS, IN_THE_LOG = ("Audit is on 12 March", "Audit is on 13 March"), "Tea is served at four"
ERROR, REMINDER = "error: no wren in the nest", "Renew the passport"


def put_keys(machine):
    """No key is in an archive, so these are the same each time."""
    machine.state.mkdir(parents=True, exist_ok=True)
    jobs = [f"erasures/{job.stem}.key" for job in machine.state.glob("erasures/*.job")]
    for name in ("tombstones.key", "witness.key", *jobs):
        (machine.state / name).write_bytes(bytes(range(32)))


def unpack(archive, machine):
    with tarfile.open(archive) as packed:
        packed.extractall(machine.home, filter="data")
    put_keys(machine)
    for waiting in machine.home.glob("state/spool/*"):  # a spool is named after its owner
        waiting.rename(waiting.with_stem(str(os.getuid())))
    return machine


def _fill(machine):
    memory = machine.memory
    machine.set_grants("companion", "recall_ordinary")
    coder = machine.mind("coder", *ALL_GRANTS)
    moved = memory.correct(id=memory.store(KEY, at="2025-03-04"), text=MOVED)["id"]
    (machine.config / "proof.json").write_text(json.dumps(memory.confirm(id=moved)["proof"]))
    memory.relate_entities(subject="key", predicate="is in", object="shed", memory_id=moved)
    for text in (PILLS, *AUDITS):
        memory.store(text)
    memory.forget_memory(id=memory.store(FORGOTTEN))
    memory.add_fix(error=ERROR, fix="touch wren", outcome="worked")
    coder.propose_resolution(id=memory.conflicts()["conflicts"][0]["id"], resolution="keep_b")
    coder.capture(events=[_command("make nest")])
    machine.brain.set_reminder(text=REMINDER, at="2099-01-01")
    machine.run("vault", "init", stdin=WORDS)
    vault_of(machine).store(name="example", value="nothing to hide")
    Memory(machine.home / "run/shell.sock").chat(text="Where is the spare key?")
    (
        machine.run("purge"),
        machine.run("backup"),
        machine.run("export", machine.config / "export.jsonl"),
    )
    memory.store(IN_THE_LOG)
    machine.halt("memory", signal.SIGKILL)
    spool.leave(
        str(machine.home / "state/spool"),
        machine.token("coder", *ALL_GRANTS),
        [_command("make egg")],
    )


def _command(text):
    return {"key": text, "kind": "command", "text": text, "at": time.time(), "project": "/nest"}


def _pack(name):
    def anonymous(member):
        member.uid = member.gid = member.mtime = 0
        member.uname = member.gname = ""
        return None if member.name.endswith((".key", "lock")) else member

    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch, "home"))
        put_keys(machine)
        try:
            _fill(machine.launch(*STORING))
        finally:
            machine.stop()
        shutil.rmtree(machine.home / "run")
        with tarfile.open(ARCHIVES / f"{name}.tar.xz", "x:xz") as packed:
            for folder in ("config", "state"):
                packed.add(machine.home / folder, folder, filter=anonymous)


if __name__ == "__main__":
    _pack(sys.argv[1])
