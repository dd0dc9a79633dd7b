"""Redacting a hook's event. Every event passes through here before it is stored or spooled."""

from yantrik.hooks.gist import gist
from yantrik.hooks.private_marks import without_private
from yantrik.hooks.turns import typed
from yantrik.redaction import redact, strip_controls
from yantrik.surface.wire import Json

_LIMITS = {"text": 2000, "error": 2000, "project": 2000, "folder": 2000, "session": 200}
_MAX_FILE_NAME = 200


def redact_event(untrusted: Json) -> Json:
    """Return the event redacted and shortened. Of a command's output, only the error is kept."""
    event = {name: value for name, value in untrusted.items() if name != "output"}
    if event["kind"] == "prompt":
        event["text"] = typed(strip_controls(event.get("text", "")))
    if output := untrusted.get("output"):
        event["error"] = gist(without_private(output), failed=bool(event.get("status")))
    if "files" in event:
        event["files"] = [_redact_field(name, _MAX_FILE_NAME) for name in event["files"]]
    return event | {
        name: _redact_field(event[name], most) for name, most in _LIMITS.items() if name in event
    }


def _redact_field(untrusted: str, limit: int) -> str:
    """Redact first and shorten afterwards, since half a secret would not be recognised."""
    text = redact(without_private(strip_controls(untrusted)).strip()).text
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
