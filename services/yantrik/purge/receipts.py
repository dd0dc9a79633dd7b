"""Receipts of purges. They hold counts and file names, and none of what was purged."""

import json
from pathlib import Path
from typing import cast

from yantrik.contracts.common import Stay
from yantrik.contracts.purger import Receipt
from yantrik.errors import YantrikError
from yantrik.host.files import write_whole
from yantrik.host.paths import Paths

FORMAT = 1
KEPT = 1000
_MAX_STAYS = 200


def folder(paths: Paths) -> Path:
    return paths.state / "purge"


def stay(kind: str, name: str, remove: str) -> Stay:
    """Describe something that was kept and still holds a forgotten text."""
    return {"kind": kind, "id": name, "why": "holds the text", "remove": remove}


def reminder(reminder_id: str) -> Stay:
    return stay("reminder", reminder_id, f"yantrik remind --cancel {reminder_id[:8]}")


def with_stays(receipt: Receipt, stays: list[Stay], unnamed: int = 0) -> Receipt:
    """Add what still holds forgotten text. That makes the outcome "held", which is still ok."""
    total = len(stays) + unnamed
    receipt = receipt | {"stays": stays[:_MAX_STAYS], "stays_total": total}
    if receipt["outcome"] not in ("clean", "held"):
        return receipt
    if not total:
        summary = f"Searched {len(receipt['checked'])} files, and none holds what was erased."
        return receipt | {"outcome": "clean", "summary": summary}
    places = "1 place that was kept" if total == 1 else f"{total:,} places that were kept"
    return receipt | {"outcome": "held", "summary": f"Forgotten text is still in {places}."}


def save(paths: Paths, receipt: Receipt) -> None:
    """Write last.json. A run that had jobs also gets a file named by its time."""
    names = [f"receipt-{receipt['id']}", "last"] if receipt["jobs"] else ["last"]
    content = json.dumps({"format": FORMAT, **receipt}, indent=2).encode() + b"\n"
    for name in names:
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
    return cast(Receipt, {"stays": [], "stays_total": 0} | receipt)  # an older one names none
