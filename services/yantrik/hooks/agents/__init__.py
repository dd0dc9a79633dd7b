"""The coding agents, one to a file. The file's name is the agent's, with _ for a hyphen."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.hooks.agent import Agent


def names() -> list[str]:
    files = [file for file in os.listdir(__path__[0]) if file.endswith(".py") and file[0].isalpha()]
    return sorted(file.removesuffix(".py").replace("_", "-") for file in files)


def load(name: str) -> Agent:
    """Import that agent's file and no other. This does without importlib, which is slow to load."""
    agent: Agent = __import__(f"{__name__}.{name.replace('-', '_')}", fromlist=["AGENT"]).AGENT
    return agent
