"""Notes of damage that a service found in its files. They stand until the person accepts them."""

import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.host.files import sync, write_whole

log = logging.getLogger(__name__)

SET_ASIDE = "set-aside"  # in a service's folder: damaged files, as they were found
TO_ACCEPT = "To clear this notice: yantrik doctor --accept-loss"

_NOTES = "repairs.json"


class Repair(NamedTuple):
    summary: str
    lost: bool  # False if everything was recovered


def note(folder: Path, summary: str, *, lost: bool) -> None:
    """Record a repair. Never raises: a full disk must not stop a service that just recovered."""
    log.error("%s", summary, extra={"YANTRIK_EVENT": "damaged"})
    notes = dict.fromkeys([*pending(folder), Repair(summary, lost)])
    with suppress(YantrikError, OSError):
        write_whole(folder / _NOTES, json.dumps(list(notes)).encode())


def pending(folder: Path) -> list[Repair]:
    try:
        return [Repair(*fields) for fields in json.loads((folder / _NOTES).read_bytes())]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError):
        return [Repair(f"{folder / _NOTES}, the list of earlier repairs, is damaged.", False)]


def warnings(folder: Path) -> list[str]:
    """Return the warning lines for the service's health."""
    found = [repair.summary for repair in pending(folder)]
    return [*found, TO_ACCEPT] if found else []


def accept(folder: Path) -> bool:
    """Clear the notes of damage, and return whether there were any."""
    if found := (folder / _NOTES).exists():
        (folder / _NOTES).unlink()
        sync(folder)
    return found


def set_aside(path: Path, label: str = "") -> Path:
    """Move a file into its folder's `set-aside`, and return its new path."""
    kept = path.parent / SET_ASIDE / f"{path.stem}-{time.time_ns()}{label}{path.suffix}"
    kept.parent.mkdir(exist_ok=True)
    return path.rename(kept)


def files_aside(folder: Path) -> list[Path]:
    return sorted(path for path in (folder / SET_ASIDE).rglob("*") if path.is_file())
