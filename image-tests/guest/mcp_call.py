"""Print the text that one MCP tool gives: mcp_call.py TOKEN TOOL JSON."""

import asyncio
import json
import sys

from mcp import Client
from mcp.client.oauth import BearerAuth


async def main(token, tool, arguments):
    async with Client("http://127.0.0.1:7440/mcp", auth=BearerAuth(token)) as client:
        reply = await client.call_tool(tool, json.loads(arguments))
    print(reply.content[0].text)


asyncio.run(main(*sys.argv[1:]))
