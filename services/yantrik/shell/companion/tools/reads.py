"""Tools that read memory and the brain."""

from typing import cast

from pydantic import Field
from typing_extensions import TypedDict

from yantrik.policy.rights import RECALL
from yantrik.shell.companion import lines
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.base import ToolArguments, shown
from yantrik.surface.actions import Grade, action

_HITS = 6


class Search(ToolArguments):
    query: str


class Browsing(ToolArguments):
    since: str | None = Field(None, description="Such as 'last week'")
    writer: str | None = Field(None, description="person, or an agent's name")
    limit: int = Field(10, ge=1, le=30)
    offset: int = Field(0, ge=0)


class Recalled(TypedDict):
    memories: list[str]
    relations: list[str]


class Listed(TypedDict):
    total: int
    memories: list[str]


class Counts(TypedDict):
    active: int
    triples: int
    open_conflicts: int
    kinds: dict[str, int]


class BrainStatus(TypedDict):
    threshold: float
    drives: dict[str, float]
    notices: list[str]
    reminders: list[str]


@action(Grade.SAFE, RECALL)
def recall(scene: Scene, args: Search) -> Recalled:
    """Search long-term memory."""
    found = scene.services.memory("recall", query=args.query, top_k=_HITS)
    scene.exchange.quoted.extend(map(lines.triple_text, found["triples"]))
    relations = list(map(lines.of_triple, found["triples"]))
    return {"memories": shown(scene, found["hits"]), "relations": relations}


@action(Grade.SAFE, RECALL)
def review_memories(scene: Scene, args: Browsing) -> Listed:
    """List memories with their ids and flags, newest first."""
    found = scene.services.memory("list_memories", **args.model_dump())
    return {"total": found["total"], "memories": shown(scene, found["memories"])}


@action(Grade.SAFE, RECALL)
def memory_stats(scene: Scene, args: ToolArguments) -> Counts:
    """Count the memories, relations and conflicts that you can see."""
    counts = scene.services.memory("memory_stats")
    return cast(Counts, {key: counts[key] for key in Counts.__annotations__})


@action(Grade.SAFE, RECALL)
def brain_status(scene: Scene, args: ToolArguments) -> BrainStatus:
    """What the machine has noticed, the reminders, and how readily it speaks up."""
    status = scene.services.brain("brain_status")
    notices = [u for u in scene.services.brain("urges")["urges"] if u["signal"] != "reminder"]
    reminders = scene.services.brain("reminders")["reminders"]
    for urge in (*notices, *reminders):
        scene.exchange.read.update(urge["memories"])
        scene.exchange.quoted.append(urge["text"])
    return {
        "threshold": status["threshold"],
        "drives": status["drives"],
        "notices": list(map(lines.of_urge, notices)),
        "reminders": [f"{r['due'][:16]}: {lines.shortened(r['text'])}" for r in reminders],
    }
