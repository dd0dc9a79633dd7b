"""Writing one conversation as each agent would have kept it.

path = write("codex", home, [User("Fix it"), Run("make", 2, "error"), Reply("Done")], folder)
"""

import json
import re
import sqlite3
import uuid
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

START = 1_770_000_000
STEP_SECONDS = 10


@dataclass
class User:
    text: str


@dataclass
class Reply:
    text: str


@dataclass
class Run:
    command: str
    status: int = 0
    output: str = ""


@dataclass
class Change:
    path: str
    old: str = "old"
    new: str = "new"


def write(kind, home, steps, folder="/srv/shop", start=START, session=None):
    """Write the steps under `home`, and return the file. Step n has the call id SESSION-n."""
    session = session or str(uuid.uuid4())
    timed = [(f"{session}-{n}", start + n * STEP_SECONDS, step) for n, step in enumerate(steps)]
    return WRITERS[kind](Path(home), timed, str(folder), start, session)


def save(path, lines, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return path


def iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _slug(folder):
    return re.sub(r"[^A-Za-z0-9]", "-", folder)


def _text(text, kind="text"):
    return [{"type": kind, "text": text}]


def _role(step):
    return "user" if isinstance(step, User) else "assistant"


def _spoken(steps):
    return [entry for entry in steps if isinstance(entry[2], User | Reply)]


def _tool(step, names, keys):
    """Return the tool's name and arguments, in an agent's own spelling."""
    if isinstance(step, Run):
        return names[0], {"command": step.command}
    return names[1], dict(zip(keys.split(), (step.path, step.old, step.new), strict=True))


def _claude(home, steps, folder, start, session):
    lines = []

    def add(ref, at, role, content, **more):
        parent = lines[-1]["uuid"] if lines else None
        message = {"role": role, "content": content, "id": f"msg_{ref}"}
        lines.append(
            {"parentUuid": parent, "isSidechain": False, "cwd": folder, "sessionId": session}
            | {"type": role, "message": message, "uuid": ref, "timestamp": iso(at), **more}
        )

    for ref, at, step in steps:
        if isinstance(step, User | Reply):
            add(ref, at, _role(step), step.text if isinstance(step, User) else _text(step.text))
            continue
        name, given = _tool(step, ("Bash", "Edit"), "file_path old_string new_string")
        add(ref, at, "assistant", [{"type": "tool_use", "id": ref, "name": name, "input": given}])
        run = step if isinstance(step, Run) else Run("")
        text = f"Exit code {run.status}\n{run.output}" if run.status else run.output
        result = {"type": "tool_result", "tool_use_id": ref, "is_error": bool(run.status)}
        details = f"Error: {text}" if run.status else {"stdout": text, "interrupted": False}
        add(f"{ref}-result", at + 1, "user", [result | {"content": text}], toolUseResult=details)
    return save(home / ".claude/projects" / _slug(folder) / f"{session}.jsonl", lines)


def _codex(home, steps, folder, start, session):
    rows = [(start, "session_meta", {"id": session, "cwd": folder, "source": "cli"})]
    for ref, at, step in steps:
        if isinstance(step, User | Reply):
            part, event = ("input", "user") if isinstance(step, User) else ("output", "agent")
            message = {"role": _role(step), "content": _text(step.text, f"{part}_text")}
            rows.append((at, "response_item", {"type": "message", **message}))
            rows.append((at, "event_msg", {"type": f"{event}_message", "message": step.text}))
            continue
        if isinstance(step, Run):
            arguments = json.dumps({"cmd": step.command, "workdir": folder})
            call = {"type": "function_call", "name": "exec_command", "arguments": arguments}
            header = f"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code {step.status}"
            output = f"{header}\nOriginal token count: 9\nOutput:\n{step.output}"
        else:
            rows_of = [f"-{row}" for row in step.old.splitlines()]
            rows_of += [f"+{row}" for row in step.new.splitlines()]
            patch = ["*** Begin Patch", f"*** Update File: {step.path}", *rows_of, "*** End Patch"]
            call = {"type": "custom_tool_call", "name": "apply_patch", "input": "\n".join(patch)}
            output = json.dumps({"output": "Success.", "metadata": {"exit_code": 0}})
        answer = {"type": f"{call['type']}_output", "call_id": ref, "output": output}
        rows += [(at, "response_item", call | {"call_id": ref}), (at + 1, "response_item", answer)]
    name = f"{iso(start)[:10].replace('-', '/')}/rollout-{iso(start)[:10]}-{session}.jsonl"
    lines = [{"timestamp": iso(at), "type": kind, "payload": payload} for at, kind, payload in rows]
    return save(home / ".codex/sessions" / name, lines)


def _gemini(home, steps, folder, start, session):
    lines = [{"sessionId": session, "projectHash": "0b7d", "startTime": iso(start), "kind": "main"}]
    for ref, at, step in steps:
        message = {"id": ref, "timestamp": iso(at), "type": "gemini", "content": ""}
        if isinstance(step, User):
            lines.append(message | {"type": "user", "content": [{"text": step.text}]})
        elif isinstance(step, Reply):
            lines.append(message | {"content": step.text})
        else:
            names = ("run_shell_command", "replace")
            name, given = _tool(step, names, "file_path old_string new_string")
            run = step if isinstance(step, Run) else Run("")
            code = f"\nExit Code: {run.status}" if run.status else ""
            output = f"Output: {run.output or '(empty)'}{code}\nProcess Group PGID: 7"
            result = [{"functionResponse": {"id": ref, "response": {"output": output}}}]
            call = {"id": ref, "name": name, "args": given, "result": result, "status": "success"}
            lines += [message, message | {"toolCalls": [call]}]
        lines.append({"$set": {"lastUpdated": iso(at)}})
    project = home / ".gemini/tmp" / _slug(folder)
    path = save(project / f"chats/session-{session}.jsonl", lines)
    (project / ".project_root").write_text(folder)
    return path


def _kimi(home, steps, folder, start, session):
    lines = [{"type": "metadata", "protocol_version": "1.4", "created_at": start * 1000}]
    for ref, at, step in steps:
        time, events = {"time": at * 1000}, []
        if isinstance(step, User):
            origin = {"origin": {"kind": "user"}}
            message = {"role": "user", "content": _text(step.text), **origin}
            lines.append({"type": "turn.prompt", "input": _text(step.text), **origin, **time})
            lines.append({"type": "context.append_message", "message": message, **time})
        elif isinstance(step, Reply):
            part = _text(step.text)[0]
            events = [{"type": "content.part", "uuid": ref, "stepUuid": ref, "part": part}]
        else:
            name, given = _tool(step, ("Bash", "Edit"), "path old_string new_string")
            run = step if isinstance(step, Run) else Run("")
            failure = f"\nCommand failed with exit code: {run.status}." if run.status else ""
            result = {"output": run.output + failure, "isError": bool(run.status)}
            events = [
                {"type": "tool.call", "toolCallId": ref, "name": name, "args": given},
                {"type": "tool.result", "toolCallId": ref, "result": result},
            ]
        lines += [{"type": "context.append_loop_event", "event": e, **time} for e in events]
    place = home / ".kimi-code/sessions" / _slug(folder) / session
    entry = {"sessionId": session, "sessionDir": str(place), "workDir": folder}
    save(home / ".kimi-code/session_index.jsonl", [entry], "a")
    return save(place / "agents/main/wire.jsonl", lines)


def _copilot(home, steps, folder, start, session):
    rows = [("start", start, "session.start", {"sessionId": session, "context": {"cwd": folder}})]
    for ref, at, step in steps:
        if isinstance(step, User | Reply):
            rows.append((ref, at, f"{_role(step)}.message", {"content": step.text}))
            continue
        name, given = _tool(step, ("bash", "edit"), "path old_str new_str")
        call = {"toolCallId": ref, "toolName": name, "arguments": given}
        is_run = isinstance(step, Run)
        text = f"{step.output}\n<exited with exit code {step.status}>" if is_run else "Updated."
        result = {"toolCallId": ref, "success": True, "result": {"content": text}}
        rows.append((ref, at, "tool.execution_start", call))
        rows.append((f"{ref}-result", at + 1, "tool.execution_complete", result))
    lines = [{"type": k, "data": d, "id": ref, "timestamp": iso(at)} for ref, at, k, d in rows]
    return save(home / ".copilot/session-state" / session / "events.jsonl", lines)


def _cursor(home, steps, folder, start, session):
    lines = []
    for _, _, step in steps:
        if isinstance(step, User):
            content = _text(f"<user_query>\n{step.text}\n</user_query>")
        elif isinstance(step, Reply):
            content = _text(step.text)
        else:
            name, given = _tool(step, ("Shell", "StrReplace"), "path old_string new_string")
            content = [*_text("[REDACTED]"), {"type": "tool_use", "name": name, "input": given}]
        lines.append({"role": _role(step), "message": {"content": content}})
    project = home / ".cursor/projects" / _slug(folder)
    save(project / ".workspace-trusted", [{"workspacePath": folder}])
    return save(project / "agent-transcripts" / session / f"{session}.jsonl", lines)


_OPENCODE_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS `session` (id, parent_id, directory, title, revert, time_created);
CREATE TABLE IF NOT EXISTS `message` (id, session_id, time_created, data);
CREATE TABLE IF NOT EXISTS `part` (id, message_id, data);
"""


def _opencode(home, steps, folder, start, session):
    path = home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_OPENCODE_SCHEMA)
        row = (session, folder, start * 1000)
        database.execute("INSERT INTO session VALUES (?, NULL, ?, '', NULL, ?)", row)
        for ref, at, step in steps:
            if isinstance(step, User | Reply):
                part = _text(step.text)[0]
            else:
                name, given = _tool(step, ("bash", "edit"), "filePath oldString newString")
                state = {"status": "completed", "input": given}
                if isinstance(step, Run):
                    state |= {"output": step.output, "metadata": {"exit": step.status}}
                part = {"type": "tool", "tool": name, "callID": ref, "state": state}
            message = json.dumps({"role": _role(step), "time": {"created": at * 1000}})
            row = (ref, session, at * 1000, message)
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row)
            database.execute("INSERT INTO part VALUES (?, ?, ?)", (ref, ref, json.dumps(part)))
    return path


def _chatgpt(home, steps, folder, start, session):
    nodes, last = {"root": {"message": None, "parent": None}}, "root"
    for ref, at, step in _spoken(steps):
        message = {"id": ref, "author": {"role": _role(step)}, "create_time": at + 0.0}
        content = {"content_type": "text", "parts": [step.text]}
        nodes[ref], last = {"message": message | {"content": content}, "parent": last}, ref
    chat = {"title": "Chat", "create_time": start, "mapping": nodes, "current_node": last}
    return save(home / "chatgpt/conversations.json", [[chat | {"conversation_id": session}]])


def _claude_export(home, steps, folder, start, session):
    messages = [
        {"uuid": ref, "text": step.text, "content": _text(step.text), "created_at": iso(at)}
        | {"sender": "human" if isinstance(step, User) else "assistant"}
        for ref, at, step in _spoken(steps)
    ]
    chat = {"uuid": session, "name": "Chat", "created_at": iso(start), "chat_messages": messages}
    return save(home / "claude-export/conversations.json", [[chat]])


def _plain(home, steps, folder, start, session):
    lines = [
        {"role": _role(step), "text": step.text, "at": iso(at), "session": session, "ref": ref}
        for ref, at, step in _spoken(steps)
    ]
    return save(home / f"{session}.jsonl", lines)


WRITERS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "kimi": _kimi,
    "opencode": _opencode,
    "copilot": _copilot,
    "cursor": _cursor,
    "chatgpt": _chatgpt,
    "claude-export": _claude_export,
    "plain": _plain,
}
