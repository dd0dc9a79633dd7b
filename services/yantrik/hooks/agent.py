"""What there is to know about a coding agent. Each file in agents/ says how its own differs.

The defaults are the names and formats that Claude Code began and most others follow.
"""

from __future__ import annotations

import json
import os

from yantrik.hooks import edits
from yantrik.hooks.events import Scene
from yantrik.hooks.payloads import field, record, respelled, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

Place = tuple[str, str, str]
"""A variable that names a folder, that folder's default in the home folder, and a path in it."""

Ending = tuple[int | None, str]
"""A command's exit status, or None if the agent does not tell it; and its output."""

_MAX_PATCHED_FILES = 50


class Agent:
    title: str
    program: str
    advice = ""  # what the person must do, or know, after connecting

    # Where its settings are. A file's suffix gives its format: .json, .toml, or .js for a plugin.
    home: Place  # exists if the agent is installed
    hook_file: Place | None = None
    server_file: Place
    predecessor: tuple[str, str] | None = None  # title and folder of one that cannot be connected
    json_comments = False
    json_trailing_commas = False
    reads_jsonc = False  # NAME.jsonc, if it exists, takes the place of NAME.json

    # How a hook and an MCP server are written there.
    grouped_hooks = True  # {"matcher", "hooks": [HOOK]}; else a flat list, in a file of "version" 1
    command_key, timeout_key = "command", "timeout"
    timeout = 3  # in the agent's unit. 3 seconds is the most that Codex allows at a session's end
    servers_key, environment_key = "mcpServers", "env"
    server_extras: tuple[tuple[str, object], ...] = ()
    arguments_in_command = False

    # Its names for the events that we hook, or "" for one that it lacks or that we do not need.
    on_start = "SessionStart"  # with no matcher, so also after a resume or a compaction
    on_prompt = "UserPromptSubmit"
    on_command = "PreToolUse"  # only to time a command
    on_result = "PostToolUse"
    on_failure = "PostToolUseFailure"
    on_edit = ""  # if edits have an event of their own
    on_stop = "Stop"
    on_compact = "PreCompact"
    on_end = "SessionEnd"

    shells: tuple[str, ...] = ("Bash",)
    editors: tuple[str, ...] = ("Write", "Edit")
    lends_hooks = False  # other agents run the hooks in its file too: see callers.py

    def events(self, payload: Json) -> list[Json]:
        """Return the events that a payload in the usual form stands for."""
        call = payload.get("tool_use_id") or payload.get("tool_call_id") or ""
        session = payload.get("session_id") or ""
        scene = Scene(payload.get("cwd") or os.curdir, str(session), str(call))
        if not (event := payload.get("hook_event_name")):
            return []
        if event in (self.on_command, self.on_result, self.on_failure, self.on_edit):
            return self._tool_events(scene, payload)
        if event in (self.on_stop, self.on_compact):
            kind = "stop" if event == self.on_stop else "compact"
            return scene.event(kind, self._last_message(payload))
        if event == self.on_prompt:
            from yantrik.hooks.turns import typed

            # Before the text is shortened, which could cut off a closing tag.
            return scene.event("prompt", typed(text(payload.get("prompt"))))
        if event == self.on_end:
            return scene.event("session_end", text(payload.get("reason"))[:100])
        return scene.event("session_start") if event == self.on_start else []

    def usual(self, payload: Json) -> Json:
        """Return the payload with the usual field names. The other methods get this form."""
        return payload

    def ending(self, payload: Json) -> Ending:
        """Return how a command ended. Give a status only if the agent vouches for it."""
        return None, text(payload.get("tool_response"))

    def changes(self, payload: Json) -> list[edits.Edit]:
        """Return the edits that one of its `editors` made."""
        given, response = record(payload.get("tool_input")), payload.get("tool_response")
        if field(response, "error"):
            return []
        if patch := text([given.get(name) for name in ("patch", "patchText", "input")]):
            return edits.of_patch(patch)
        return edits.of_call(respelled(given), response)

    def said(self, line: Json) -> str:
        """Return the agent's message in this line of its transcript, if the line has one."""
        return ""

    def hears(self, kind: str) -> str:
        """Return when it can take the context for an event: always, at_prompts or never."""
        return "always"

    def reply(self, payload: Json, context: str) -> str:
        said = {"hookEventName": payload["hook_event_name"], "additionalContext": context}
        return json.dumps({"hookSpecificOutput": said})

    def _tool_events(self, scene: Scene, payload: Json) -> list[Json]:
        event, tool = payload["hook_event_name"], payload.get("tool_name")
        if tool in self.shells:
            return self._command(scene, payload)
        if event == self.on_edit or (event == self.on_result and tool in self.editors):
            changed = self.changes(payload)[:_MAX_PATCHED_FILES]
            return [found for edit in changed for found in scene.edit(*edit)]
        return []

    def _command(self, scene: Scene, payload: Json) -> list[Json]:
        given = record(payload.get("tool_input"))
        folders = (given.get(name) for name in ("dir_path", "cwd", "workdir", "working_directory"))
        there, line = (
            scene.within(text(next(filter(None, folders), ""))),
            text(given.get("command")),
        )
        if payload["hook_event_name"] == self.on_command:
            return there.command(line, kind="command_start")
        status, output = self.ending(payload)
        if status == 0 and (given.get("run_in_background") or given.get("is_background")):
            status = None
        took = payload.get("duration_ms")
        return there.command(line, status, output, took / 1000 if took is not None else None)

    def _last_message(self, payload: Json) -> str:
        from yantrik.hooks.last_message import end_of, in_transcript

        given = text(payload.get("last_assistant_message")).strip()
        return end_of(given or in_transcript(text(payload.get("transcript_path")), self.said))
