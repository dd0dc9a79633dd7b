"""The memory service as the surface sees it: its actions, state and health."""

from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from yantrik.host import repairs
from yantrik.host.auditlog import AuditLog
from yantrik.host.files import claim
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.memory import api, parts
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.reads import Reads
from yantrik.memory.access.traffic import Traffic
from yantrik.memory.activity.spools import Spools
from yantrik.memory.background import Background
from yantrik.memory.backup.backups import Backups
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.overview import demo, lists
from yantrik.memory.review import held
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.backup_folder import BackupFolder
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.damage import Damage, Lost
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.memory.upgrade.rules import Upgrader
from yantrik.models.runtime import Embedder
from yantrik.purge.queue import UNPURGED, JobQueue
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.callers import PERSON, Caller
from yantrik.surface.wire import Denied, Json

ACTIONS = declared_in(
    import_module(found.name) for found in iter_modules(api.__path__, f"{api.__name__}.")
)
_WITHOUT_A_STORE = {
    *("damage", "accept_loss", "erase_damaged", "audit", "incognito"),
    *("list_backups", "download_backup", "upload_backup", "restore", "check_backups"),
}
_UNHURRIED = {"put_files", "import_records"}
_SEE_DOCTOR = "For the ways on, run: yantrik doctor"


class MemoryApp:
    name = "memory"
    summary = "One memory for every agent on this machine"
    actions = ACTIONS

    def __init__(self, paths: Paths, settings: Settings) -> None:
        self._settings, self._sees_files = settings, not paths.system
        self._claim = claim(paths.state / "memory", "memory")
        self._parts = built = parts.build(paths, settings)
        self._gate = built[Gate]
        self._parts_of: dict[str, dict[str, object]] = {
            name: {parameter: built[kind] for parameter, kind in declared.parts.items()}
            for name, declared in ACTIONS.items()
        }
        built[BackupFolder].clear_leftovers()
        built[Forgetter].finish_interrupted(Call(SERVICE, "start"))
        built[Upgrader].start()
        self._background = Background(built, makes_backups=not paths.system)

    @property
    def revision(self) -> str:
        return self._gate.revision

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        if self._parts[Damage].is_total and action.name not in _WITHOUT_A_STORE:
            raise Lost(f"The memory's store was lost, and waits for the person. {_SEE_DOCTOR}")
        zone = parts.zone_of(self._settings, getattr(args, "zone", ""))
        call = Call(caller, action.name, zone, self._sees_files)
        try:
            with nullcontext() if action.name in _UNHURRIED else self._parts[Traffic].calling():
                result = action.run(call, args, **self._parts_of[action.name])
        except Denied:  # the arbiter allowed the action, and this part of it is not allowed
            self._parts[AuditLog].record(caller.name, action.name, [(None, "denied")])
            raise
        if not caller.is_person:
            self._parts[Reads].note(caller.name, action.name, call.opened, result)
        return result

    def state(self, caller: Caller) -> Json:
        with self._gate.read(Call(caller, "describe")) as view:
            state: Json = dict(lists.stats(view, self._parts[Embedder].card.name))
            if not caller.is_person:
                return state
            state["proposals"] = sum(proposal.conflict_id is None for proposal in view.proposals())
            state["held"] = len(held.rows(view, self._parts[ClassLog]))
            state["samples"] = len(demo.marked(view))
        return state | {"health": vars(self.health())}

    def frozen(self) -> AbstractContextManager[object]:
        return self._gate.write(Call(PERSON, "expect_revision"))

    def health(self) -> Health:
        built, loss = self._parts, self._parts[Damage].loss
        if loss and loss.total:
            return Health(False, f"{loss.summary} {_SEE_DOCTOR}")
        if failure := self._gate.failure:
            if failure.fatal:  # only a restart helps
                raise failure
            return Health(False, f"writes are failing. {failure}")
        if trouble := (
            built[AuditLog].failure
            or built[ActivityLog].failure
            or self._background.failure
            or built[PersonFiles].check_blocklist()
        ):
            return Health(False, trouble)
        warnings = (
            f"{loss.summary} {_SEE_DOCTOR}" if loss else None,
            *repairs.warnings(self._gate.path.parent),
            built[AuditLog].damage,
            built[Spools].warning(),
            built[Backups].failure,
            UNPURGED if built[JobQueue].overdue() else None,
        )
        return Health(True, self._summary(), "\n".join(filter(None, warnings)))

    def close(self) -> None:
        try:
            self._background.close()
        finally:
            self._gate.close()
            self._claim.close()

    def _summary(self) -> str:
        with self._gate.read_unfiltered(passages=False) as view:
            active, total = view.count(view.having("superseded_by", None)), view.count()
            waiting = view.count(view.awaiting_vectors())
            unjudged = view.count(view.where("seq", lambda seq: seq <= self._gate.unjudged_through))
        notes = [f"{active:,} {'memory' if active == 1 else 'memories'}"]
        with self._gate.read_unfiltered() as view:
            passages = view.count(view.having_passages())
            unready = view.count(view.having_passages() & view.awaiting_vectors())
        if passages:
            notes.append(
                f"{passages:,} passage"
                + "s" * (passages > 1)
                + f", {unready:,} still to embed" * bool(unready)
            )
        if waiting:
            notes.append(f"embedding again for a new model, {total - waiting:,} of {total:,} done")
        if unjudged:
            notes.append(f"classing again by new rules, {unjudged:,} still hidden from agents")
        if self._gate.incognito:
            notes.append("incognito is on")
        return "; ".join(notes)
