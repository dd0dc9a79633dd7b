"""Handing a backup file's parts to the services. Each step can be run again."""

import base64
import io
import json
from collections.abc import Collection, Iterable
from pathlib import Path

from yantrik.archive import layout, own_files
from yantrik.archive.layout import Archive
from yantrik.cli import minds
from yantrik.cli.connection import LONG_WAIT, ask, connect, memory
from yantrik.errors import YantrikError
from yantrik.policy import editor, reader
from yantrik.policy.rights import AT_FIRST, COMPANION, NOTHING, Rights
from yantrik.surface.wire import Json

PARTS = ("memory", "files", "vault", "brain", "minds")  # in the order of restoring

_MEMBERS = {"vault": layout.VAULT, "brain": layout.BRAIN, "minds": layout.MINDS}


def restore(archive: Archive, only: Collection[str], *, replace: bool) -> Json:
    """Restore the parts. Each service checks its part first, so that a refusal changes nothing."""
    small = archive.small
    saved = {part: small[name] for part, name in _MEMBERS.items() if name in small and part in only}
    for part, content in saved.items():
        try:
            _restore_part(part, content, replace=replace, dry_run=True)
        except YantrikError as error:
            error.args = (f"{error}\nNothing was restored.",)
            raise
    result: Json = {}
    if "memory" in only:
        upload("memory", archive.store())
        upload("memory", layout.parts(io.BytesIO(small[layout.LOGS])), file="logs")
        result = memory("restore", LONG_WAIT, with_logs=True)
    try:
        if "files" in only:
            names = (name for name in own_files.NAMES if layout.CONFIG + name in small)
            result["files"] = {
                name: own_files.put_back(name, small[layout.CONFIG + name], replace=replace)
                for name in names
            }
        for part, content in saved.items():
            result[part] = _restore_part(part, content, replace=replace, dry_run=False)
    except (YantrikError, OSError) as error:
        previous = result.get("previous")
        undo = f" The earlier memories are in the backup {previous}." if previous else ""
        raise YantrikError(f"{error}\nThe restore is not complete. Run it again.{undo}") from error
    return result


def upload(service: str, chunks: Iterable[bytes], **args: str) -> int:
    """Upload the chunks, and return how many bytes the service received."""
    offset = 0
    with connect(service) as client:
        for chunk in chunks:
            data = base64.b64encode(chunk).decode()
            offset = client.act("upload_backup", data=data, offset=offset, **args)["received"]
    return offset


def _restore_part(part: str, content: bytes, *, replace: bool, dry_run: bool) -> Json:
    if part == "vault":
        data = base64.b64encode(content).decode()
        return ask("vault", "restore", data=data, replace=replace, dry_run=dry_run)
    if part == "brain":
        upload("brain", layout.parts(io.BytesIO(content)))
        return ask("brain", "restore", dry_run=dry_run)
    saved, shown = json.loads(content), ask("grants", "show_grants")
    if Path(shown["file"]).exists():
        shown = minds.sound_grants()
    args = {"minds": saved["minds"], "revoked": saved["revoked"], "dry_run": dry_run}
    outcomes = ask("grants", "restore", **args)["minds"]
    if not dry_run:
        _add_entries(shown, saved["approved"], outcomes)
    waiting = [mind["name"] for mind in ask("grants", "show_grants")["minds"] if mind["waiting"]]
    return {"outcomes": outcomes, "waiting": waiting}


def _add_entries(shown: Json, approved: Json, outcomes: Json) -> None:
    """Write what the backup had approved into the grants file, where it waits for approval.

    An entry that is already there stays, except the companion's while it is still the default.
    """
    path = Path(shown["file"])
    with editor.locked(path):
        text = reader.read_text(path) if path.exists() else ""
        if not text.strip():
            held = (mind for mind in shown["minds"] if mind["approved"]["grants"])
            text = editor.fresh_text({m["name"]: Rights.from_json(m["approved"]) for m in held})
        before, listed = text, reader.parse(text).minds
        names = [n for n, outcome in outcomes.items() if outcome == "restored" and n not in listed]
        if listed.get(COMPANION) == AT_FIRST[COMPANION]:
            names.append(COMPANION)
        for name in names:
            rights = Rights.from_json(approved[name]) if name in approved else NOTHING
            if rights != listed.get(name):
                text = editor.with_entry(text, name, None)
                text = editor.with_entry(text, name, editor.entry_of(rights))
        if text != before or shown["damage"]:
            editor.save(path, text)
