"""The plugin file that runs yantrik-hook in an agent that has no hooks in its settings."""

import json
from importlib.resources import files

from yantrik.connect import programs
from yantrik.connect.draft import Draft
from yantrik.hooks import agents

_MARK = "// Written by yantrik connect"


def put(draft: Draft, name: str) -> None:
    if draft.text.strip() and not draft.text.startswith(_MARK):
        raise draft.fault(0, "this is a plugin that yantrik connect did not write", "Rename it")
    source = (files(agents) / f"{name}.js").read_text()
    command = json.dumps(programs.hook_command(name))
    draft.splice(0, len(draft.text), source.replace('"HOOK_COMMAND"', command))


def remove(draft: Draft) -> None:
    if draft.text.startswith(_MARK):
        draft.splice(0, len(draft.text))
