"""A state folder in format 4, with a memory superseded in each way. The released code made it.

To make it again, unpack commit 457a9a8 into OLD, and from the top of this repository run:
PYTHONPATH=OLD/services python services/tests/faults/pasts.py
"""

import base64
import json
import re
import signal
import tarfile
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from tests.faults.formats import put_keys
from tests.support.machine import Machine, eventually

ARCHIVE = Path(__file__).parents[1] / "data/migration/format-4.tar.xz"

# In each group the last text is the one that stays current.
CORRECTED = "The key is under the mat", "The key is in the shed", "The key is with Ilse"
LATE = "My bicycle was a green tourer", "My bicycle is a red folder"
KEPT_A = "Audit is on 13 March", "Audit is on 12 March"
KEPT_B = "The meeting room is on floor 2", "The meeting room is on floor 5"
REWRITTEN = "The wiki runs on port 8080", "The wiki runs on port 9090", "The wiki has moved to 7070"
REWIRED = "The concert is in the town hall", "The concert was put off until autumn"
UPDATED = "I work at Brightmoor", "I now work at Calloway"
MERGED = "My dog is called Biscuit", "My dog is a beagle", "Biscuit, my dog, is a beagle"
MERGE_CORRECTED = (
    "My boat is called Petrel",
    "My boat is a wooden sloop",
    "Petrel, my boat, is a wooden sloop",
    "Petrel, my boat, is a wooden ketch",
)
HALF_MERGE = "My piano stands in the hall", "The hall has my piano, an old upright"
UNDONE = "My desk is made of oak", "My desk faces the window"
IN_THE_LOG = "Choir practice is on Monday", "Choir practice is on Thursday"

MARKER = "zq4417marker"  # in a forgotten memory that is not yet purged, and that the backup holds

# Each superseded text, with its successor and the reason.
BACKED_UP = {
    CORRECTED[0]: (CORRECTED[1], "correction"),
    CORRECTED[1]: (CORRECTED[2], "correction"),
    LATE[0]: (LATE[1], "correction"),
    KEPT_A[0]: (KEPT_A[1], "conflict"),
    KEPT_B[0]: (KEPT_B[1], "conflict"),
    REWRITTEN[0]: (REWRITTEN[2], "correction"),
    REWRITTEN[1]: (REWRITTEN[2], "correction"),
    # It lost to a memory that was corrected, and then forgotten.
    REWIRED[0]: (REWIRED[1], "consolidation"),
    UPDATED[0]: (UPDATED[1], "consolidation"),
    MERGED[0]: (MERGED[2], "merge"),
    MERGED[1]: (MERGED[2], "merge"),
    MERGE_CORRECTED[0]: (MERGE_CORRECTED[2], "merge"),
    MERGE_CORRECTED[1]: (MERGE_CORRECTED[2], "merge"),
    MERGE_CORRECTED[2]: (MERGE_CORRECTED[3], "correction"),
    HALF_MERGE[0]: (HALF_MERGE[1], "merge"),
}
LIVE = BACKED_UP | {IN_THE_LOG[0]: (IN_THE_LOG[1], "conflict")}


def exported(memory):
    page = memory.export_records()
    records = page["records"]
    while page["next"]:
        page = memory.export_records(after=page["next"])
        records += page["records"]
    return records


def settle(memory, older, newer, resolution, **text):
    a, b = memory.store(older), memory.store(newer)
    [conflict] = eventually(lambda: memory.conflicts()["conflicts"])
    memory.resolve_conflict(id=conflict["id"], resolution=resolution, **text)
    return a, b


def consolidate(memory, older, newer, text=None):
    sides = {"a": memory.store(older), "b": memory.store(newer)}
    step = memory.consolidate_pair(**sides, verdict="merge" if text else "update", text=text)
    assert step["outcome"] == "applied", step
    return step


def _fill(memory):
    revision = memory.store(CORRECTED[0])
    for text in CORRECTED[1:]:
        revision = memory.correct(id=revision, text=text)["id"]
    memory.store(LATE[0], at="2020-01-01", supersedes=memory.store(LATE[1], at="2025-01-01"))

    settle(memory, *KEPT_A[::-1], "keep_a")
    settle(memory, *KEPT_B, "keep_b")
    settle(memory, *REWRITTEN[:2], "rewrite", text=REWRITTEN[2])

    [winner] = consolidate(memory, REWIRED[0], "The concert has moved to Harrogate")["kept"]
    later = memory.correct(id=winner, text=REWIRED[1])["id"]
    memory.forget_topic(topic="Harrogate", closeness=1, keep=[later], confirm=True)
    consolidate(memory, *UPDATED)
    consolidate(memory, *MERGED)
    [merge] = consolidate(memory, *MERGE_CORRECTED[:3])["kept"]
    memory.correct(id=merge, text=MERGE_CORRECTED[3])
    step = consolidate(memory, HALF_MERGE[0], "My piano was built in 1911", HALF_MERGE[1])
    memory.confirm(id=step["kept"][0])
    memory.forget_memory(id=step["b"])
    memory.undo_consolidation(id=consolidate(memory, *UNDONE, "My oak desk is by the window")["id"])
    memory.end_erasure(jobs=memory.erase()["jobs"])


def _make(machine):
    memory = machine.start().memory
    _fill(memory)
    planted = memory.store(f"The locker {MARKER} is by the stairs")
    memory.backup()
    machine.restart()  # which moves all that into the file
    memory.forget_memory(id=planted)
    settle(memory, *IN_THE_LOG, "keep_b")
    lines = "".join(f"{json.dumps(record)}\n" for record in exported(memory))
    (machine.config / "export.jsonl").write_text(lines)


def _reseal(job):
    """Put a purge job under the key that `unpack` gives it, since no key is in an archive."""
    theirs, ours = AESGCM(job.with_suffix(".key").read_bytes()), AESGCM(bytes(range(32)))

    def resealed(found):
        sealed, name = base64.b64decode(found[0]), job.stem.encode()
        nonce, body = sealed[:12], sealed[12:]
        return base64.b64encode(
            nonce + ours.encrypt(nonce, theirs.decrypt(nonce, body, name), name)
        )

    job.write_bytes(re.sub(rb"[\w+/=]{40,}", resealed, job.read_bytes()))


def _anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return None if member.name.endswith((".key", "lock")) else member


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        made = Machine(Path(scratch, "home"))
        put_keys(made)
        try:
            _make(made)
        finally:
            made.stop(signal.SIGKILL)
        _reseal(*made.state.glob("erasures/*.job"))
        with tarfile.open(ARCHIVE, "x:xz") as packed:
            for folder in ("config", "state"):
                packed.add(made.home / folder, folder, filter=_anonymous)
