"""The memory's part of a purge: rewrite its files, and say what still holds a text."""

import json
import re
from dataclasses import dataclass

from yantrik.contracts.common import Stay
from yantrik.errors import YantrikError
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.activity.spools import Spools
from yantrik.memory.forget import preview
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.forget.matcher import RepeatFinder
from yantrik.memory.forget.suspects import suspects
from yantrik.memory.model.user_text import texts_of
from yantrik.memory.purge.backups import BackupPurge, Report, check_room
from yantrik.memory.storage.activity_log import ActivityLog, entry_of
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.memory.storage.store import schema, swap
from yantrik.purge.jobs import Job, JobEntry
from yantrik.purge.needles import Needles
from yantrik.purge.queue import JobQueue
from yantrik.surface.callers import PERSON

_ID = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class MemoryPurge:
    gate: Gate
    jobs: JobQueue
    tombstones: Tombstones
    forgetter: Forgetter
    spools: Spools
    backups: BackupPurge
    activity: ActivityLog
    files: PersonFiles

    def preview(self) -> Report:
        """Return what `run` would do to the live store, and the files that it would go through."""
        with self.gate.maintenance():
            jobs = self.jobs.pending()
            files = [self.gate.path, *self.backups.folder.existing()] if jobs else []
            return Report(jobs, _entries_of(jobs), files)

    def run(self, call: Call) -> Report:
        report = Report()
        with self.gate.maintenance():
            self.jobs.purger_came()
            obstacle = self.spools.catch_up()  # it screens and overwrites the spools
            self.forgetter.finish_interrupted(call)
            if self.jobs.pending():
                self.backups.folder.clear_leftovers()
                check_room([self.gate.path, *self.backups.folder.existing()])
                report = self._rewrite_live(call)
                finder = self._finder_for(report.purged)
                report.stays += self._stays(finder)
                self.backups.rewrite_all(report, finder)
            if obstacle and report.jobs:
                raise YantrikError(
                    f"The purge is not complete: hooks' events wait in {self.spools.folder}, and "
                    f"may repeat what was forgotten. {obstacle} Then run: yantrik purge"
                )
            self.jobs.rewritten = {job.id for job in report.jobs}
        return report

    def still_held(self, call: Call, texts: list[str], purged_jobs: list[str]) -> set[str]:
        """Return the texts that a live record, a backup's own record or a later job still holds."""
        needles, held = Needles(texts), set[str]()
        with self.gate.write(call) as editor:
            view = editor.unfiltered()
            for item in view.holding(needles.in_text):
                held.update(*map(needles.in_text, texts_of(item)))
            for job in self.jobs.pending():
                if job.id not in purged_jobs:
                    held.update(*map(needles.in_text, job.read().texts))
            writers = {vars(link).get("writer", "") for link in view.links.all()}
            writers.update(view.tally("writer"))
            effects = (decision.effects for decision in view.links.decisions)
            held.update(*map(needles.in_text, (*writers, *effects, schema.CREATE)))
            held.update(text for text in texts if _ID.fullmatch(text) and view.records([text]))
        events = (
            (json.dumps(entry_of(event)), *texts_of(event)) for event in self.activity.stored()
        )
        held |= needles.in_text("\0".join(text for spellings in events for text in spellings))
        return held | self.backups.still_held(Needles(set(texts) - held))

    def still_said(self, texts: list[str]) -> list[bool]:
        """Return for each text whether it repeats what the pending jobs have forgotten."""
        with self.gate.maintenance():
            finder = self._finder_for(_entries_of(self.jobs.pending()))
        return [bool(finder.in_document(text)) for text in texts]

    def _rewrite_live(self, call: Call) -> Report:
        with self.gate.write(call) as editor:
            jobs = self.jobs.seal()
            self.jobs.purger_came()
            editor.rewrite_store()
        swap.shred_retired(self.gate.path.parent)
        return Report(jobs, _entries_of(jobs), [self.gate.path])

    def _finder_for(self, purged: JobEntry) -> RepeatFinder:
        """Return a finder for the texts that are still forgotten, and the person's topics."""
        own = (tombstone.id for tombstone in self.tombstones.all() if not tombstone.only_from)
        topics = [purged.topics[name] for name in own if name in purged.topics]
        said = [text for text in purged.said if self.tombstones.covering(text, PERSON.name)]
        return RepeatFinder(said, topics, rewordings=False)

    def _stays(self, finder: RepeatFinder) -> list[Stay]:
        """Return what in the live store or in MACHINE.md still holds a forgotten text."""
        if not (finder.texts or finder.topics):
            return []
        with self.gate.read_unfiltered() as view:
            links = [*view.links.triples, *view.proposals(), *view.links.fixes]
            candidates = [*suspects(view, view.mask, finder), *links]
        found = ((item, finder.in_record(item)) for item in (*candidates, *self.activity.stored()))
        stays = [preview.stay(item, preview.reason(kinds)) for item, kinds in found if kinds]
        return stays + preview.in_machine_notes(self.files, finder)


def _entries_of(jobs: list[Job]) -> JobEntry:
    entry = JobEntry()
    for job in jobs:
        entry.absorb(job.read())
    return entry
