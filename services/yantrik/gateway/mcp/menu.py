"""What a model is shown. Every tool and argument costs it context, so nothing shows by default.

This is economy, not security: the services decide what a mind may call.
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

# These start from something that was read, so they are no use to a mind that may only write.
BESIDE_RECALL = frozenset({"correct", "mark_fix", "propose_resolution", "propose_machine_notes"})
