import json
import re

import pytest

from tests.support.machine import Memory
from tests.support.model import Endpoint, calls

ALL = ("recall_ordinary", "remember", "believe", "forget", "act")
# Variables that would lead to the files and agents of whoever runs the tests.
MOVES_FILES = re.compile(
    r"XDG_(DATA|CONFIG)_HOME|(CLAUDE|CODEX|COPILOT|CURSOR|GEMINI|KIMI|OPENCODE)_.*"
)


class Companion:
    """A machine whose shell talks to a scripted endpoint."""

    def __init__(self, machine, endpoint):
        self.machine, self.endpoint, self.memory = machine, endpoint, machine.memory
        self.shell = Memory(machine.home / "run/shell.sock")
        self.house = machine.home / "house"

    def configure(self, **settings):
        llm = {"base_url": self.endpoint.url, "model": "scripted"} | settings
        lines = [f"{key} = {json.dumps(value)}" for key, value in llm.items()]
        (self.machine.config / "yantrik.toml").write_text("\n".join(["[llm]", *lines]))

    def say(self, text, *replies, **args):
        self.endpoint.script(*replies)
        return self.shell.chat(text=text, **args)

    def use(self, tool, said="Go ahead.", session=None, **args):
        """What the model is told when it calls a tool."""
        self.say(said, calls((tool, args)), "Done.", session=session)
        return json.loads(self.last["messages"][-1]["content"])

    def grant(self, *grants):
        self.machine.set_grants("companion", *grants)
        self.machine.arbiter.approve(seen=self.machine.arbiter.show_grants()["fingerprint"])

    @property
    def last(self):
        """The last request of a turn, which is not the one that learns from it."""
        return [r for r in self.endpoint.requests if "response_format" not in r][-1]

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.last["messages"])

    @property
    def offered(self):
        return {tool["function"]["name"] for tool in self.last.get("tools", [])}


@pytest.fixture
def start(stopped):
    with Endpoint() as endpoint:

        def launch(*more, model=True):
            made = Companion(stopped, endpoint)
            made.house.mkdir()
            # The models' cache stays where it is; the person's files are the test's own.
            cache = stopped.env.get("XDG_CACHE_HOME") or f"{stopped.env['HOME']}/.cache"
            stopped.env |= {"HOME": str(made.house), "XDG_CACHE_HOME": cache}
            for moved in [name for name in stopped.env if MOVES_FILES.fullmatch(name)]:
                del stopped.env[moved]
            stopped.launch("memory", "grants", "shell", *more)
            made.grant(*ALL)
            if model:
                made.configure()
            return made

        yield launch


@pytest.fixture
def companion(start):
    return start()
