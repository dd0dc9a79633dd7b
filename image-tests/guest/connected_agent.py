"""Use Claude Code's settings as it would, but pass on no token: connected_agent.py PROMPT FACT."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def main(prompt, fact):
    home = Path.home()
    env = {"HOME": str(home), "PATH": "/usr/bin", "YANTRIK_HOOK_MILLISECONDS": "30000"}
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"]["UserPromptSubmit"]
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": str(Path.cwd())}
    said = json.dumps(event | {"prompt": prompt})
    subprocess.run(
        group["hooks"][0]["command"], shell=True, env=env, input=said, text=True, check=True
    )
    entry = json.loads((home / ".claude.json").read_text())["mcpServers"]["yantrik"]
    async with Client(StdioServerParameters(**entry, env=env)) as client:
        reply = await client.call_tool("remember", {"text": fact})
    print(reply.content[0].text)


asyncio.run(main(*sys.argv[1:]))
