"""One pass over the related pairs. They are read as the companion, and applied as the person."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from yantrik.errors import Exit
from yantrik.host.auditlog import Audit
from yantrik.llm.client import Model, ModelError, VaultLocked
from yantrik.policy.rights import COMPANION, REMEMBER
from yantrik.shell.companion.reach import Reach
from yantrik.shell.companion.turns import Turn
from yantrik.shell.consolidation import verdicts
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal

MAX_PAIRS = 500

_SPARE_PAIRS = 100  # some will overlap, be too long, or have defeated the model before
_MAX_REMEMBERED = 10_000


@dataclass(frozen=True)
class Pass:
    reach: Reach
    model: Model
    turn: Turn
    limit: int = 20
    dry_run: bool = False
    scheduled: bool = False  # nobody is there, so what stands in the way is no error


class Consolidator:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._busy = threading.Lock()
        self._defeats: set[tuple[str, ...]] = set()  # a model's name, and the ids of a pair

    def run(self, job: Pass) -> Json:
        with self._alone():
            try:
                obstacle = _obstacle(job)
                pairs = [] if obstacle else self._pairs(job)
                if pairs and job.scheduled and not verdicts.is_fit(job.model, job.turn.cancel):
                    obstacle, pairs = _unfit(job.model), []
            except VaultLocked as locked:
                obstacle, pairs = str(locked), []
            if obstacle and not job.scheduled:
                raise Refusal(obstacle)
            return self._go_through(job, pairs) | {"skipped": obstacle}

    def _go_through(self, job: Pass, pairs: list[Json]) -> Json:
        steps: list[Json] = []
        while pairs and len(steps) < job.limit:
            if step := self._step(job, **pairs.pop(0)):
                steps.append(step)
                job.turn.tell("step", **step)
                lost = step.get("superseded", ())
                pairs = [pair for pair in pairs if not any(s["id"] in lost for s in pair.values())]
        return {"steps": steps, "more": bool(pairs)}

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise Refusal("A consolidation is running already. See: yantrik consolidate --log")
        try:
            yield
        finally:
            self._busy.release()

    def _pairs(self, job: Pass) -> list[Json]:
        """Those that have defeated this model go last, or they would hold up the rest for ever."""
        wanted = min(job.limit + len(self._defeats) + _SPARE_PAIRS, 2 * MAX_PAIRS)
        found = job.reach.memory("related_pairs", limit=wanted)["pairs"]
        short = (
            p for p in found if all(len(s["text"]) <= verdicts.MAX_CHARACTERS for s in p.values())
        )
        return sorted(short, key=lambda pair: _key(job, **pair) in self._defeats)

    def _step(self, job: Pass, a: Json, b: Json) -> Json | None:
        """None if a side has been forgotten, hidden or replaced since the pass began."""
        if not _are_visible(job.reach, a, b):
            return None
        step = {"id": None, "a": a, "b": b, "verdict": None, "text": None, "reason": None}
        try:
            found = verdicts.judge(job.model, a["text"], b["text"], job.turn.cancel)
            step |= found._asdict()
            if job.dry_run:
                return step | {"outcome": "not applied"}
            return (done := _apply(job.reach, a, b, found)) and step | done
        except verdicts.Unusable as unusable:
            if len(self._defeats) < _MAX_REMEMBERED:
                self._defeats.add(_key(job, a, b))
            self._audit.record(COMPANION, "shell.consolidate", b["id"], "unusable output")
            return step | {"outcome": "unusable", "text": None, "reason": str(unusable)}


def _obstacle(job: Pass) -> str | None:
    model, reach = job.model, job.reach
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
    if reach.trouble:
        return f"The companion is without memory. {reach.trouble}"
    if not reach.caller.may(REMEMBER):
        return f"The companion needs the grant {REMEMBER!r} for this. See: yantrik grants"
    if reach.as_person("memory", "incognito")["incognito"]:
        return "Incognito is on, so nothing is read. To end it: yantrik incognito off"
    return None


def _unfit(model: Model) -> str:
    return (
        f"{model.name} misjudged a known pair, so it does not consolidate by itself. "
        "Choose a larger model, or see its verdicts with: yantrik consolidate --dry-run"
    )


def _key(job: Pass, a: Json, b: Json) -> tuple[str, ...]:
    return job.model.name, a["id"], b["id"]


def _are_visible(reach: Reach, a: Json, b: Json) -> bool:
    return len(reach.memory("visible", ids=[a["id"], b["id"]])["ids"]) == 2


def _apply(reach: Reach, a: Json, b: Json, found: verdicts.Judgement) -> Json | None:
    try:
        done = reach.as_person(
            "memory", "consolidate_pair", a=a["id"], b=b["id"], **found._asdict()
        )
    except RemoteError as error:
        if str(error).startswith("STALE:"):
            return None
        if error.exit_code != Exit.USAGE:
            raise
        raise verdicts.Unusable("the memory service refused the merged text") from None
    return {name: done[name] for name in ("id", "outcome", "kept", "superseded")}
