"""Reading what a model was asked to give as JSON."""

import json

from yantrik.surface.wire import Json

_MAX_CHARACTERS = 100_000


def json_in(text: str) -> Json | None:
    """The one JSON object in a reply, fenced or not. None if it is broken or there are several."""
    if len(text) > _MAX_CHARACTERS or (start := text.find("{")) < 0:
        return None
    try:
        found: Json
        found, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        json.dumps(found, ensure_ascii=False, allow_nan=False).encode()  # no half characters
    except (ValueError, RecursionError):
        return None
    return None if "{" in text[end:] else found
