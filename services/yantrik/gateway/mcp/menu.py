"""The actions and arguments that MCP lists. Each costs a model context, so most are left out.

This only saves context. The services decide what a mind may call.
"""

_SCOPE = ("namespace", "project")

# Service, then action, then its optional arguments. Required ones always show.
OFFERED: dict[str, dict[str, tuple[str, ...]]] = {
    "memory": {
        "briefing": _SCOPE,
        "recall": ("top_k", "since", "until", "as_of", *_SCOPE),
        "answer": _SCOPE,
        "list_memories": ("kind", "since", "until", "limit", "offset", *_SCOPE),
        "history": (),
        "conflicts": ("limit", *_SCOPE),
        "remember": ("kind", "at", "supersedes", "sensitivity", *_SCOPE),
        "correct": ("text",),
        "forget_memory": (),
        "forget_topic": ("confirm",),
        "find_fix": ("project", "all_projects"),
        "add_fix": ("outcome", "project"),
        "mark_fix": (),
        "relate_entities": ("memory_id", "namespace"),
        "propose_resolution": ("text",),
        "propose_machine_notes": (),
    },
    "brain": {"urges": (), "set_reminder": ()},
}

# These act on something that was recalled, so a mind that may only write is not shown them.
NEED_RECALL = frozenset({"correct", "mark_fix", "propose_resolution", "propose_machine_notes"})
