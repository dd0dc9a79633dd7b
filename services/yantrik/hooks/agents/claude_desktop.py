"""Claude Desktop. Its chat has MCP servers, and no hooks."""

from yantrik.hooks.agent import Agent


class ClaudeDesktop(Agent):
    title, program = "Claude Desktop", "claude-desktop"
    advice = "It has no hooks, so it knows only what it asks the memory for."
    home = ("XDG_CONFIG_HOME", ".config", "Claude")
    server_file = ("XDG_CONFIG_HOME", ".config", "Claude/claude_desktop_config.json")


AGENT = ClaudeDesktop()
