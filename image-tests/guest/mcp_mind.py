"""Recall over one MCP connection, before and after a command: mcp_mind.py TOKEN QUERY COMMAND."""

import asyncio
import json
import subprocess
import sys

from mcp import Client
from mcp.client.oauth import BearerAuth


async def main(token, query, command):
    async with Client("http://127.0.0.1:7440/mcp", auth=BearerAuth(token)) as client:
        before = await client.call_tool("recall", {"query": query})
        subprocess.run(command, shell=True, check=True)
        after = await client.call_tool("recall", {"query": query})
    print(json.dumps([[reply.is_error, reply.content[0].text] for reply in (before, after)]))


asyncio.run(main(*sys.argv[1:]))
