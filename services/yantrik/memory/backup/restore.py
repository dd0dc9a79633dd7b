"""Replacing the store with a backup. What was forgotten stays forgotten, and no class falls."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from yantrik.contracts.memory.upkeep import Restored
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.backup.backups import Backups
from yantrik.memory.backup.logs import Logs, SavedLogs
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.model.records import Passage
from yantrik.memory.purge.findings import Screen, examine
from yantrik.memory.storage.damage import Damage
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.errors import NewerFormat, StoreError
from yantrik.memory.upgrade.rules import Upgrader
from yantrik.models.runtime import Embedder
from yantrik.purge.jobs import JobEntry
from yantrik.purge.shred import shred
from yantrik.surface.wire import Refusal


@dataclass(frozen=True)
class Restorer:
    gate: Gate
    backups: Backups
    logs: Logs
    forgetter: Forgetter
    upgrader: Upgrader
    vault: VaultRedactor
    embedder: Embedder
    damage: Damage

    def restore(self, call: Call, name: str | None, *, with_logs: bool) -> Restored:
        """Restore the backup with this name, or else the file that was uploaded."""
        uploads = self.backups.folder.uploads
        try:
            with self.gate.maintenance():
                source, skipped = self._source(name)
                if with_logs and not uploads["logs"].exists():
                    raise Refusal("Send the logs with upload_backup first.")
                logs = SavedLogs.parse(uploads["logs"].read_bytes()) if with_logs else None
                previous, left_out, replaced = self._replace(call, source, logs)
                swap.shred_retired(self.gate.path.parent)
        finally:
            for upload in uploads.values():
                shred(upload)
        self.gate.record(call, (source.stem, "restored"))
        if logs:
            self._forget_traces(call)
        return Restored(
            restored=source.stem,
            previous=previous.stem,
            left_out=left_out,
            replaced=replaced,
            skipped=[path.stem for path in skipped],
        )

    def _source(self, name: str | None) -> tuple[Path, list[Path]]:
        """Return the file to restore, and the damaged backups that were passed over."""
        if name is None:
            if not (upload := self.backups.folder.uploads["store"]).exists():
                raise Refusal("Give a backup's 'name', or send a file with upload_backup first.")
            return upload, []
        named = self.backups.find(name)
        sound, damaged = self.backups.latest_sound() if name == "latest" else (named, [])
        if sound is None:
            raise Refusal(
                "Every daily and manual backup here is damaged. Nothing was changed. "
                "If you keep one elsewhere: yantrik restore FILE"
            )
        return sound, damaged

    def _replace(self, call: Call, source: Path, logs: SavedLogs | None) -> tuple[Path, int, int]:
        """Swap in a screened copy of the source. The logs are merged only once it has opened.

        Return the backup of the old store, and how many memories were left out and replaced.
        """
        draft = self.backups.folder.restoring
        with self.gate.write(call) as editor:
            swap.discard(draft)
            try:
                shutil.copyfile(source, draft)
                with closing(incoming := self._open(draft)):
                    previous = self.backups.make(call, "before-restore")
                    if logs:
                        self.logs.merge(editor, logs)
                    left_out = self._screen(call, incoming)
                    self.upgrader.upgrade_backup(editor, incoming)
                with incoming.read_unfiltered(passages=False) as view:
                    replaced = len(editor.unfiltered(passages=False).ids() - view.ids())
                editor.replace_store(incoming)
            finally:
                swap.discard(draft)
            self.damage.settle()
        return previous, left_out, replaced

    def _open(self, path: Path) -> Gate:
        try:
            return self.gate.open_backup(path)
        except StoreError as error:
            is_newer = isinstance(error, NewerFormat)
            cause = "comes from a newer Yantrik" if is_newer else "is no whole backup"
            raise Refusal(
                f"That file {cause}. Nothing was changed. For others: yantrik backup --list"
            ) from error

    def _screen(self, call: Call, incoming: Gate) -> int:
        """Take out what was forgotten and the vault's values, and return how many memories went."""
        screen = Screen.of(self.gate, self.logs.tombstones, JobEntry())
        with incoming.write(call) as editor:
            view, redact = editor.unfiltered(), self.vault.records if self.vault.active else None
            found = examine(map(view.memory, view.rows().tolist()), view.links, screen, redact)
            if found:
                self.forgetter.jobs.add(found.entry())
                editor.commit_unaudited(found.change(self.embedder))
        return sum(not isinstance(memory, Passage) for memory in found.plan.memories)

    def _forget_traces(self, call: Call) -> None:
        """Remove the activity and working memory that the backup's tombstones cover."""
        matcher, activity = self.logs.tombstones.matcher, self.forgetter.activity
        found = [event.id for event in activity.stored() if matcher.covering_record(event)]
        with self.gate.write(call) as editor:
            self.forgetter.forget_activity(editor, list(filter(None, map(activity.get, found))))
        self.forgetter.working.remove_where(
            lambda item: bool(matcher.covering(item.text, item.writer))
        )
