"""The page of settings: types and defaults from the code, and words from the shipped file."""

import re
from collections.abc import Iterator
from pathlib import Path

from reference import schemas
from reference.markdown import code, prose, table
from yantrik.host.settings import Settings

_INTRODUCTION = """\
Later sources win: the defaults, `/etc/yantrik/yantrik.toml`, `/etc/yantrik/conf.d/*.toml` in
order of name, `~/.config/yantrik/yantrik.toml` (which system services do not read), and
variables. The setting `gateway.mcp_port` is `mcp_port` under `[gateway]` in a file, and the
variable `YANTRIK_GATEWAY__MCP_PORT`. [Administering](administering.md#settings) says how to
apply a change."""

_KEY = re.compile(r"#(\w+) = ")
_SECTION = re.compile(r"\[(\w+)\]")


def blocks(shipped: Path) -> Iterator[str]:
    yield "# Settings"
    yield _INTRODUCTION
    yield table(["Setting", "Default", "Takes", "Meaning"], _rows(shipped))


def _rows(shipped: Path) -> Iterator[list[str]]:
    whole = Settings.model_json_schema()
    for section, keys, comment in _groups(shipped.read_text(encoding="utf-8")):
        fields = schemas.resolved(whole["properties"].get(section, whole), whole)["properties"]
        for key in keys:
            yield [
                code(f"{section}.{key}".lstrip(".")),
                schemas.literal(fields[key]["default"]),
                schemas.takes(fields[key], whole),
                prose(comment) if key == keys[0] else "See the row above.",
            ]


def _groups(shipped: str) -> Iterator[tuple[str, list[str], str]]:
    """Yield each comment with its section and the keys under it, up to the next blank line."""
    section = ""
    for group in shipped.split("\n\n"):
        lines = group.splitlines()
        section = found[1] if (found := _SECTION.match(group)) else section
        if keys := [found[1] for line in lines if (found := _KEY.match(line))]:
            yield section, keys, " ".join(line[2:] for line in lines if line.startswith("# "))
