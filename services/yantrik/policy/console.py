"""What a session of the web console may do: less than the person, as its token is in a browser.

Each service applies this itself, so a gateway that has been broken into gains nothing more.
"""

from collections.abc import Collection

_ACTIONS = {
    "memory": """
        browse facets timeline history correct confirm forget_memory forget_topic
        inspect_memory why remember relate_entities set_sensitivity pair_memories undo
        list_forgotten lift_tombstone

        conflict_queue resolve_conflict notes_proposals forgetting_proposals close_proposal
        held_memories classify_held decisions

        entity_graph graph_memories forget_triples recent_reads
        list_fixes find_fix mark_fix forget_fix

        load_samples remove_samples

        list_sources share_source remove_source search_sources read_around list_documents
        list_projects project_handoff project_decisions project_fixes patterns
        list_branches diff_branch merge_branch drop_branch

        incognito list_conversations delete_conversation
    """,
    "grants": "whoami show_grants close_console",
    "brain": """
        urges why_urge feedback snooze mute unmute brain_status
        reminders set_reminder edit_reminder skip_reminder cancel_reminder
        preview_reminder export_reminders import_reminders

        about_topic
    """,
    "shell": """
        approve decline chat follow stop resume clear why

        set_grant set_namespaces accept_notes undo_notes

        list_folder add_source refresh_source source_readings list_agents connect_agent

        storage
    """,
    "vault": "",
    "gateway": "",
}
ACTIONS = {service: frozenset(names.split()) for service, names in _ACTIONS.items()}
"""The services that it may describe, and their actions that it may run."""

_CLOSED_ARGUMENT = "llm"  # it would choose where memories are sent


def fault(service: str, action: str | None = None, arguments: Collection[str] = ()) -> str | None:
    """Return why the console may not make this call, or None if it may."""
    if service not in ACTIONS or (action is not None and action not in ACTIONS[service]):
        return f"the console cannot use {action or service}. Use a terminal."
    if _CLOSED_ARGUMENT in arguments:
        return "the console cannot choose a model. Run: yantrik setup"
    return None
