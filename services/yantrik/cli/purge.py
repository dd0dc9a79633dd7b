"""yantrik purge: run the purger, wait for it, and show its receipt."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import click

from yantrik.cli.connection import LONG_WAIT, ask, memory
from yantrik.cli.tables import print_table
from yantrik.contracts.purger import Receipt
from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import Paths, locate
from yantrik.purge import notes, receipts
from yantrik.surface.wire import Denied, Json
from yantrik.terminal.output import counted, excerpt, json_option, paint, plain, print_json, warn

_UNIT = "yantrik-vault-purge.service"
_RECEIPT_BYTES = 16 << 10
_COLOURS = {"clean": "green", "held": "yellow", "hits": "red"}
_NOUNS = {
    "memories": ("memory", "memories"),
    "passages": ("passage", "passages"),
    "sources": ("source", "sources"),
    "triples": ("triple", "triples"),
    "conflicts": ("conflict", "conflicts"),
    "proposals": ("proposal", "proposals"),
    "fixes": ("fix", "fixes"),
    "activity": ("captured event", "captured events"),
    "reminders": ("reminder", "reminders"),
    "notices": ("notice", "notices"),
    "entities": ("thing that the brain watched", "things that the brain watched"),
    "only_in_backups": ("record that only backups held", "records that only backups held"),
    "redacted": ("copy of a secret", "copies of secrets"),
}


@click.command()
@click.option("--dry-run", is_flag=True, help="Only say what would be erased.")
@click.option("--receipts", "listing", is_flag=True, help="List the earlier purges.")
@click.option("--accept-hits", is_flag=True, help="End the job even if a copy is still found.")
@json_option
def purge(dry_run: bool, listing: bool, accept_hits: bool, as_json: bool) -> None:
    """Erase forgotten text from the files now, and check them.

    This also happens by itself, within a minute of forgetting.
    """
    if "YANTRIK_TOKEN" in os.environ:
        raise Denied("purge is for the person.")
    if listing:
        _list(receipts.newest_first(locate()), as_json)
    elif dry_run:
        _preview(_dry_run(), as_json)
    else:
        receipt = _run_with_notes(locate())
        accepted = accept_hits and receipt["outcome"] == "hits"
        for store, jobs in receipt["jobs"].items() if accepted else ():
            ask(store, "end_erasure", jobs=jobs)
        if as_json:
            print_json(receipt)
        else:
            _show(receipt, accepted=accepted)
        if not (receipt["ok"] or accepted):
            sys.exit(Exit.FAILED)


def tally(counts: Json) -> str:
    return ", ".join(
        counted(counts[key], *nouns) for key, nouns in _NOUNS.items() if counts.get(key)
    )


def print_stays(stays: Sequence[Mapping[str, Any]], total: int) -> None:
    for stay in stays:
        name = stay["id"] if "/" in stay["id"] else stay["id"][:8]
        click.echo(plain(f"  The {stay['kind']} {name} {stay['why']}."))
        if stay.get("text"):
            click.echo(f"      {short_text(stay['text'])}")
        click.echo(paint(f"      To remove it: {stay['remove']}", "dim"))
    if total > len(stays):
        click.echo(f"  ... and {total - len(stays):,} more.")


def short_text(text: str) -> str:
    return excerpt(plain(text), 160)


def _run_with_notes(paths: Paths) -> Receipt:
    """Run the purge, and add the notes that still hold the text, which receipts do not name."""
    in_notes = notes.holding(paths, _still_said)
    receipt = _run(paths)
    others = [stay for stay in receipt["stays"] if stay != notes.IN_A_NOTE]
    unnamed = receipt["stays_total"] - len(receipt["stays"])
    return receipts.with_stays(receipt, [*in_notes, *others], unnamed)


def _still_said(texts: list[str]) -> list[bool]:
    try:
        return list(memory("still_said", LONG_WAIT, texts=texts)["repeats"])
    except YantrikError:  # the purge then fails too, and says why
        return [False] * len(texts)


def _dry_run() -> Json:
    result = memory("erase", LONG_WAIT, dry_run=True)
    if locate().has_run("brain"):
        more = ask("brain", "erase", dry_run=True)
        result["erased"] = dict(Counter(result["erased"]) + Counter(more.pop("erased")))
        result |= {key: result[key] + more[key] for key in ("jobs", "rewritten", "unreadable")}
    return result


def _run(paths: Paths) -> Receipt:
    began = datetime.now(UTC)
    alone = [sys.executable, "-P", "-m", "yantrik.purger"]
    command = ["systemctl", "start", _UNIT] if paths.system else alone
    for _ in range(2):  # systemd may first join a run that began before the last forget
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        receipt = receipts.last(paths)
        if receipt and datetime.fromisoformat(receipt["started_at"]) >= began:
            return receipt
    said = (done.stderr.strip().splitlines() or [""])[-1].rpartition(" ERROR ")[2]
    cause = f"See: systemctl status {_UNIT}" if paths.system else said
    if paths.state.exists() and shutil.disk_usage(paths.state).free < _RECEIPT_BYTES:
        cause = f"The disk of {paths.state} is full. Free some space, then run this again."
    raise YantrikError(f"The purge did not finish, and stays pending. {cause}")


def _show(receipt: Receipt, *, accepted: bool) -> None:
    if receipt["outcome"] == "failed":
        raise YantrikError(receipt["summary"])
    if receipt["outcome"] == "idle":
        click.echo(receipt["summary"])
        for earlier in receipts.newest_first(locate(), 1):
            if earlier["outcome"] == "held":
                click.echo(f"At the last purge, on {_when(earlier)}: {earlier['summary']}")
                print_stays(earlier["stays"], earlier["stays_total"])
        return
    click.echo(
        f"Erased {_purged(receipt)}, and rewrote {counted(len(receipt['rewritten']), 'file')}."
    )
    click.echo(paint(receipt["summary"], _COLOURS[receipt["outcome"]]))
    print_stays(receipt["stays"], receipt["stays_total"])
    if accepted:
        warn("The job is ended all the same, so nothing will search for that text again.")
    if short := receipt["too_short"]:
        click.echo(f"Erased but too short to search for: {counted(short, 'text')}.")
    for path in receipt["unreadable"]:
        warn(f"{path} cannot be opened, so it was searched and not rewritten.")
    click.echo(paint("\nOut of reach:", "dim"))
    for place in receipt["out_of_reach"]:
        click.echo(paint(f"  {place}", "dim"))


def _preview(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result | {"dry_run": True})
    elif result["rewritten"]:
        click.echo(f"A purge would erase {_purged(result)}, and go through:")
        for path in result["rewritten"]:
            click.echo(f"  {plain(path)}")
    else:
        click.echo("Nothing waits to be erased.")


def _list(found: list[Receipt], as_json: bool) -> None:
    if as_json:
        print_json({"receipts": found})
    elif found:
        rows = [(_when(r), r["outcome"], len(r["checked"]), _purged(r)) for r in found]
        print_table(["When", "Outcome", "Files searched", "Erased"], rows)
    else:
        warn("No purge has had anything to erase yet.")


def _when(receipt: Receipt) -> str:
    return f"{datetime.fromisoformat(receipt['started_at']).astimezone():%F %T}"


def _purged(result: Mapping[str, Any]) -> str:
    return tally(result["erased"]) or "no live record"
