"""Receipts of purges. They hold counts and file names, and none of what was erased."""

import json
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.files import write_whole
from yantrik.host.paths import Paths

FORMAT = 1
KEPT = 1000
_MOST_NAMED = 200

Receipt = dict[str, Any]


def folder(paths: Paths) -> Path:
    return paths.state / "purge"


def stay(kind: str, name: str, remove: str) -> dict[str, str]:
    """Something that was kept and still holds a forgotten text, and the way to remove it."""
    return {"kind": kind, "id": name, "why": "holds the text", "remove": remove}


def reminder(reminder_id: str) -> dict[str, str]:
    return stay("reminder", reminder_id, f"yantrik remind --cancel {reminder_id[:8]}")


def with_stays(receipt: Receipt, stays: list[dict[str, str]], unnamed: int = 0) -> Receipt:
    """A purge is not clean while the text is there. It has done its job, though, so it is ok."""
    total = len(stays) + unnamed
    receipt = receipt | {"stays": stays[:_MOST_NAMED], "stays_total": total}
    if receipt["outcome"] not in ("clean", "held"):
        return receipt
    if not total:
        summary = f"Searched {len(receipt['checked'])} files, and none holds what was erased."
        return receipt | {"outcome": "clean", "summary": summary}
    places = "1 place that was kept" if total == 1 else f"{total:,} places that were kept"
    return receipt | {"outcome": "held", "summary": f"Forgotten text is still in {places}."}


def save(paths: Paths, receipt: Receipt) -> None:
    """Each run replaces the last one's. A run that had work to do is also kept by its time."""
    names = ["last", *[f"receipt-{receipt['id']}"] * bool(receipt["jobs"])]
    content = json.dumps({"format": FORMAT, **receipt}, indent=2).encode() + b"\n"
    for name in reversed(names):
        write_whole(path := folder(paths) / f"{name}.json", content)
        path.chmod(0o644)  # under systemd the person is another account
    for old in _kept(paths)[KEPT:]:
        old.unlink()


def last(paths: Paths) -> Receipt | None:
    path = folder(paths) / "last.json"
    return _load(path) if path.exists() else None


def newest_first(paths: Paths, limit: int = KEPT) -> list[Receipt]:
    return list(map(_load, _kept(paths)[:limit]))


def _kept(paths: Paths) -> list[Path]:
    return sorted(folder(paths).glob("receipt-*.json"), reverse=True)


def _load(path: Path) -> Receipt:
    try:
        receipt = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise YantrikError(f"{path} is damaged. Delete it.") from None
    if receipt.get("format") != FORMAT:
        raise YantrikError(f"{path} was written by a newer Yantrik. Upgrade to read it.")
    return receipt
