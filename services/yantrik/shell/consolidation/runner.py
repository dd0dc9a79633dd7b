"""One run over the related pairs. Pairs are read as the companion, and changed as the person."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from yantrik.contracts.memory.records import ShownMemory
from yantrik.contracts.shell import Consolidation, ConsolidationStep
from yantrik.errors import Exit
from yantrik.host.auditlog import Audit
from yantrik.llm.client import Model
from yantrik.llm.errors import ModelError, VaultLocked
from yantrik.policy.rights import COMPANION, REMEMBER
from yantrik.shell.companion.services import Services
from yantrik.shell.consolidation import verdicts
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal

MAX_PAIRS = 500

_SPARE_PAIRS = 100  # some will overlap, be too long, or have failed before
_MAX_FAILURES = 10_000


@dataclass(frozen=True)
class Job:
    services: Services
    model: Model
    cancel: threading.Event
    limit: int = 20
    dry_run: bool = False
    scheduled: bool = False  # an obstacle then skips the run, and is not an error


class Consolidator:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._busy = threading.Lock()
        self._failures: set[tuple[str, ...]] = set()  # (model, id, id) that got an unusable answer

    def run(self, job: Job, on_step: Callable[..., None] = lambda **step: None) -> Consolidation:
        if not self._busy.acquire(blocking=False):  # only a flag: nobody ever waits for it
            raise Refusal("A consolidation is running already. See: yantrik consolidate --log")
        try:
            pairs, obstacle = self._prepare(job)
            if obstacle and not job.scheduled:
                raise Refusal(obstacle)
            steps: list[ConsolidationStep] = []
            while pairs and len(steps) < job.limit:
                if step := self._step(job, **pairs.pop(0)):
                    steps.append(step)
                    on_step(**step)
                    lost = step.get("superseded", ())
                    pairs = [p for p in pairs if not any(side["id"] in lost for side in p.values())]
            return {"steps": steps, "more": bool(pairs), "skipped": obstacle}
        finally:
            self._busy.release()

    def _prepare(self, job: Job) -> tuple[list[Json], str | None]:
        """Return the pairs to judge, or none and the reason."""
        try:
            if obstacle := _obstacle(job):
                return [], obstacle
            pairs = self._pairs(job)
            if pairs and job.scheduled and not verdicts.passes_known_cases(job.model, job.cancel):
                return [], (
                    f"{job.model.name} misjudged a known pair, so it does not consolidate by "
                    "itself. Choose a larger model, or see its verdicts with: "
                    "yantrik consolidate --dry-run"
                )
        except VaultLocked as locked:
            return [], str(locked)
        return pairs, None

    def _pairs(self, job: Job) -> list[Json]:
        """Put the pairs on which this model has failed last, or they would block the rest."""
        wanted = min(job.limit + len(self._failures) + _SPARE_PAIRS, 2 * MAX_PAIRS)
        found = job.services.memory("related_pairs", limit=wanted)["pairs"]
        short = (
            p for p in found if all(len(s["text"]) <= verdicts.MAX_CHARACTERS for s in p.values())
        )
        return sorted(short, key=lambda pair: _key(job, **pair) in self._failures)

    def _step(self, job: Job, a: ShownMemory, b: ShownMemory) -> ConsolidationStep | None:
        """Judge one pair. Return None if a side was forgotten, hidden or replaced meanwhile."""
        if len(job.services.memory("visible", ids=[a["id"], b["id"]])["ids"]) != 2:
            return None
        step = ConsolidationStep(
            id=None, a=a, b=b, verdict=None, text=None, reason=None, outcome="not applied"
        )
        try:
            step["verdict"], step["text"] = verdicts.judge(
                job.model, a["text"], b["text"], job.cancel
            )
            return step if job.dry_run else _apply(job.services, step)
        except verdicts.Unusable as unusable:
            if len(self._failures) < _MAX_FAILURES:
                self._failures.add(_key(job, a, b))
            self._audit.record(COMPANION, "shell.consolidate", b["id"], "unusable output")
            return step | {"outcome": "unusable", "text": None, "reason": str(unusable)}


def _obstacle(job: Job) -> str | None:
    model, services = job.model, job.services
    if not model.configured:
        return "Consolidation needs a language model to judge the pairs. Choose one: yantrik setup"
    try:
        if not model.may_see_memories:
            host = model.relay or model.address.host
            return f"Memories are kept from {host}. To allow it: yantrik setup"
    except ModelError as down:
        if not job.scheduled:
            raise
        return str(down)
    if services.trouble:
        return f"The companion is without memory. {services.trouble}"
    if not services.caller.may(REMEMBER):
        return f"The companion needs the grant {REMEMBER!r} for this. See: yantrik grants"
    if services.as_person("memory", "incognito")["incognito"]:
        return "Incognito is on, so nothing is read. To end it: yantrik incognito off"
    return None


def _key(job: Job, a: ShownMemory, b: ShownMemory) -> tuple[str, ...]:
    return job.model.name, a["id"], b["id"]


def _apply(services: Services, step: ConsolidationStep) -> ConsolidationStep | None:
    pair = {"a": step["a"]["id"], "b": step["b"]["id"]}
    try:
        done = services.as_person(
            "memory", "consolidate_pair", verdict=step["verdict"], text=step["text"], **pair
        )
    except RemoteError as error:
        if str(error).startswith("STALE:"):
            return None
        if error.exit_code != Exit.USAGE:
            raise
        raise verdicts.Unusable("the memory service refused the merged text") from None
    step["id"], step["outcome"] = done["id"], done["outcome"]
    return step | {"kept": done["kept"], "superseded": done["superseded"]}
