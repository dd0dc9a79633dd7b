"""Making a caller's text safe to store and show: no secrets, controls or <private> parts."""

import unicodedata

from yantrik.hooks.private_marks import without_private
from yantrik.host.projects import project_of
from yantrik.memory.access.call import Call
from yantrik.policy.rights import DEFAULT_NAMESPACE, HOUSEHOLD
from yantrik.redaction import redact, shapes, strip_controls
from yantrik.surface.wire import Denied


def redact_text(untrusted: str) -> tuple[str, tuple[str, ...]]:
    """Return the safe text, and the kinds of secret that were taken out."""
    redacted = redact(without_private(strip_controls(untrusted)).strip())
    return redacted.text, redacted.kinds


def redact_exported(untrusted: str) -> tuple[str, tuple[str, ...]]:
    """As `redact_text`, for a text that a store once held. Newer rules must not destroy it.

    No store ever held a provider's key, so a text with one is new. Any other is kept whole, and
    is classed private if it holds a credential.
    """
    text = strip_controls(untrusted).strip()
    return redact_text(text) if any(shapes.find(text, text.lower())) else (text, ())


def as_text(untrusted: str) -> str:
    return redact_text(untrusted)[0]


def as_label(untrusted: str | None) -> str | None:
    return (" ".join(as_text(untrusted).split()) or None) if untrusted else None


def as_project(untrusted: str | None) -> str | None:
    return as_text(project_of(strip_controls(untrusted))) if untrusted else None


def as_namespace(untrusted: str | None) -> str | None:
    """Return the namespace as a label, with any spelling of "household" as that one namespace."""
    name = as_label(untrusted and unicodedata.normalize("NFC", untrusted))
    return HOUSEHOLD if name and name.casefold() == HOUSEHOLD else name


def usual_namespace(call: Call) -> str | None:
    """Return the default namespace, or for a mind that is kept out of that, its own first."""
    choices = DEFAULT_NAMESPACE, *(call.caller.namespaces or ()), HOUSEHOLD
    return next(filter(call.caller.reaches, choices), None)


def namespace_for(call: Call, untrusted: str | None) -> str:
    """Return the namespace that a write goes to, or raise if the caller may not write there."""
    caller, named = call.caller, as_namespace(untrusted or usual_namespace(call))
    if named and caller.reaches(named):
        return named
    if named == HOUSEHOLD:
        raise Denied(f"writing to that namespace needs the grant {HOUSEHOLD!r}.")
    theirs = ", ".join(caller.namespaces or ()) or "none"
    raise Denied(f"that namespace is not among this mind's, which are: {theirs}.")
