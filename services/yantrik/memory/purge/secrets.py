"""Redacting secrets that are already stored, and queueing the purge of their bytes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.forget import job_entries
from yantrik.memory.model.records import Activity, Record
from yantrik.memory.model.user_text import map_texts, texts_of
from yantrik.memory.purge.findings import Findings
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.backup_folder import BackupFolder
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.working_memory import Gaps, WorkingMemory
from yantrik.models.runtime import Embedder
from yantrik.purge.jobs import JobEntry
from yantrik.purge.needles import Needles
from yantrik.purge.queue import JobQueue
from yantrik.purge.vault_values import VaultValues


@dataclass(frozen=True)
class SecretRedactor:
    gate: Gate
    jobs: JobQueue
    activity: ActivityLog
    working: WorkingMemory
    gaps: Gaps
    backups: BackupFolder
    embedder: Embedder

    def redact_values(self, call: Call, values: list[str]) -> tuple[int, bool]:
        """Return how many live records held one of the values, and whether a purge must follow."""
        known = VaultValues(values)
        for recent in (self.working, self.gaps):
            recent.remove_where(lambda item: known.redact(item.text) != item.text)
        if not known:
            return 0, False
        # A job is given only values that were found, and so are on the disk already.
        with self.gate.write(call) as editor:
            holders = editor.unfiltered().holding(known.values_in)
            texts = (text for item in holders for text in texts_of(item))
            found = {value for text in texts for value in known.values_in(text)}
            count = self.redact_records(
                editor, holders, lambda r: map_texts(r, known.redact), sorted(found)
            )
        logged = (text for event in self.activity.stored() for text in texts_of(event))
        if in_activity := sorted(known.values_in("\0".join(logged))):
            count += self.redact_activity(call, lambda e: map_texts(e, known.redact), in_activity)
        # In a backup, or in a row that was deleted.
        if in_bytes := self._in_files(known).difference(found if count else ()):
            self.jobs.add(JobEntry(secrets=sorted(in_bytes)))
        return count, bool(count or in_bytes)

    def redact_records(
        self,
        editor: Editor,
        items: list[Record],
        redact: Callable[[Record], Record],
        secrets: Sequence[str] = (),
    ) -> int:
        """Return how many records changed. The purge also looks for `secrets` in the backups."""
        found = Findings()
        found.add_redactions(items, list(map(redact, items)))
        if found:
            change = found.change(self.embedder)
            self.jobs.add(replace(found.entry(), secrets=list(secrets)))
            editor.commit_unaudited(change)
            editor.record(*((old.id, "redacted") for old, _ in found.redacted))
        return len(found.redacted)

    def redact_activity(
        self, call: Call, redact: Callable[[Activity], Activity], secrets: Sequence[str] = ()
    ) -> int:
        """As `redact_records`, for all captured events. The slow first look holds no lock."""
        suspects = [event.id for event in self.activity.stored() if redact(event) is not event]
        with self.gate.write(call):
            if pairs := [(old, redact(old)) for old in map(self.activity.get, suspects) if old]:
                texts = (text for old, new in pairs for text in {*texts_of(old)} - {*texts_of(new)})
                spellings = job_entries.json_spellings(texts)
                self.jobs.add(
                    JobEntry({"redacted": len(pairs)}, texts=spellings, secrets=list(secrets))
                )
                self.activity.change(new=[new for _, new in pairs])
        return len(pairs)

    def _in_files(self, known: VaultValues) -> set[str]:
        needles, found = Needles(known.spellings), set[str]()
        with self.gate.maintenance():
            for path in (swap.log_of(self.gate.path), *self.backups.existing()):
                with suppress(FileNotFoundError):  # the log comes and goes
                    found |= needles.in_file(path)
            found |= needles.in_stream(self.gate.raw_file)
        return {known.spellings[spelling] for spelling in found}
