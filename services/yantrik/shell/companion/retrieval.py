"""Finding what the model might need for a turn. All of it is read as the mind `companion`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from yantrik.errors import YantrikError
from yantrik.policy.rights import COMPANION
from yantrik.shell.companion import lines
from yantrik.shell.companion.scene import Scene
from yantrik.surface.wire import Json

_QUERY_HITS, _TOPIC_HITS, _ENTITY_HITS = 8, 4, 2
_ENTITIES, _MESSAGES_BACK, _LISTED = 3, 3, 8
_QUERY_CHARACTERS = 2000
_NOT_AGENTS = ("person", "import", COMPANION)
_NAME = re.compile(r"(?<=[^.!?\s] )(?!I\b)[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")


class Section(StrEnum):
    """The headings of the context, in order of priority."""

    RECALLED = "Recalled for this message"
    SHARED = "Shared by other agents"
    IDENTITY = "Who the person is"
    URGES = "Waiting for the person's attention"
    TOPIC = "On the current topic"
    ENTITIES = "On people and things named lately"
    SELF = "Your own notes"


@dataclass(frozen=True)
class Item:
    section: Section
    line: str
    why: str
    memories: tuple[str, ...] = ()  # ids of the memories behind the line
    quoted: str = ""  # the text behind the line, if that is not a memory
    is_standing: bool = False  # it is there whatever the message


def gather(scene: Scene) -> list[Item]:
    """Return each item once, with the first reason that found it."""
    found: dict[str, Item] = {}
    for source in (_recalled, _listed, _urges):
        try:
            for item in source(scene):
                found.setdefault(item.line, item)
        except YantrikError as error:
            scene.turn.notice(f"Part of the context is missing. {error}")
    return list(found.values())


def machine_notes(scene: Scene) -> str:
    conversation = scene.conversation
    if conversation.machine_notes is None:
        try:
            conversation.machine_notes = scene.services.memory("briefing").get("machine_notes", "")
        except YantrikError as error:
            scene.turn.notice(f"MACHINE.md is left out. {error}")
    return (conversation.machine_notes or "").strip()


def _recalled(scene: Scene) -> Iterator[Item]:
    said = [exchange.said for exchange in (scene.exchange, *reversed(scene.earlier))]
    yield from _recall(scene, said[0], _QUERY_HITS, Section.RECALLED, "this message")
    if topic := " ".join(said[1:_MESSAGES_BACK]):
        yield from _recall(scene, topic, _TOPIC_HITS, Section.TOPIC, "the topic")
    names = dict.fromkeys(
        name for text in said[: _MESSAGES_BACK + 1] for name in _NAME.findall(text)
    )
    for name in list(names)[:_ENTITIES]:
        yield from _recall(scene, name, _ENTITY_HITS, Section.ENTITIES, name)


def _recall(scene: Scene, query: str, count: int, section: Section, what: str) -> Iterator[Item]:
    query = query[:_QUERY_CHARACTERS]
    found = scene.services.memory("recall", query=query, top_k=count, relevant=True)
    for hit in found["hits"]:
        yield _of_memory(hit, section, f"recalled on {what}: {'; '.join(hit['why'])}")
    for triple in found["triples"]:
        rests_on = (triple["memory_id"],) if triple["memory_id"] else ()
        why, text = f"a relation found on {what}", lines.triple_text(triple)
        yield Item(Section.ENTITIES, lines.of_triple(triple), why, rests_on, text)


def _listed(scene: Scene) -> Iterator[Item]:
    for filters, section, why in (
        ({"kind": "identity"}, Section.IDENTITY, "identity facts always go in"),
        ({"writer": COMPANION, "domain": lines.OWN_DOMAIN}, Section.SELF, "among its latest notes"),
    ):
        for memory in scene.services.memory("list_memories", limit=_LISTED, **filters)["memories"]:
            yield replace(_of_memory(memory, section, why), is_standing=True)


def _urges(scene: Scene) -> Iterator[Item]:
    if scene.parts.paths.has_run("brain"):
        for urge in scene.services.brain("urges")["urges"][:_LISTED]:
            line, memories = lines.of_urge(urge), tuple(urge["memories"])
            why = "open in the brain's inbox"
            yield Item(Section.URGES, line, why, memories, urge["text"], is_standing=True)


def _of_memory(memory: Json, section: Section, why: str) -> Item:
    if lines.is_own_note(memory):
        section = Section.SELF
    elif memory["writer"] not in _NOT_AGENTS:
        section = Section.SHARED
    elif memory["kind"] == "identity":
        section = Section.IDENTITY
    return Item(section, lines.of_memory(memory), why, (memory["id"],))
