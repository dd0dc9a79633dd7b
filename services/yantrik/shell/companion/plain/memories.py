"""Remembering, looking up, listing and forgetting, with no language model."""

import re

from yantrik.contracts.memory.records import cited
from yantrik.contracts.memory.talk import SortedPart
from yantrik.contracts.shell import ContextItem
from yantrik.policy.rights import COMPANION
from yantrik.shell.companion import grounding, lines
from yantrik.shell.companion.scene import Scene, Written
from yantrik.surface.wire import Json

_NEAREST, _LISTED = 3, 10
_SURELY = 0.9
_FORGET_IT = re.compile(r"(?i)forget (?:it|that|this)\s*[,.;!]")  # what follows is no topic


def keep(scene: Scene, part: SortedPart) -> str:
    """ "Remember that" by itself is about the message before."""
    text = part["subject"]
    if not grounding.stems(text):
        if not scene.before or scene.before.off_the_record:
            return (
                'I kept nothing. Say what to keep: "remember that the spare key is under the pot".'
            )
        text = scene.before.said
    outcome = _store(scene, text)
    if outcome["outcome"] == "session_only" and _is_a_fact(scene, text):
        outcome = _store(scene, text, force=True)  # it looked passing, but the person asked
    return _kept(outcome, text) or f"I did not keep that. {outcome['reason']}"


def overhear(scene: Scene, part: SortedPart) -> str:
    """The write filter has a say too, so two models must both take the text for a fact."""
    outcome, text = _store(scene, part["text"]), part["text"]
    advice = 'If you want it kept, say "remember that".' * (outcome["outcome"] == "session_only")
    return _kept(outcome, text) or f"I did not keep that. {outcome['reason']} {advice}".strip()


def look_up(scene: Scene, part: SortedPart) -> str:
    question = part["subject"] or part["text"]
    hits, lead = confident(scene, question), "From memory:"
    if not hits:
        hits, lead = nearest(scene, question), "I am not sure. This is the nearest that I remember:"
    _explain(scene, hits)
    return "\n".join([lead, *map(quoted, hits)]) if hits else "I remember nothing about that."


def nearest(scene: Scene, question: str) -> list[Json]:
    found = scene.as_owner("memory", "recall", query=question, top_k=_NEAREST, relevant=True)
    return list(found["hits"])


def has_an_answer(scene: Scene, question: str) -> bool:
    """A quick recall comes first, so that a question for the model is not noted as a gap."""
    return bool(nearest(scene, question) and confident(scene, question))


def confident(scene: Scene, question: str) -> list[Json]:
    hits = scene.as_owner("memory", "answer", query=question)["hits"]
    return [hit for hit in hits if hit["confident"]]


def latest(scene: Scene, part: SortedPart) -> str:
    """List who the person is, in up to half of the lines, and then the newest memories."""
    facts: dict[str, Json] = {}
    for kind, most in (("identity", 3), ("preference", 2), (None, _LISTED)):
        for memory in scene.as_owner("memory", "list_memories", kind=kind, limit=most)["memories"]:
            facts.setdefault(memory["id"], memory | {"why": ["among the latest"]})
    if not (shown := list(facts.values())[:_LISTED]):
        return "I remember nothing yet."
    _explain(scene, shown)
    return "\n".join(["From memory:", *map(quoted, shown), "All of it: yantrik list"])


def forget(scene: Scene, part: SortedPart) -> str:
    """With no topic, it is about what the last message stored."""
    is_named = grounding.stems(part["subject"]) and not _FORGET_IT.match(part["text"])
    subjects = [{"topic": part["subject"]}] if is_named else []
    last = scene.before.stored if scene.before else []
    if not (subjects := subjects or [{"id": memory_id} for memory_id in last]):
        return 'I forgot nothing. Name it, as in "forget about the old lease".'
    for subject in subjects:
        proposal = scene.as_owner("memory", "propose_forgetting", **subject)
        scene.ran("forget_topic" if "topic" in subject else "forget_memory", "proposed")
        scene.propose(proposal)
    return "That needs your confirmation."


def withhold(scene: Scene, part: SortedPart) -> str:
    """A bare "off the record" can be about the last message or the next, so it covers both."""
    if not scene.exchange.covers_the_next:
        return "I will not keep this message."
    reply = "I will not keep your next message."
    if scene.before and scene.before.stored:
        forget(scene, {**part, "subject": ""})
        return f"{reply} Your last one is stored already, and goes if you confirm that."
    return reply


def quoted(hit: Json) -> str:
    if isinstance(hit["source"], dict):
        origin = [cited(hit["source"])]
    else:
        origin = [] if hit["writer"] in ("person", COMPANION) else [f"from {hit['writer']}"]
    return (
        f"  {lines.shortened(hit['text'])} ({', '.join([hit['at'][:10], *origin, *hit['flags']])})"
    )


def _store(scene: Scene, text: str, *, force: bool = False) -> Written:
    filing = {"source": lines.FROM_THE_PERSON, "force": force}
    outcome = scene.wrote(scene.as_owner("memory", "remember", text=_capitalised(text), **filing))
    scene.ran("remember", outcome["outcome"], item_id=outcome["id"])
    return outcome


def _capitalised(text: str) -> str:
    """Leave a word such as "iPhone" or "db01" as it is."""
    first = text.split()[0]
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def _is_a_fact(scene: Scene, text: str) -> bool:
    parts = scene.services.as_person("memory", "sort_message", text=text)["parts"]
    return all(part["chances"]["state"] + part["chances"]["chat"] > _SURELY for part in parts)


def _kept(outcome: Written, text: str) -> str | None:
    replies = {"stored": "I will remember that", "duplicate": "I know that already"}
    reply = replies.get(outcome["outcome"])
    return reply and f"{reply}: {lines.shortened(_capitalised(text))}"


def _explain(scene: Scene, hits: list[Json]) -> None:
    scene.exchange.read.update(hit["id"] for hit in hits)
    section = "Recalled for this message"
    items = [
        ContextItem(section=section, line=lines.of_memory(h), why="; ".join(h["why"])) for h in hits
    ]
    scene.conversation.why = {"model": None, "items": items}
