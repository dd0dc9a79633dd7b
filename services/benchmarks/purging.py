"""How long a purge takes, beside a plain copy of the same file."""

import os
import shutil
import subprocess
import sys

from benchmarks.report import Row
from benchmarks.service import Service, p50
from yantrik.host.files import sync

_ROUNDS = 3


def measure(ours: Service) -> list[Row]:
    store = ours.home / "state/memory/memory.duckdb"
    for backup in store.parent.glob("backups/*"):  # the daily one, made as the service started
        backup.unlink()

    def forget(number: int) -> None:
        stored = ours.client.act("remember", text=f"The locker zq{number} is upstairs", force=True)
        ours.client.act("forget_memory", id=stored["id"])

    def rewrite(number: int) -> None:
        forget(number)
        ours.client.act("erase")

    def purge(number: int) -> None:
        forget(number)
        env = os.environ | {"YANTRIK_HOME": str(ours.home)}
        command = [sys.executable, "-m", "yantrik.purger"]
        subprocess.run(command, env=env, check=True, capture_output=True)

    def copy(_: int) -> None:
        sync(shutil.copyfile(store, ours.home / "copy"))

    ms, floor = p50(rewrite, range(_ROUNDS)), p50(copy, range(_ROUNDS))
    whole = p50(purge, range(_ROUNDS))
    size = f"{ms / floor:.0f}× a synced copy of its {store.stat().st_size / 1e6:.0f} MB"
    return [
        Row("Rewriting and overwriting the store at 100k", ms / 1000, "s", at_most=3, beside=size),
        Row("A whole purge at 100k, with no backups", whole / 1000, "s", at_most=30),
    ]
