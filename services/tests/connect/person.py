"""Someone with a temporary home folder, who runs `yantrik connect` and then uses their tools."""

import io
import json
import os
import stat
import subprocess
import sys
import tomllib
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from tests.support.hooks import ENV
from tests.support.machine import BIN
from yantrik.cli.main import main

# Each agent's file of hooks, and its file of MCP servers.
FILES = {
    "claude": (".claude/settings.json", ".claude.json"),
    "gemini": (".gemini/settings.json", ".gemini/settings.json"),
    "codex": (".codex/hooks.json", ".codex/config.toml"),
    "kimi": (".kimi-code/config.toml", ".kimi-code/mcp.json"),
}


class Person:
    def __init__(self, machine, home):
        self.machine, self.home, self.folder = machine, home, home
        home.mkdir()
        # Built from nothing, so that no variable leads to the settings of whoever runs the tests.
        self.env = {key: value for key, value in ENV.items() if key.startswith(("GIT_", "LC_"))}
        self.env |= {key: value for key, value in machine.env.items() if "YANTRIK_" in key}
        self.env |= {
            "HOME": str(home),
            "PATH": os.defpath,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(home.parent),
            "YANTRIK_HOOK_MILLISECONDS": "30000",
        }

    def run(self, *args, code=0, program=BIN / "yantrik", **env):
        """The real entry point, in this process, since starting Python takes most of a run."""
        out, err = io.StringIO(), io.StringIO()
        with (
            patch.dict(os.environ, self.env | env, clear=True),
            patch.multiple(sys, argv=[str(program), *args], stdin=io.StringIO()),
            chdir(self.folder),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        said = out.getvalue() + err.getvalue()
        assert ending.value.code == code, said
        return said

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options))

    def report(self, *args, **options):
        (tool,) = self.json(*args, **options)["tools"]
        return tool

    def sh(self, command, stdin="", env=None):
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env=env or self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def bare_env(self):
        """Of a tool that was started from a desktop, and so knows nothing of the installation."""
        return {key: self.env[key] for key in ("HOME", "PATH", "YANTRIK_HOOK_MILLISECONDS")}

    def write(self, name, content, mode=0o644):
        (path := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        path.chmod(mode)
        return path

    def read(self, name):
        return (self.home / name).read_bytes().decode()

    def settings(self, name):
        text = (self.home / name).read_text("utf-8-sig")
        return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)

    def hooks(self, agent):
        """Each event's commands."""
        held, found = self.settings(FILES[agent][0]).get("hooks", {}), {}
        if agent != "kimi":
            groups = [(event, group) for event in held for group in held[event]]
            held = [hook | {"event": event} for event, group in groups for hook in group["hooks"]]
        for hook in held:
            found.setdefault(hook["event"], []).append(hook["command"])
        return found

    def servers(self, agent):
        key = "mcp_servers" if agent == "codex" else "mcpServers"
        return self.settings(FILES[agent][1]).get(key, {})

    def token_file(self, name):
        return self.machine.config / "tokens" / name

    def token(self, name):
        return self.token_file(name).read_text().strip()

    def minds(self):
        shown = self.machine.arbiter.show_grants()["minds"]
        return {mind["name"]: mind for mind in shown if mind["has_token"]}

    def activity(self, *args):
        """Of the current folder's project, oldest first."""
        return self.json("activity", "--project", ".", *args)["events"][::-1]


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def snapshot(folder):
    """Every name under it, with its mode and its bytes or target."""

    def held(path):
        if path.is_symlink():
            return path.readlink()
        return mode_of(path), path.is_file() and path.read_bytes()

    return {str(path.relative_to(folder)): held(path) for path in folder.rglob("*")}
