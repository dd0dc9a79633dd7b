"""Stand-ins for the coding tools. They really run each command, and report it as that tool does."""

import json
import os
import secrets
import subprocess
from pathlib import Path

from tests.support.machine import BIN

GRANTS = ("recall_ordinary", "remember", "forget")
ENV = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "YANTRIK_"))} | {
    "PATH": f"{BIN}:{os.environ['PATH']}",
    "LC_ALL": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}


def sh(command, cwd):
    return subprocess.run(
        ["bash", "-c", command],
        cwd=cwd,
        env=ENV,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def repository(path):
    path.mkdir(parents=True)
    assert sh("git init -q -b main && git commit -q --allow-empty -m Start", path).returncode == 0
    return path


class Tool:
    """One session. Each method returns what the tool would add to its model's context."""

    name = shell = writer = None
    prompted, after = "UserPromptSubmit", "PostToolUse"
    call_id = "tool_use_id"

    def __init__(self, machine, folder, *grants, mind=None, namespaces=None):
        self.machine, self.folder, self.session = machine, folder, secrets.token_hex(8)
        token = machine.token(mind or self.name, *grants or GRANTS, namespaces=namespaces)
        # A busy test machine must not decide whether an answer comes in time.
        self.env = {"YANTRIK_TOKEN": token, "YANTRIK_HOOK_MILLISECONDS": "30000"}

    def send(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.folder)}
        done = self.machine.run(
            self.name, program="yantrik-hook", stdin=json.dumps(payload | fields), **self.env
        )
        assert done.stderr == ""
        return done.stdout and self.context_in(done.stdout, event)

    def context_in(self, stdout, event):
        (said,) = (reply := json.loads(stdout)).values()
        assert [*reply, *said] == ["hookSpecificOutput", "hookEventName", "additionalContext"]
        assert said["hookEventName"] == event
        return said["additionalContext"]

    def start(self):
        return self.send("SessionStart", source="startup")

    def prompt(self, text):
        return self.send(self.prompted, prompt=text)

    def run(self, command):
        done = sh(command, self.folder)
        return self.report(command, done.returncode, done.stdout)

    def report(self, command, status=0, output="", **more):
        event, fields = self.ending(status, output)
        return self.used(event, self.shell, {"command": command}, **fields | more)

    def write(self, name, content):
        (path := Path(self.folder, name)).write_text(content)
        return self.used(self.after, self.writer, {"file_path": str(path), "content": content})

    def used(self, event, tool, given, **fields):
        call = {self.call_id: f"call_{secrets.token_hex(8)}"} if self.call_id else {}
        return self.send(event, tool_name=tool, tool_input=given, **call | fields)


class Claude(Tool):
    name, shell, writer = "claude", "Bash", "Write"

    def ending(self, status, output):
        if status:
            failure = {"error": f"Exit code {status}\n{output}", "is_interrupt": False}
            return "PostToolUseFailure", failure | {"duration_ms": 1250}
        response = {"stdout": output, "stderr": "", "interrupted": False}
        return self.after, {"tool_response": response, "duration_ms": 1250}


class Gemini(Tool):
    name, shell, writer = "gemini", "run_shell_command", "write_file"
    prompted, after, call_id = "BeforeAgent", "AfterTool", None

    def ending(self, status, output):
        lines = [f"Output: {output.strip() or '(empty)'}", *[f"Exit Code: {status}"] * bool(status)]
        body = "\n".join([*lines, "Process Group PGID: 4242"])
        content = f'<untrusted_context source="tool">\n{body}\n</untrusted_context>'
        return self.after, {"tool_response": {"llmContent": content, "returnDisplay": output}}


class Codex(Tool):
    name, shell = "codex", "Bash"

    def ending(self, status, output):
        return self.after, {"tool_response": output, "transcript_path": None}

    def write(self, name, content):
        Path(self.folder, name).write_text(content)
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch"
        return self.used(self.after, "apply_patch", {"command": patch}, tool_response="Success.")


class Kimi(Tool):
    name, shell, call_id = "kimi", "Bash", "tool_call_id"

    def context_in(self, stdout, event):
        assert event == self.prompted
        return stdout

    def prompt(self, text):
        return super().prompt([{"type": "text", "text": text}, {"type": "image_url"}])

    def ending(self, status, output):
        if status:
            message = f"{output}\nCommand failed with exit code: {status}."
            return "PostToolUseFailure", {"error": {"message": message}}
        return self.after, {"tool_output": output[:2000]}

    def write(self, name, content):
        Path(self.folder, name).write_text(content)
        return self.used(self.after, "Write", {"path": name, "content": content})


def attempts(result):
    """A lookup's three lists, as texts."""
    return (
        [one["fix"] for one in result["worked"]],
        [one["tried"] for one in result["did_not_work"]],
        [one["fix"] for one in result["unverified"]],
    )
