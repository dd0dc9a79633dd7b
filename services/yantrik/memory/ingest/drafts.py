"""The first steps of a write: limits, redaction and defaults turn a request into a draft."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from yantrik.contracts.memory.records import Kind, Type
from yantrik.dates import event_span
from yantrik.hooks.private_marks import without_private
from yantrik.host.projects import file_hash
from yantrik.memory.access.call import Call, last_moment
from yantrik.memory.access.view import View
from yantrik.memory.ingest.inputs import (
    as_label,
    as_project,
    as_text,
    namespace_for,
    redact_exported,
    redact_text,
)
from yantrik.memory.ingest.requests import NewMemory, NewTriple
from yantrik.memory.model import metadata, user_text
from yantrik.memory.model.records import (
    AGENT_SOURCE,
    IMPORTED,
    KINDS,
    MAX_AGENT_CHARACTERS,
    MAX_TEXT_BYTES,
    Memory,
    Triple,
    derived_id,
    highest,
    new_id,
    now,
)
from yantrik.redaction.echo import is_echo
from yantrik.surface.wire import Denied, Refusal

_HOW_TO = re.compile(r"(?i)how to\b|to \w[^,.:\n]{0,80}[,:] |steps?\b[^.\n]{0,60}:")


@dataclass(frozen=True, kw_only=True)
class Policy:
    """How the pipeline treats a draft. Redaction and tombstones apply under every policy."""

    filtered: bool = False  # chatter and machine output are kept out
    is_history: bool = False  # it comes from a file, so it is nothing that was just said
    is_record: bool = False  # it comes from an export, with its own id and revisions
    has_class: bool = False  # its class was settled where it was exported


NEW = Policy(filtered=True)
VETTED = Policy()  # a correction, or a sample
FROM_FILE = Policy(is_history=True)
EXPORTED = Policy(is_history=True, is_record=True)
EXPORTED_WITH_CLASS = Policy(is_history=True, is_record=True, has_class=True)


@dataclass(frozen=True, kw_only=True)
class Draft:
    memory: Memory
    policy: Policy
    forced: bool = False  # the person wants it past the blocklist and the filter
    supersedes: tuple[str, ...] = ()
    redacted: tuple[str, ...] = ()  # the kinds of secret that were taken out
    project_is_a_guess: bool = False  # it is only where the writer happens to be
    remark: str = ""  # to add to the outcome's reason


def draft(call: Call, args: NewMemory, policy: Policy = NEW) -> Draft:
    if args.force and not call.caller.is_person:
        raise Denied("only the person can force a store. Leave 'force' out.")
    kind = args.kind or ("user" if call.caller.is_person else "note")
    _check_size(args.text)
    text, redacted = (redact_exported if policy.is_record else redact_text)(args.text)
    abridged = not policy.is_record and without_private(args.text) != args.text
    if abridged and not text:
        raise Refusal(
            "All of the text is marked <private>, so nothing was kept. To keep it and hide it "
            "from agents, leave the marks out and give it the class private."
        )
    if not text:
        raise Refusal("The text is empty. Give the thing to remember.")
    # Redaction may have lengthened an exported text. An echo is rejected later, for what it is.
    if not policy.is_record and not is_echo(text):
        _check_length(args.text, kind, args.source, own_words=call.caller.is_person)
    memory = _memory(call, args, text, kind, IMPORTED if policy.is_history else call.caller.name)
    return Draft(
        memory=_with_file(call, memory, args),
        policy=policy,
        forced=args.force,
        supersedes=(args.supersedes,) if args.supersedes else (),
        redacted=redacted,
        project_is_a_guess=bool(args.folder) and not args.project,
        remark=" The part marked <private> was left out." if abridged else "",
    )


def _memory(call: Call, args: NewMemory, text: str, kind: Kind, writer: str) -> Memory:
    recorded_at = now()
    said = _when_said(call, args.at, recorded_at)
    event = event_span(text, said)
    namespace, domain = namespace_for(call, args.namespace), as_label(args.domain) or "general"
    key = args.idempotency_key
    return Memory(
        id=new_id(),
        text=text,
        kind=kind,
        type=args.type or _type_of(text, kind, happened=event is not None),
        domain=domain,
        importance=KINDS[kind].importance if args.importance is None else args.importance,
        namespace=namespace,
        writer=writer,
        at=said.timestamp(),
        event_start=(event.start if event else said).timestamp(),
        event_end=last_moment(event) if event else said.timestamp(),
        recorded_at=recorded_at,
        # As declared. The pipeline raises it to what the text shows.
        sensitivity=highest(args.sensitivity or "", domain.lower()),
        provisional=args.provisional,
        subtype=as_label(args.subtype),
        source=as_label(args.source),
        metadata=metadata.pack(args.metadata),
        retry_key=derived_id(call.caller.name, namespace, ascii(key)) if key else None,
        project=as_project(args.project or args.folder),
        branch=as_label(args.branch) if args.project or args.folder else None,
        session=as_label(args.session),
        ref=as_label(args.ref),
    )


def triple(view: View, args: NewTriple, writer: str) -> tuple[Triple, tuple[str, ...]]:
    """Return the triple, and the kinds of secret taken out of it. `view` must have its memory."""
    subject, predicate, object_ = map(as_label, (args.subject, args.predicate, args.object))
    if not (subject and predicate and object_):
        raise Refusal("A triple needs a subject, a predicate and an object. One is empty.")
    source = view.find(args.memory_id) if args.memory_id else None
    new = Triple(
        id=new_id(),  # not derived from its words: the audit log keeps ids
        subject=subject,
        predicate=predicate,
        object=user_text.redact_object(subject, predicate, object_),
        memory_id=source.id if source else None,
        namespace=source.namespace if source else namespace_for(view.call, args.namespace),
        writer=writer,
        recorded_at=now(),
        sensitivity=args.sensitivity or "ordinary",
    )
    return new, user_text.kinds_redacted(new.text)


def revision_of(call: Call, old: Memory, text: str, at: str | None = None) -> Draft:
    """Return a draft that replaces a memory and is filed as that one was."""
    filing = {
        name: vars(old)[name] for name in ("kind", "type", "domain", "importance", "namespace")
    }
    new = draft(call, NewMemory(text=text, at=at, source=old.source, **filing), VETTED)
    kept = ("project", "branch", "session", "ref", "subtype", "source", "metadata")
    memory = replace(new.memory, **{name: vars(old)[name] for name in kept})
    if at is None:  # a correction wins even over a memory dated in the future
        memory = replace(memory, at=max(memory.at, old.at))
    return replace(new, memory=memory, supersedes=(old.id,))


def _check_size(text: str) -> None:
    if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal(
            "The text is larger than 64 KiB. Split it into one memory for each topic, or save it "
            "as Markdown and run: yantrik import FILE"
        )


def _check_length(text: str, kind: Kind, source: str | None, *, own_words: bool) -> None:
    limit = KINDS["decision" if kind == "user" and not own_words else kind].max_characters
    if source == AGENT_SOURCE:
        limit = max(limit, MAX_AGENT_CHARACTERS)
    if len(text.strip()) > limit:
        raise Refusal(
            f"A memory of kind {kind} holds at most {limit} characters, and this has "
            f"{len(text.strip())}. Split it into one memory for each fact, each naming its subject."
        )


def _when_said(call: Call, untrusted: str | None, default: float) -> datetime:
    """Return when the text was said, in the writer's zone, in which "yesterday" is to be read."""
    if untrusted is None:
        return datetime.fromtimestamp(default, call.zone)
    said = call.period("at", untrusted).start
    return said if said.utcoffset() else said.astimezone(call.zone)


def _type_of(text: str, kind: Kind, *, happened: bool) -> Type:
    if _HOW_TO.match(text):
        return "procedural"
    return "episodic" if happened or kind == "file_edit" else "semantic"


def _with_file(call: Call, memory: Memory, args: NewMemory) -> Memory:
    if args.file is None:
        return memory
    file = as_text(args.file)
    if not Path(file).is_absolute():
        raise Refusal("Bad argument 'file': give an absolute path.")
    # Not for a mind, which would learn of files that it cannot read itself.
    readable = call.caller.is_person and call.sees_files
    found = args.file_hash or (file_hash(file) if readable else None)
    if found is None:
        raise Refusal(f"The service cannot read {file}. Pass its SHA-256 as 'file_hash'.")
    return replace(memory, file=file, file_hash=found)
