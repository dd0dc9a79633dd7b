"""Finding another program's folder in the person's home."""

import os
from pathlib import Path


def chosen_folder(variable: str, default: str = "") -> Path:
    """Return the folder that the variable names, or else `default` in the home folder."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()
