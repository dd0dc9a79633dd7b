"""mcp: the memory as an agent's tools."""

import os

import click

from yantrik.surface.wire import Denied


@click.command()
def mcp() -> None:
    """Serve MCP on stdio, as the mind whose token is in YANTRIK_TOKEN.

    An agent starts this itself. Put it in the agent's MCP settings:

    \b
      {"command": "yantrik", "args": ["mcp"], "env": {"YANTRIK_TOKEN": "..."}}
    """
    token = os.environ.get("YANTRIK_TOKEN", "").strip()
    if not token:
        raise Denied(
            "yantrik mcp never acts as the person, and YANTRIK_TOKEN is not set. Make a token "
            "with: yantrik mind add NAME --grant recall_ordinary --grant remember"
        )
    from yantrik.gateway.mcp.stdio import serve

    serve(token)
