#!/usr/bin/python3.13 -IS
"""Print the named settings on one line, for the systemd generators and the polkit rule.

They run where the full settings loader would be too slow. A file that cannot be read is passed
over here; the services report it.
"""

import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

CONFIG = Path("/etc/yantrik")
DEFAULTS = {"person": "yantrik", "gateway.mcp_port": 7440, "gateway.http_port": 7438}


def flatten(table: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key.lower()}.")
        else:
            yield prefix + key.lower(), value


settings = dict(DEFAULTS)
for path in [CONFIG / "yantrik.toml", *sorted(CONFIG.glob("conf.d/*.toml"))]:
    with suppress(OSError, ValueError):
        settings.update(flatten(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
settings["has_feed"] = any(fnmatch(k, "brain.probes.*.url") and v for k, v in settings.items())
print(*(settings[name] for name in sys.argv[1:]))
