"""mcp: the memory as an agent's tools."""

import os

import click

from yantrik.connect.saved_files import saved_token
from yantrik.host.paths import locate
from yantrik.policy import rights
from yantrik.surface.wire import Denied


@click.command()
@click.option("--as", "mind", metavar="NAME", help="Use the token that `yantrik connect` saved.")
def mcp(mind: str | None) -> None:
    """Serve MCP on stdio, as a connected mind or YANTRIK_TOKEN's.

    An agent starts this itself. `yantrik connect` puts it in the MCP settings of the agents
    that it knows. For any other:

    \b
      {"command": "yantrik", "args": ["mcp"], "env": {"YANTRIK_TOKEN": "..."}}
    """
    token = os.environ.get("YANTRIK_TOKEN", "").strip()
    if not token and mind is not None:
        token = _token_of(mind)
    if not token:
        raise Denied(
            "yantrik mcp never acts as the person, and YANTRIK_TOKEN is not set. Make a token "
            "with: yantrik mind add NAME --grant recall_ordinary --grant remember"
        )
    from yantrik.gateway.mcp.stdio import serve

    serve(token)


def _token_of(untrusted: str) -> str:
    if fault := rights.name_fault(name := rights.spell_name(untrusted)):
        raise click.BadParameter(fault, param_hint="--as")
    if not (token := saved_token(name)):
        raise Denied(
            f"there is no token in {locate().token_file(name)}. Run: yantrik connect {name}"
        )
    return token
