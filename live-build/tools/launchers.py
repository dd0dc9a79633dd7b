"""Write a launcher for each script of the project: launchers.py PYPROJECT BIN_DIR."""

import sys
import tomllib
from pathlib import Path

# -I keeps the caller's PYTHONPATH and own packages from replacing the locked ones.
TEMPLATE = """\
#!/usr/lib/yantrik/bin/python -I
import sys

from {module} import {function}

sys.exit({function}())
"""


def main(pyproject: Path, bin_dir: Path) -> None:
    for name, entry in tomllib.loads(pyproject.read_text())["project"]["scripts"].items():
        module, function = entry.split(":")
        launcher = bin_dir / name
        launcher.write_text(TEMPLATE.format(module=module, function=function))
        launcher.chmod(0o755)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
