"""Building the parts of the service, each from the parts that it needs. Nothing else wires them."""

from datetime import tzinfo
from functools import partial
from typing import Any, TypeVar

from yantrik.host.auditlog import AuditLog
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.reads import Reads
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.traffic import Traffic
from yantrik.memory.activity.hook_context import HookContext
from yantrik.memory.activity.recorder import Recorder
from yantrik.memory.activity.spools import Spools
from yantrik.memory.backup.backups import Backups
from yantrik.memory.backup.logs import Logs
from yantrik.memory.backup.restore import Restorer
from yantrik.memory.briefing.briefer import Briefer
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.conflicts.detector import Detector
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.forget.selection import Selector
from yantrik.memory.ingest.classifier import Classifier
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.overview.minds import Minds
from yantrik.memory.purge.backups import BackupPurge
from yantrik.memory.purge.credentials import StoredCredentials
from yantrik.memory.purge.live import MemoryPurge
from yantrik.memory.purge.secrets import SecretRedactor
from yantrik.memory.search.answers import Answerer
from yantrik.memory.search.choosing import Chooser
from yantrik.memory.search.reranker import Rerankers
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.sources.judging import PassageJudge
from yantrik.memory.sources.pauses import Pauses
from yantrik.memory.sources.refresh import Refresher
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.backup_folder import BackupFolder
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.damage import Damage
from yantrik.memory.storage.git_news import GitNews
from yantrik.memory.storage.incognito import Incognito
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.memory.storage.working_memory import Gaps, WorkingMemory
from yantrik.memory.talk.keeping import TalkKeeper
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.transfer.exporter import Exporter
from yantrik.memory.transfer.runs import Runs
from yantrik.memory.upgrade.rules import Upgrader
from yantrik.memory.watch.commitments import Commitments
from yantrik.memory.watch.screen import TextScreen
from yantrik.memory.watch.watcher import Watcher
from yantrik.models import fetch, library
from yantrik.models.judge import Judge
from yantrik.models.on_demand import Idle, OnDemand
from yantrik.models.runtime import Embedder, Reranker
from yantrik.purge.queue import JobQueue

Part = TypeVar("Part")


class Parts:
    """The parts by their types. Only app.py and background.py hold all of them."""

    def __init__(self) -> None:
        self._by_type: dict[type, Any] = {}

    def add(self, part: Part) -> Part:
        self._by_type[type(part)] = part
        return part

    def __getitem__(self, kind: type[Part]) -> Part:
        if kind not in self._by_type:
            raise TypeError(
                f"{kind.__name__} is no part of the service. Add it in {__name__}.build"
            )
        part: Part = self._by_type[kind]
        return part


def zone_of(settings: Settings, name: str = "") -> tzinfo:
    return find_zone(name or settings.timezone or local_zone_name())


def build(paths: Paths, settings: Settings) -> Parts:
    parts, folder, timeout = Parts(), paths.state / "memory", settings.surface.stall_seconds
    add = parts.add
    embedder, rerankers, idle = _models(paths, settings)
    reader = Reader(add(embedder), Judge())
    add(idle)

    # Storage, and the gate in front of it.
    files = add(PersonFiles(find_person(paths, settings)[1], sandboxed=paths.system))
    audit, tombstones = add(AuditLog(folder / "audit.log")), add(Tombstones(folder))
    witness, classes = add(WitnessLog(folder)), add(ClassLog(folder))
    damage, incognito = add(Damage(folder / "memory.duckdb")), add(Incognito(folder, paths.spool))
    gate = add(Gate(damage.open_repository(embedder.card), audit, incognito, witness))
    jobs, backup_folder = add(JobQueue(folder)), add(BackupFolder(folder))
    activity = add(ActivityLog(folder / "activity", settings.activity))
    working, gaps = add(WorkingMemory()), add(Gaps())
    add(Reads())

    # Writing and searching.
    vault, classifier = add(VaultRedactor(paths, timeout)), add(Classifier(reader, classes))
    pipeline = add(Pipeline(gate, vault, tombstones, files, working, classifier, audit))
    checker = add(ConflictChecker(gate, detector := add(Detector(reader))))
    searcher = add(Searcher(gate, reader, rerankers, checker))
    answerer = add(Answerer(searcher, Chooser(searcher, detector), gaps, vault))
    briefer = add(
        Briefer(gate, checker, answerer, files, paths, activity, add(GitNews()), tombstones)
    )

    # Hooks, the brain and the console.
    recorder = add(Recorder(pipeline, activity))
    spools = add(Spools(paths, recorder, partial(zone_of, settings)))
    add(HookContext(briefer, searcher, recorder))
    add(Watcher(gate, searcher, answerer, Commitments(gate, embedder), activity, gaps))
    add(TextScreen(tombstones, files, vault, classifier))
    add(Minds(paths, timeout))

    # Forgetting and purging.
    forgetter = add(Forgetter(gate, tombstones, jobs, activity, working, gaps))
    add(Selector(forgetter, embedder, files, damage))
    backup_purge = BackupPurge(gate, backup_folder, tombstones, jobs, embedder)
    add(MemoryPurge(gate, jobs, tombstones, forgetter, spools, backup_purge, activity, files))
    redactor = add(SecretRedactor(gate, jobs, activity, working, gaps, backup_folder, embedder))
    add(StoredCredentials(gate, classes, activity, redactor))

    # Sources.
    traffic = add(Traffic())
    pauses = Pauses(audit, incognito)
    refresher = add(Refresher(pipeline, forgetter, activity, pauses, traffic))
    add(TalkKeeper(pipeline, pauses))
    add(PassageJudge(pipeline, refresher, traffic))

    # Upgrades, backups and exports.
    upgrader = add(Upgrader(gate, classifier, checker, detector, activity, audit, folder / "rules"))
    backups = add(Backups(gate, backup_folder, settings.memory.backups_kept))
    logs = add(Logs(tombstones, witness, classes))
    add(Restorer(gate, backups, logs, forgetter, upgrader, vault, embedder, damage))
    add(Runs(folder))
    add(Exporter(gate, classes))
    return parts


def _models(paths: Paths, settings: Settings) -> tuple[Embedder, Rerankers, Idle]:
    """Only the embedder is loaded now, which keeps start-up quick and an idle service small."""
    chosen, in_use = settings.memory, fetch.in_use(settings.memory)

    def if_in_use(name: str) -> str:
        return name if name in in_use else ""

    multilingual = OnDemand(if_in_use(fetch.MULTILINGUAL_EMBEDDER), "embedder", paths, Embedder)
    rerankers = Rerankers(
        OnDemand(chosen.reranker, "reranker", paths, Reranker),
        OnDemand(if_in_use(fetch.MULTILINGUAL_RERANKER), "reranker", paths, Reranker),
    )
    embedder = Embedder(library.need(chosen.embedder, "embedder", paths), multilingual)
    return embedder, rerankers, Idle(multilingual, rerankers.multilingual)
