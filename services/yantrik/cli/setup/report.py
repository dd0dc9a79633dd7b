"""What `yantrik setup` says when it is done."""

import click

from yantrik.cli.model_choice import PREFIX, overrides
from yantrik.surface.wire import Json
from yantrik.terminal.output import plain, print_json, warn

_SHARED = "Memories are shared with it. To stop that: yantrik setup --no-share"
_KEPT = "Memories are kept from it. To share them: yantrik setup --share"


def show(result: Json, as_json: bool) -> None:
    print_json(result) if as_json else click.echo(plain("\n".join(_lines(result))))
    if "saved" in result and {"base_url", "model"} & (overrides() or {}).keys():
        warn(f"{PREFIX}* variables are set in this shell, and win over what was saved.")


def _lines(result: Json) -> list[str]:
    if not result["model"]:
        return ["The companion has no model now. Any key stays in the vault."]
    sharing = _SHARED if result["sees_memories"] else _KEPT
    destination = result["destination"]
    if "seconds" not in result:
        return [f"{destination}: {sharing}"]
    place = "on this machine" if result["host"] == "local" else f"at {result['host']}"
    told = {
        "Without tools, it might not set reminders or work the apps.": not result["tools"],
        "As a small model, it has its tool calls held to their schemas.": result["small"],
        "It misjudged a known pair, so it will not consolidate by itself.": not result["judges"],
        "Its key is in the vault. The shell fetches it once a login.": result["has_key"],
        f"It runs at {destination}, not on this machine.": destination != result["host"],
        sharing: not result["local"],
        f"It is loaded from {result.get('file')}, which must stay there.": "file" in result,
        f"Saved in {result.get('saved')}. Talk to it with: yantrik": "saved" in result,
    }
    answered = f"{result['model']} {place} answered in {result['seconds']:g} s."
    return [answered, *result["notices"], *(line for line, applies in told.items() if applies)]
