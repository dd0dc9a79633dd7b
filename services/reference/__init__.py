"""The manual's reference pages, made from the code. `scripts/reference` writes them."""

from pathlib import Path

from reference import actions, commands, settings

ROOT = Path(__file__).parents[2]
COMMAND = "scripts/reference"


def pages() -> dict[Path, str]:
    made = {
        "commands": commands.blocks(),
        "actions": actions.blocks(),
        "settings": settings.blocks(ROOT / "config/yantrik.toml"),
    }
    notice = f"<!-- Made from the code by {COMMAND}. Change the code, and run that. -->"
    return {
        ROOT / f"docs/{name}.md": "\n\n".join([notice, *blocks]) + "\n"
        for name, blocks in made.items()
    }
