#!/usr/bin/python3.13 -IS
"""Print the `person` setting, for the systemd generator and the polkit rule.

Both run where the full settings loader would be too slow. A file that cannot be read is passed
over here; the services report it.
"""

import tomllib
from contextlib import suppress
from pathlib import Path

CONFIG = Path("/etc/yantrik")

person = "yantrik"  # the setting's default
for path in [CONFIG / "yantrik.toml", *sorted(CONFIG.glob("conf.d/*.toml"))]:
    with suppress(OSError, ValueError):
        person = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("person", person)
print(person)
