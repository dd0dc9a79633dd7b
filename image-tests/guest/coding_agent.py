"""Run commands as a coding agent would, with its settings' hooks: coding_agent.py NAME COMMAND...

Prints what the hooks tell the model.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

name, *commands = sys.argv[1:]
hooks = json.loads(Path.home().joinpath(f".{name}/settings.json").read_text())["hooks"]

for command in commands:
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=False)
    status, output = done.returncode, done.stdout + done.stderr
    if name == "gemini":
        content = f"Output: {output or '(empty)'}" + f"\nExit Code: {status}" * bool(status)
        event, tool = "AfterTool", "run_shell_command"
        fields = {"tool_response": {"llmContent": content}}
    elif status:
        event, tool = "PostToolUseFailure", "Bash"
        fields = {"error": f"Exit code {status}\n{output}"}
    else:
        event, tool, fields = "PostToolUse", "Bash", {"tool_response": {"stdout": output}}
    where = {"hook_event_name": event, "session_id": str(os.getpid()), "cwd": str(Path.cwd())}
    payload = json.dumps(where | fields | {"tool_name": tool, "tool_input": {"command": command}})
    hook = hooks[event][0]["hooks"][0]["command"]
    if reply := subprocess.check_output(["sh", "-c", hook], input=payload, text=True):
        print(json.loads(reply)["hookSpecificOutput"]["additionalContext"])
