"""Backup and restore. A system service cannot reach the person's files, so copies go by socket."""

import base64
import os
from pathlib import Path
from typing import Literal, cast

from pydantic import Field

from yantrik.contracts.common import Uploaded
from yantrik.contracts.memory.upkeep import (
    Backup,
    BackupList,
    BackupLogs,
    BackupPart,
    CheckedBackups,
    Restored,
)
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.disk import on_disk
from yantrik.memory.backup.backups import Backups
from yantrik.memory.backup.logs import Logs
from yantrik.memory.backup.restore import Restorer
from yantrik.memory.storage.backup_folder import BackupFolder, made_at
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.uploads import OUT_OF_ORDER, PART_BYTES, decoded
from yantrik.surface.wire import Refusal


class NewBackup(Zoned):
    scheduled: bool = Field(False, description="Count it among the daily backups")


class Download(Zoned):
    name: Label
    offset: int = Field(0, ge=0, le=1 << 50)


class Upload(Zoned):
    data: str = Field(description="Base64")
    offset: int = Field(0, ge=0)
    file: Literal["store", "logs"] = Field("store", description="`logs`: what backup_logs gave")


class RestoreRequest(Zoned):
    name: Label | None = Field(None, description="A backup's name, or latest. Default: the upload")
    with_logs: bool = Field(False, description="Also merge in the logs that were uploaded")


@action(Grade.STANDARD)
def backup(call: Call, args: NewBackup, gate: Gate, backups: Backups) -> Backup:
    """Copy the store into its backup folder, and delete the oldest backups of the same sort."""
    path = backups.make(call, "daily" if args.scheduled else "manual")
    gate.record(call, (path.stem, "backed up"))
    return _shown(call, path)


@action(Grade.SAFE)
def list_backups(call: Call, args: Zoned, gate: Gate, folder: BackupFolder) -> BackupList:
    """The backups that the service keeps, newest first."""
    with gate.maintenance():
        return {"backups": [_shown(call, path) for path in folder.existing()]}


@action(Grade.SAFE)
def check_backups(call: Call, args: Zoned, gate: Gate, backups: Backups) -> CheckedBackups:
    """Test the daily and manual backups, newest first, until one is undamaged."""
    with gate.maintenance():
        sound, damaged = backups.latest_sound()
        return {
            "sound": _shown(call, sound) if sound else None,
            "damaged": [p.stem for p in damaged],
        }


@action(Grade.SENSITIVE)
def backup_logs(call: Call, args: Zoned, gate: Gate, logs: Logs) -> BackupLogs:
    """For a backup file: the tombstones, the witness log and the log of classes, with keys."""
    gate.refuse_in_incognito()
    with on_disk("read the logs"), gate.write(call) as editor:
        return cast(BackupLogs, logs.save(editor).model_dump(mode="json"))


@action(Grade.SENSITIVE)
def download_backup(call: Call, args: Download, gate: Gate, backups: Backups) -> BackupPart:
    """A part of a backup file, in Base64. It is empty past the end. A purge changes `version`."""
    gate.refuse_in_incognito()
    with gate.maintenance(), on_disk("read the backup"), backups.find(args.name).open("rb") as file:
        file.seek(args.offset)
        version = str(os.fstat(file.fileno()).st_mtime_ns)
        return {"data": base64.b64encode(file.read(PART_BYTES)).decode(), "version": version}


@action(Grade.SENSITIVE)
def upload_backup(call: Call, args: Upload, gate: Gate, folder: BackupFolder) -> Uploaded:
    """Send a backup file for `restore`, in parts and in order."""
    gate.refuse_in_incognito()
    part, path = decoded(args.data), folder.uploads[args.file]
    with on_disk("take the upload"), path.open("ab" if args.offset else "wb") as file:
        if file.tell() != args.offset:
            raise Refusal(OUT_OF_ORDER)
        file.write(part)
        return {"received": file.tell()}


@action(Grade.DANGEROUS)
def restore(call: Call, args: RestoreRequest, gate: Gate, restorer: Restorer) -> Restored:
    """Replace the store with a backup, after backing it up. What was forgotten stays forgotten.

    `latest` passes over damaged backups, and names them in `skipped`.
    """
    gate.refuse_in_incognito()
    with on_disk("restore"):
        return restorer.restore(call, args.name, with_logs=args.with_logs)


def _shown(call: Call, path: Path) -> Backup:
    return Backup(
        name=path.stem, path=str(path), bytes=path.stat().st_size, at=call.iso(made_at(path))
    )
