"""The first steps of the way in: limits, redaction and defaults turn a request into a draft."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from yantrik.dates import event_span
from yantrik.hooks.private_marks import without_private
from yantrik.host.projects import file_hash, project_of
from yantrik.memory.api.arguments import NewMemory
from yantrik.memory.core import Call, last_moment
from yantrik.memory.model import metadata
from yantrik.memory.model.records import (
    IMPORTED,
    KINDS,
    MAX_TEXT_BYTES,
    Kind,
    Memory,
    Type,
    derived_id,
    highest,
    new_id,
    now,
)
from yantrik.policy.rights import DEFAULT_NAMESPACE, HOUSEHOLD
from yantrik.redaction import redact, shapes, strip_controls
from yantrik.redaction.echo import is_echo
from yantrik.surface.wire import Denied, Refusal

_HOW_TO = re.compile(r"(?i)how to\b|to \w[^,.:\n]{0,80}[,:] |steps?\b[^.\n]{0,60}:")


@dataclass(frozen=True)
class Draft:
    memory: Memory
    redacted: tuple[str, ...] = ()  # the kinds of secret taken out
    supersedes: tuple[str, ...] = ()
    force: bool = False  # past the blocklist and the filter
    vetted: bool = False  # past the filter: a correction, or imported history
    imported: bool = False
    exported: bool = False  # a record of an export, with its own id and history
    abridged: bool = False  # a part that was marked <private> is left out
    classed: bool = False  # its class was settled where it was exported


def clean(untrusted: str) -> tuple[str, tuple[str, ...]]:
    """Text that is safe to store and show, and the kinds of secret that it held."""
    redacted = redact(without_private(strip_controls(untrusted)).strip())
    return redacted.text, redacted.kinds


def clean_exported(untrusted: str) -> tuple[str, tuple[str, ...]]:
    """As `clean`, for a text that a store held. Rules that are newer than it must not destroy it.

    No store ever held a provider's key, so a text with one is new. Any other is kept whole, and
    is classed private if it holds a credential.
    """
    text = strip_controls(untrusted).strip()
    return clean(text) if any(shapes.find(text, text.lower())) else (text, ())


def clean_label(untrusted: str | None) -> str | None:
    return (" ".join(clean(untrusted)[0].split()) or None) if untrusted else None


def clean_namespace(untrusted: str | None) -> str | None:
    """However it is spelled, there is one household namespace."""
    name = clean_label(untrusted and unicodedata.normalize("NFC", untrusted))
    return HOUSEHOLD if name and name.casefold() == HOUSEHOLD else name


def usual_namespace(call: Call) -> str | None:
    """The default; for a mind that is kept out of that, the first of its own."""
    choices = DEFAULT_NAMESPACE, *(call.caller.namespaces or ()), HOUSEHOLD
    return next(filter(call.caller.reaches, choices), None)


def namespace_for(call: Call, untrusted: str | None) -> str:
    """Where a write goes, if the caller may write there."""
    caller, named = call.caller, clean_namespace(untrusted or usual_namespace(call))
    if named and caller.reaches(named):
        return named
    if named == HOUSEHOLD:
        raise Denied(f"writing to that namespace needs the grant {HOUSEHOLD!r}.")
    theirs = ", ".join(caller.namespaces or ()) or "none"
    raise Denied(f"that namespace is not among this mind's, which are: {theirs}.")


def clean_project(untrusted: str | None) -> str | None:
    return clean(project_of(strip_controls(untrusted)))[0] if untrusted else None


def draft(call: Call, args: NewMemory, *, imported: bool = False, exported: bool = False) -> Draft:
    if args.force and not call.caller.is_person:
        raise Denied("only the person can force a store. Leave 'force' out.")
    kind = args.kind or ("user" if call.caller.is_person else "note")
    _check_size(args.text)
    text, redacted = clean_exported(args.text) if exported else clean(args.text)
    abridged = not exported and without_private(args.text) != args.text
    if abridged and not text:
        raise Refusal(
            "All of the text is marked <private>, so nothing was kept. To keep it and hide it "
            "from agents, leave the marks out and give it the class private."
        )
    if not text:
        raise Refusal("The text is empty. Give the thing to remember.")
    # Redaction may have lengthened an exported text. An echo is rejected later, for what it is.
    if not exported and not is_echo(text):
        _check_length(args.text, kind, own_words=call.caller.is_person)
    recorded_at = now()
    said = _when_said(call, args.at, recorded_at)
    event = event_span(text, said)
    namespace, domain = namespace_for(call, args.namespace), clean_label(args.domain) or "general"
    key = args.idempotency_key
    memory = Memory(
        id=new_id(),
        text=text,
        kind=kind,
        type=args.type or _type_of(text, kind, happened=event is not None),
        domain=domain,
        importance=KINDS[kind].importance if args.importance is None else args.importance,
        namespace=namespace,
        writer=IMPORTED if imported else call.caller.name,
        at=said.timestamp(),
        event_start=(event.start if event else said).timestamp(),
        event_end=last_moment(event) if event else said.timestamp(),
        recorded_at=recorded_at,
        # As declared. The pipeline raises it to what the text shows.
        sensitivity=highest(args.sensitivity or "", domain.lower()),
        provisional=args.provisional,
        subtype=clean_label(args.subtype),
        source=clean_label(args.source),
        metadata=metadata.pack(args.metadata),
        retry_key=derived_id(call.caller.name, namespace, ascii(key)) if key else None,
        project=clean_project(args.project),
        session=clean_label(args.session),
        ref=clean_label(args.ref),
    )
    supersedes = (args.supersedes,) if args.supersedes else ()
    memory = _tied(call, memory, args)
    return Draft(memory, redacted, supersedes, args.force, imported, imported, exported, abridged)


def revision_of(call: Call, old: Memory, text: str, at: str | None = None) -> Draft:
    """A draft that replaces a memory and takes over its filing."""
    filing = {name: vars(old)[name] for name in ("type", "domain", "importance", "namespace")}
    new = draft(call, NewMemory(text=text, kind=old.kind, at=at, **filing))
    kept = ("project", "session", "ref", "subtype", "source", "metadata")
    memory = replace(new.memory, **{name: vars(old)[name] for name in kept})
    if at is None:  # a correction wins even over a memory dated in the future
        memory = replace(memory, at=max(memory.at, old.at))
    return replace(new, memory=memory, supersedes=(old.id,), vetted=True)


def _check_size(text: str) -> None:
    if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal(
            "The text is larger than 64 KiB. Split it into one memory for each topic, or save it "
            "as Markdown and run: yantrik import FILE"
        )


def _check_length(text: str, kind: Kind, *, own_words: bool) -> None:
    limit = KINDS["decision" if kind == "user" and not own_words else kind].max_characters
    if len(text.strip()) > limit:
        raise Refusal(
            f"A memory of kind {kind} holds at most {limit} characters, and this has "
            f"{len(text.strip())}. Split it into one memory for each fact, each naming its subject."
        )


def _when_said(call: Call, untrusted: str | None, default: float) -> datetime:
    """In the writer's zone, where "yesterday" is to be read."""
    if untrusted is None:
        return datetime.fromtimestamp(default, call.zone)
    said = call.period("at", untrusted).start
    return said if said.utcoffset() else said.astimezone(call.zone)


def _type_of(text: str, kind: Kind, *, happened: bool) -> Type:
    if _HOW_TO.match(text):
        return "procedural"
    return "episodic" if happened or kind == "file_edit" else "semantic"


def _tied(call: Call, memory: Memory, args: NewMemory) -> Memory:
    if args.file is None:
        return memory
    file = clean(args.file)[0]
    if not Path(file).is_absolute():
        raise Refusal("Bad argument 'file': give an absolute path.")
    # Not for a mind, which would learn of files that it cannot read itself.
    readable = call.caller.is_person and not call.core.paths.system
    found = args.file_hash or (file_hash(file) if readable else None)
    if found is None:
        raise Refusal(f"The service cannot read {file}. Pass its SHA-256 as 'file_hash'.")
    return replace(memory, file=file, file_hash=found)
