"""A caller's request to forget a memory or a topic: its preview, or once confirmed, its result."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pydantic import Field

from yantrik.contracts.memory.forget import Forgetting
from yantrik.memory.access.call import Call
from yantrik.memory.access.hashes import SWEEPING, Subject
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import ANY_ROW_TO_CHANGE, may_change
from yantrik.memory.forget import preview, topics
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.forget.plan import Plan
from yantrik.memory.forget.preview import Preview
from yantrik.memory.model.records import Memory, Record
from yantrik.memory.storage import person_files
from yantrik.memory.storage.damage import Damage
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.models.runtime import Embedder
from yantrik.surface.actions import Arguments
from yantrik.surface.arguments import Id
from yantrik.surface.wire import Denied, Refusal

MAX_NAMED = 1000
_MAX_NEAR = 5
_IN_DAMAGED = (
    "A damaged store that was set aside may hold this too. To erase it: "
    "yantrik doctor --erase-damaged"
)


class Choices(Arguments):
    keep: list[Id] = Field([], max_length=MAX_NAMED, description="Memories or triples to spare")
    also: list[Id] = Field(
        [], max_length=MAX_NAMED, description="Memories to forget too, from `stays` or `returns`"
    )
    seen: str | None = Field(None, description="The preview's `fingerprint`, to forget only that")
    limit: int = Field(500, ge=1, le=1_000_000, description="The length of each list")
    elsewhere: list[str] = Field(
        [], description="Notes or reminders; the result says which repeat it. Only for the person"
    )
    in_notes: bool = Field(False, description="A note holds it too, which the receipt is to say")


@dataclass(frozen=True, kw_only=True)
class Target:
    """What to forget: either some memories, or all that is about a topic."""

    memory_ids: tuple[str, ...] = ()
    topic: str = ""
    closeness: float = topics.CLOSENESS


def _whole_ids(view: View, untrusted: list[str]) -> set[str]:
    """Return the ids of these memories and triples. A triple's must be given whole."""
    found = {triple.id for triple in view.triples_with(untrusted)}
    return found | {view.find(one).id for one in untrusted if one not in found}


@dataclass(frozen=True)
class Selector:
    forgetter: Forgetter
    embedder: Embedder
    files: PersonFiles
    damage: Damage

    def preview(self, call: Call, target: Target, choices: Choices) -> Forgetting:
        with self.forgetter.gate.read(call, ANY_ROW_TO_CHANGE) as view:
            plan, fingerprint, near = self._plan(view, target, choices)
            shown = Preview(view, plan)
            result = self._summary(call, shown, plan, choices)
            shown.add_texts(result, choices.limit)
            result["fingerprint"] = fingerprint
            if target.topic:
                staying = [(m, why) for m, why in near.items() if m not in plan.memories]
                result["topic"] = target.topic
                result["near"] = shown.rows(dict(staying[:_MAX_NEAR]))
        return result

    def forget(self, call: Call, target: Target, choices: Choices) -> Forgetting:
        """Carry out the request. The result omits the forgotten texts, so that no log gets them."""
        with self.forgetter.gate.write(call) as editor:
            view = editor.view(ANY_ROW_TO_CHANGE)
            plan = self._plan(view, target, choices)[0]
            shown = Preview(view, plan)
            result = self._summary(call, shown, plan, choices)
            subject: Subject = "topic" if target.topic else "memory"
            self.forgetter.carry_out(editor, subject, plan, target.topic, in_notes=choices.in_notes)
        return {**result, "confirmed": True, "forgotten": len(shown.ids), "ids": shown.ids}

    def _plan(
        self, view: View, target: Target, choices: Choices
    ) -> tuple[Plan, str, dict[Memory, str]]:
        """Return the plan, its fingerprint before `keep` and `also`, and a topic's near misses."""
        if (choices.elsewhere or choices.in_notes) and not view.call.caller.is_person:
            raise Denied("`elsewhere` and `in_notes` are for the person.")
        if target.topic:
            named, found = [], topics.find(view, self.embedder, target.topic, target.closeness)
        else:
            named, found = list(map(view.find, target.memory_ids)), topics.Matches({}, {})
        keep, also = _whole_ids(view, choices.keep), list(map(view.find, choices.also))
        if keep.intersection(memory.id for memory in (*named, *also)):
            raise Refusal(
                "A memory cannot be both forgotten and kept. Leave it out of one of the two."
            )
        plan = self._plan_for(view, named, found.chosen, (), target.topic)
        fingerprint = Preview(view, plan).fingerprint
        if keep or also:
            plan = self._plan_for(view, [*named, *also], found.chosen, keep, target.topic)
        if choices.seen not in (None, fingerprint):
            raise Refusal("STALE: what matches has changed since the preview. Look again.")
        return plan, fingerprint, found.near

    def _plan_for(
        self,
        view: View,
        named: list[Memory],
        matches: Mapping[Record, str],
        keep: Collection[str],
        topic: str,
    ) -> Plan:
        """Plan to forget `named` with all their revisions, and `matches` with earlier ones."""
        chosen = {item: why for item, why in matches.items() if item.id not in keep}
        chosen |= dict.fromkeys(named, "chosen")
        plan = self.forgetter.plan(
            view, chosen, with_corrections={m.id for m in named}, keep=keep, topic=topic
        )
        refused = view.rows_of([memory.id for memory in plan.refused])
        if refused or not all(may_change(view.call.caller, memory) for memory in named):
            raise Denied(
                "an agent may forget only what it wrote, and the person has not confirmed."
            )
        return plan

    def _summary(self, call: Call, shown: Preview, plan: Plan, choices: Choices) -> Forgetting:
        result = shown.summary(choices.limit)
        for kinds in map(plan.finder.in_document, choices.elsewhere):
            result["elsewhere"].append(
                "repeats" if kinds & SWEEPING else "mentions" if kinds else None
            )
        if call.caller.is_person:
            result["warnings"] = self._warnings(plan)
        return result

    def _warnings(self, plan: Plan) -> list[str]:
        """Return warnings of copies outside the store, and of merges that stay."""
        warnings = [_IN_DAMAGED] if self.damage.files() else []
        for stay in preview.in_machine_notes(self.files, plan.finder):
            warnings.append(
                f"{person_files.NAME} {stay['why']}. Only you can edit it: {stay['id']}"
            )
        merges = (merge.id[:8] for merge in plan.kept_merges if merge.superseded_by is None)
        return warnings + [
            f"{merge} {preview.KEPT_MERGE}. See: yantrik history {merge}" for merge in merges
        ]
