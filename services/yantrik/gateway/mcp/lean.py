"""Shortening the results that a model reads often. The argument `full` gives them whole."""

import json
from collections.abc import Callable

from yantrik.gateway.mcp.excerpts import excerpt, tokens
from yantrik.policy.rights import DEFAULT_NAMESPACE
from yantrik.surface.wire import Json

# All in tokens.
_RESULT = 720  # with the notice, under 800
_EACH_ASKED_FOR = 250  # when the call says how many it wants
_FIRST_TEXT, _LATER_TEXT, _LEAST_TEXT = 85, 55, 30
_PATCH = 150
_BESIDE_HITS = 80  # for the triples, and again for working memory

_CUT = "get_memory gives a cut text whole."
_USUAL = {"kind": ("user", "note", "passage"), "namespace": (DEFAULT_NAMESPACE,)}
_IF_SET = ("flags", "earlier", "disputed_by", "superseded_by", "branch")

# Where the service's own default is a longer list than a model needs.
DEFAULTS: dict[str, Json] = {"conflicts": {"limit": 3}, "find_fix": {"limit": 3}}


def shorten(action: str, args: Json, result: Json) -> Json:
    shorter = _SHORTENERS.get(action)
    return shorter(result, args) if shorter else result


def _search(result: Json, args: Json) -> Json:
    beside = {
        key: _first_few([_only(item, *fields) for item in result[key]])
        for key, fields in (("triples", ("subject", "predicate", "object")), ("working", ("text",)))
        if key in result
    }
    if result.get("handoff"):  # which takes most of the room
        beside = {key: [] for key in beside}
    return _fitted(result | beside, "hits", args, args.get("top_k"))


def _listing(result: Json, args: Json) -> Json:
    return _fitted(result, "memories", args, args.get("limit"))


def _history(result: Json, args: Json) -> Json:
    return _fitted(result, "revisions", args, len(result["revisions"]))


def _conflicts(result: Json, args: Json) -> Json:
    def pair(conflict: Json) -> Json:
        sides = {
            side: _with_text(_record(memory, args), memory["text"], _LATER_TEXT)
            for side, memory in conflict["memories"].items()
        }
        proposals = [_only(one, "writer", "resolution", "text") for one in conflict["proposals"]]
        rest = {"memories": sides, "proposals": proposals}
        return _only(conflict | rest, "id", "reason", "resolution", *rest)

    return result | {"conflicts": list(map(pair, result["conflicts"]))}


def _fixes(result: Json, args: Json) -> Json:
    def attempt(fix: Json) -> Json:
        shown = _only(fix, "id", "fix", "tried", "command", "successes", "failures", "match")
        if fix["match"] != "same":
            shown["error"] = excerpt(fix["error"], _LATER_TEXT)
        if fix.get("patch"):
            shown["patch"] = excerpt(fix["patch"], _PATCH)
        if fix["other_project"]:
            shown |= _only(fix, "other_project", "project")
        return shown | {"at": fix["at"][:10], "writer": fix["writer"]}

    outcomes = ("worked", "did_not_work", "unverified")
    lists = {outcome: list(map(attempt, result[outcome])) for outcome in outcomes}
    return result | lists | {"error": excerpt(result["error"], _LATER_TEXT)}


def _urges(result: Json, args: Json) -> Json:
    fields = ("id", "text", "why", "todo", "critical", "due", "memories")
    return result | {"urges": [_only(urge, *fields) for urge in result["urges"]]}


def _one(result: Json, args: Json) -> Json:
    return {key: value for key, value in result.items() if value is not None or key == "ref"}


def _fitted(result: Json, key: str, args: Json, asked: int | None) -> Json:
    """Fit the memories under `key` into the budget.

    In order, each gets room for its fields and the start of its text, until one does not fit.
    The rest are left out, unless the call `asked` for a number. Spare room goes to the first texts.
    """
    memories, query = result[key], args.get("query", "")
    room = max(_RESULT, _EACH_ASKED_FOR * (asked or 0)) - _size(result | {key: [], "hint": _CUT})
    chosen: list[tuple[Json, str, int]] = []
    for memory in memories:
        record, text = _record(memory, args), memory["text"]
        fields = _size(record | {"cut": True})
        most = _LATER_TEXT if chosen else max(min(_FIRST_TEXT, room - fields), _LEAST_TEXT)
        share = min(tokens(text), most)
        if chosen and not asked and fields + share > room:
            break
        chosen.append((record, text, share))
        room -= fields + share
    shown = []
    for record, text, share in chosen:
        extra = max(min(room, tokens(text) - share), 0)
        room -= extra
        shown.append(_with_text(record, text, share + extra, query))
    notes = {
        "left_out": len(memories) - len(shown),
        "hint": any("cut" in s for s in shown) and _CUT,
    }
    return result | {key: shown} | _only(notes, *notes)


def _record(memory: Json, args: Json) -> Json:
    """Return what a model needs in order to cite a memory and to weigh it, with no text yet."""
    shown = {"id": memory["id"], "text": "", "at": memory["at"][:10], "ref": memory["ref"]}
    if isinstance(memory["source"], dict):
        shown["source"] = _only(memory["source"], "id", "path", "line", "page", "role")
    else:
        shown["writer"] = memory["writer"]
    shown |= {key: memory[key] for key, usual in _USUAL.items() if memory[key] not in usual}
    shown |= _only(memory, *_IF_SET)
    if memory["project"] and not args.get("project"):
        shown["project"] = memory["project"]
    if memory["valid_until"]:
        shown["valid_until"] = memory["valid_until"][:10]
    if "confident" in memory:
        shown |= {"confident": memory["confident"], "confidence": round(memory["confidence"], 2)}
    if memory.get("why"):
        shown["why"] = memory["why"][0].rpartition(" ")[0].partition(" (")[0]
    if old := memory.get("replaces"):
        shown["replaces"] = {"id": old["id"], "text": excerpt(old["text"], _LEAST_TEXT)}
    return shown


def _with_text(record: Json, text: str, most: int, query: str = "") -> Json:
    part = excerpt(text, most, query)
    return record | {"text": part} | ({} if part == text else {"cut": True})


def _first_few(items: list[Json]) -> list[Json]:
    kept: list[Json] = []
    for item in items:
        if _size([*kept, item]) <= _BESIDE_HITS:
            kept.append(item)
    return kept


def _only(record: Json, *keys: str) -> Json:
    """Return these fields, without the empty ones."""
    return {key: record[key] for key in keys if record.get(key)}


def _size(value: object) -> int:
    # `tokens` would count the quotes of JSON itself as escaped ones.
    return tokens(json.dumps(value, ensure_ascii=False).replace('"', "'"))


_SHORTENERS: dict[str, Callable[[Json, Json], Json]] = {
    "recall": _search,
    "answer": _search,
    "list_memories": _listing,
    "history": _history,
    "conflicts": _conflicts,
    "find_fix": _fixes,
    "urges": _urges,
    "get_memory": _one,
}
