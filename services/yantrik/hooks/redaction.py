"""Redacting a hook's event. Every event passes through here before it is stored or spooled."""

from yantrik.hooks.events import MAX_CHARACTERS
from yantrik.hooks.gist import gist
from yantrik.hooks.private_marks import without_private
from yantrik.hooks.turns import typed
from yantrik.redaction import redact, strip_controls
from yantrik.redaction.key_files import is_credentials_name
from yantrik.surface.wire import Json

_LIMITS = {
    "text": 2000,
    "error": 2000,
    "project": 2000,
    "folder": 2000,
    "session": 200,
    "branch": 200,
}
_MAX_DIFF = 2000
_MOST_SECRETS = 2
_MAX_FILE_NAME = 200


def redact_event(untrusted: Json) -> Json:
    """Return the event redacted and shortened. Of a command's output, only the error is kept."""
    event = {name: value for name, value in untrusted.items() if name != "output"}
    if event["kind"] == "prompt":
        event["text"] = typed(strip_controls(event.get("text", "")))
    if output := untrusted.get("output"):
        event["error"] = gist(without_private(output), failed=bool(event.get("status")))
    if event.get("diff"):
        event["diff"] = _redact_diff(event.get("text", ""), event["diff"])
    if "files" in event:
        event["files"] = [_redact_field(name, _MAX_FILE_NAME) for name in event["files"]]
    # An agent says what is left to do at the end of its message.
    limits = _LIMITS | {"text": MAX_CHARACTERS} if event["kind"] in ("stop", "compact") else _LIMITS
    return event | {
        name: _redact_field(event[name], most) for name, most in limits.items() if name in event
    }


def _redact_diff(path: str, untrusted: str) -> str:
    """Return the diff redacted and shortened, or "" if its file or its lines hold a store of keys.

    The signs are taken off first, since "+TOKEN=..." is not what a setting looks like.
    """
    lines = strip_controls(untrusted).split("\n")
    bare = "\n".join(line[1:] for line in lines)
    if is_credentials_name(path) or "PRIVATE KEY" in bare or without_private(bare) != bare:
        return ""
    safe = redact(bare).text.split("\n")
    if len(safe) != len(lines) or sum("[redacted: " in line for line in safe) > _MOST_SECRETS:
        return ""
    whole = "\n".join(line[:1] + text for line, text in zip(lines, safe, strict=True))
    return whole if len(whole) <= _MAX_DIFF else whole[: _MAX_DIFF - 2].rpartition("\n")[0] + "\n…"


def _redact_field(untrusted: str, limit: int) -> str:
    """Redact first and shorten afterwards, since half a secret would not be recognised."""
    text = redact(without_private(strip_controls(untrusted)).strip()).text
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
