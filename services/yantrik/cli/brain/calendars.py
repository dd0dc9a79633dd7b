"""yantrik remind --export and --import"""

import sys
from collections import Counter
from pathlib import Path

from yantrik.cli.brain.notices import ask_brain
from yantrik.dates.ical.blocks import parts
from yantrik.errors import YantrikError, cannot
from yantrik.host.files import replacing
from yantrik.host.text import decode
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, print_json, print_result

_MAX_BYTES = 64 << 20
_COUNTS = ("added", "updated", "unchanged", "past")


def export(name: str, as_json: bool) -> None:
    result = ask_brain("export_reminders")
    if name == "-":
        if as_json:
            print_json(result)
        else:
            sys.stdout.buffer.write(result["calendar"].encode())
        return
    try:
        with replacing(Path(name), 0o600) as file:
            file.write(result["calendar"].encode())
    except OSError as error:
        raise cannot(f"write {name}", error) from error
    said = f"Wrote {counted(result['reminders'], 'reminder')} to {name}."
    print_result({"file": name, "reminders": result["reminders"]}, as_json, said)


def import_(name: str, as_json: bool) -> None:
    total: Json = dict.fromkeys(_COUNTS, 0)
    left_out = Counter[str]()
    for part in parts(_read(name)):
        result = ask_brain("import_reminders", calendar=part)
        total = {key: total[key] + result[key] for key in _COUNTS}
        left_out.update(result["left_out"])
    lines = [", ".join(f"{total[key]:,} {key}" for key in _COUNTS) + "."]
    lines += [f"{count:,} left out: {reason}." for reason, count in left_out.most_common()]
    print_result(total | {"left_out": dict(left_out)}, as_json, "\n".join(lines))


def _read(name: str) -> str:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            raw = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise cannot(f"read {name}", error) from error
    if len(raw) > _MAX_BYTES:
        raise YantrikError(f"{name} is larger than 64 MiB. Export fewer years of the calendar.")
    # A long line may be folded in the middle of a character.
    return decode(raw.replace(b"\r\n ", b""))
