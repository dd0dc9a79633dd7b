"""This shell's YANTRIK_LLM__* variables. Commands pass them on, as the daemon has its own."""

import json
import os

from yantrik.surface.wire import Json

PREFIX = "YANTRIK_LLM__"
_WRITTEN_AS_JSON = ("keys", "share_with")


def overrides() -> Json | None:
    given = {
        name[len(PREFIX) :].lower(): value
        for name, value in os.environ.items()
        if name.upper().startswith(PREFIX)
    }
    return {key: _value(key, text) for key, text in given.items()} or None


def _value(key: str, text: str) -> object:
    try:
        return json.loads(text) if key in _WRITTEN_AS_JSON else text
    except ValueError:
        return text  # the service says what is wrong with it
