"""Finding and describing a mind, for the actions that name one."""

from yantrik.grants.arbiter import Arbiter
from yantrik.grants.registry import Mind, Registry
from yantrik.host.validation import suggest
from yantrik.policy.rights import NOTHING
from yantrik.surface.actions import Arguments
from yantrik.surface.arguments import MindName
from yantrik.surface.wire import Json, NotFound, Refusal


class OneMind(Arguments):
    name: MindName


def all_names(arbiter: Arbiter) -> set[str]:
    return {*arbiter.policy.minds, *arbiter.registry.approved, *arbiter.registry.minds}


def standing(arbiter: Arbiter, name: str) -> Json:
    mind, wanted = arbiter.registry.minds.get(name), arbiter.policy.minds.get(name)
    return {
        "name": name,
        **arbiter.rights(name).as_json(),
        "waiting": arbiter.waiting(name),
        "in_file": wanted and wanted.as_json(),
        "approved": arbiter.registry.approved.get(name, NOTHING).as_json(),
        "has_token": mind is not None,
        "uid": mind and mind.uid,
    }


def added(registry: Registry, name: str) -> Mind:
    if name not in registry.minds:
        hint = f"{suggest(name, registry.minds)} Or add" if registry.minds else "Add"
        raise NotFound(f"No mind named {name} has a token. {hint} it: yantrik mind add {name}")
    return registry.minds[name]


def need_sound_file(arbiter: Arbiter) -> None:
    if arbiter.damage:
        raise Refusal(f"Mend the grants file first. {arbiter.damage}")
